"""Scenes that were merged into the present one."""

from bot.domain.request import estimate_tokens
from bot.domain.story import Story

from .wording import render


def elsewhere(story: Story, room: int) -> str:
    """The oldest goes first where there is little room."""
    for start in range(len(story.elsewhere)):
        if estimate_tokens(text := render("merged", texts=story.elsewhere[start:])) <= room:
            return f"{text}\n\n"
    return ""
