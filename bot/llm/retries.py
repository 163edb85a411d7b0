"""Getting an answer: bounded retries, a shorter prompt when it was too long, then the fallback profile."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import repeat
from typing import Any, TypeVar

import stamina

from bot.domain.base import Noun
from bot.domain.request import Completion, Request
from bot.domain.spending import Bill

from .failures import Fault, ModelFailure
from .gate import Gate
from .profiles import Profile

log = logging.getLogger(__name__)

ATTEMPTS = 3
SHRINKS = 3
LONGEST_WAIT = 60
SHRUNK_FOR = 100
"""Calls after which the full context is tried again, since one oddly dense text may have caused the error."""

T = TypeVar("T")
Compose = Callable[[Profile, int], Request]
"""Writes the request for a profile, within this many tokens of context."""


class Answer(Noun):
    profile: Profile
    request: Request
    completion: Completion


def _wait(error: BaseException) -> bool | float:
    if not isinstance(error, ModelFailure) or error.fault != Fault.BUSY:
        return False
    if not error.retry_after:
        return True
    return error.retry_after if error.retry_after <= LONGEST_WAIT else False


def _wait_if_free(error: BaseException) -> bool | float:
    return isinstance(error, ModelFailure) and not error.billed and _wait(error)


async def with_or_without(schema: dict[str, Any], ask: Callable[[dict[str, Any] | None], Awaitable[T]]) -> T:
    """Some servers know no structured output."""
    try:
        return await ask(schema)
    except ModelFailure as failure:
        if failure.fault != Fault.REJECTED:
            raise
        return await ask(None)


class Models:
    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        # Contexts that proved smaller than their profile says, so that only one turn pays for finding out.
        self._shrunk: dict[str, Iterator[int]] = {}

    async def ask(self, profiles: Sequence[Profile], compose: Compose, bill: Bill) -> Answer:
        """Try each profile in turn. If all fail, the first one's failure is raised."""
        if profiles[0].by_courier:
            raise ModelFailure(Fault.SET_UP, f"That needs a model, and the profile {profiles[0].name} goes by Courier.")
        failures = []
        for profile in profiles:
            try:
                return await self._fit(profile, compose, bill)
            except ModelFailure as failure:
                log.warning("Profile %s failed (%s): %s", profile.name, failure.fault, failure)
                if failure.fault in (Fault.CAPPED, Fault.REFUSED):
                    raise
                failures.append(failure)
        raise failures[0]

    async def paint(self, profile: Profile, prompt: str, bill: Bill) -> bytes:
        """A picture is too dear to ask for again once it may have been charged."""
        async for attempt in stamina.retry_context(on=_wait_if_free, attempts=ATTEMPTS, timeout=None, wait_initial=1):
            with attempt:
                image = await self.gate.paint(profile, prompt, bill)
        return image

    async def _fit(self, profile: Profile, compose: Compose, bill: Bill) -> Answer:
        context = next(self._shrunk.get(profile.name, iter(())), profile.context_tokens)
        shrinks = 0
        while True:
            request = compose(profile, context)
            try:
                completion = await self._persist(profile, request, bill)
            except ModelFailure as failure:
                if failure.fault != Fault.TOO_LONG or shrinks == SHRINKS:
                    raise
                context, shrinks = min(context, request.estimated_tokens) * 2 // 3, shrinks + 1
            else:
                if shrinks:
                    self._shrunk[profile.name] = repeat(context, SHRUNK_FOR)
                return Answer(profile=profile, request=request, completion=completion)

    async def _persist(self, profile: Profile, request: Request, bill: Bill) -> Completion:
        async for attempt in stamina.retry_context(on=_wait, attempts=ATTEMPTS, timeout=None, wait_initial=1):
            with attempt:
                completion = await self.gate.call(profile, request, bill)
        return completion
