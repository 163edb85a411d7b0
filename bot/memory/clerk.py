"""Showing lines to the staff's model, and getting a form back."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.domain.request import Message, Request, clip, estimate_tokens
from bot.domain.spending import Bill
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.llm.retries import Models
from bot.prompting.wording import render

from .form import SCHEMA, Form, Garbled, read_form

ANSWER_TOKENS = 1500


def numbered(texts: Sequence[str], room: int) -> str:
    """If they do not all fit, the longest are cut, so that each keeps its place."""
    sizes = sorted(estimate_tokens(text) + 2 for text in texts)
    longest = sizes[-1]
    for place, size in enumerate(sizes):
        if size * (len(sizes) - place) > room:
            longest = max(room // (len(sizes) - place) - 6, 8)
            break
        room -= size
    return "\n\n".join(f"[{number}] {clip(text, longest)}" for number, text in enumerate(texts, 1))


def _compose(texts: Sequence[str], task: str, with_schema: bool, profile: Profile, context: int) -> Request:
    answer_tokens = min(ANSWER_TOKENS + profile.reasoning_tokens, context // 3 + profile.reasoning_tokens // 2)
    rules, ready = render("clerk"), render("clerk_ready")
    frame = Request(messages=(), max_tokens=answer_tokens, json_schema=SCHEMA if with_schema else None)
    room = context - frame.estimated_tokens - sum(map(estimate_tokens, (rules, ready, task, "")))
    messages = (
        Message(role="system", text=rules),
        Message(role="user", text=numbered(texts, room)),
        # Up to here a chapter's call and each witness's are the same, so all but the first read it from the cache.
        Message(role="assistant", text=ready, ends_steady_part=True),
        Message(role="user", text=task),
    )
    return frame.model_copy(update={"messages": messages})


class Clerk:
    def __init__(self, models: Models, profiles: Sequence[Profile]) -> None:
        self._models, self.profiles = models, profiles
        self._takes_schema = True

    async def fill(self, texts: Sequence[str], task: str, bill: Bill) -> Form:
        try:
            answer = await self._models.ask(self.profiles, partial(_compose, texts, task, self._takes_schema), bill)
        except ModelFailure as failure:
            if failure.fault != Fault.REJECTED or not self._takes_schema:
                raise
            # Some servers know no structured output. The task names every field in words too.
            answer = await self._models.ask(self.profiles, partial(_compose, texts, task, False), bill)
            self._takes_schema = False
        if answer.completion.cut_off:
            raise Garbled
        return await asyncio.to_thread(read_form, answer.completion.text)
