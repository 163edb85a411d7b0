"""Sharing a turn's room among core notes, lorebooks and knowledge."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.characters.lore.books import Book
from bot.characters.lore.pages import Leaf
from bot.characters.lore.waking import Moment, Waking
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.request import clip, estimate_tokens
from bot.llm.profiles import ASSUMED_CONTEXT_TOKENS, Profiles
from bot.memory import knowledge
from bot.memory.knowledge import Found, Knowledge
from bot.prompting.wording import render

from .library import Contents

CORE_TOKENS = 4096
KNOWLEDGE_TOKENS = 800


class Shelf:
    """All the lore that is open to one character, the nearest first."""

    def __init__(self, contents: Sequence[Contents]) -> None:
        self.books = [each for each in contents if isinstance(each, Book)]
        self.pages = [each for each in contents if isinstance(each, Knowledge)]
        self.core = "\n\n".join(each.text for each in contents if isinstance(each, Leaf) and each.text)
        self.has_faults = any(isinstance(each, BrokenFile) for each in contents)


class Choice(NamedTuple):
    core: str
    waking: Waking
    passages: dict[Found, str]

    @property
    def texts(self) -> list[str]:
        entries = (self.waking.awake[each] for each in self.waking.told)
        return list(filter(None, (self.core, *entries, *self.passages.values())))


def room_for_lore(profiles: Profiles, profile: str | None) -> int:
    """A fifth of the context, which leaves the reply its share of the quarter that a turn's notes may take."""
    try:
        chosen = profiles.get(profile)
    except SoireeError:
        return ASSUMED_CONTEXT_TOKENS // 5  # The turn itself says what is wrong.
    return max(chosen.context_tokens - chosen.reasoning_tokens, chosen.context_tokens // 2) // 5


def choose(shelf: Shelf, moment: Moment, query: Mapping[str, float], *, with_core: bool) -> Choice:
    room, core = moment.budget, ""
    if with_core and shelf.core:
        most = min(CORE_TOKENS, room // 2 if shelf.books or shelf.pages else room * 9 // 10)
        core = render("lore", core=clip(moment.fill(shelf.core), most))
        room -= estimate_tokens(core)

    passages: dict[Found, str] = {}
    allowed = min(KNOWLEDGE_TOKENS, room // 3 if shelf.books else room)
    for found in knowledge.search(shelf.pages, query):
        text = render("lore", core="", title=found.page.title, passage=moment.fill(found.text))
        if text not in passages.values() and (tokens := estimate_tokens(text)) <= allowed:
            passages[found] = text
            allowed, room = allowed - tokens, room - tokens
    return Choice(core, Waking(shelf.books, replace(moment, budget=room)), passages)
