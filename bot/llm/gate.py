"""The one gate for spending: reserve the worst case, make the call, settle."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import TypeVar

from bot.domain.base import Clock
from bot.domain.request import Completion, Request, Usage
from bot.domain.spending import Bill, Budget, Meter
from bot.storage import ledger
from bot.storage.database import Database

from . import painting
from .budgets import describe, unpriced
from .failures import Fault, ModelFailure
from .profiles import Profile
from .provider import Provider
from .tallies import Charge, Tallies

# Upper bounds on what providers add to the text itself.
_TOKENS_PER_MESSAGE = 64
_TOKENS_FOR_TOOLS = 600
_TOKENS_PER_PICTURE = 3000
KEPT_FROM_PICTURES = 0.1
"""Of each cap. A picture's reservation is large and slow to settle, and a reply must not have to wait for it."""

T = TypeVar("T")


class OverBudget(ModelFailure):
    def __init__(self, budget: Budget, needed: float = 0) -> None:
        renews = f"It renews <t:{budget.meter.until.timestamp():.0f}:R>"
        if budget.meter.run_id:
            remedy = "`/enclave edit` can raise it."
        elif budget.meter.unattended:
            remedy = f"{renews}."
        else:
            remedy = f"{renews}, or the operator can lift it for today with `/server lift`."
        super().__init__(Fault.CAPPED, f"There is not enough left of {describe(budget)}. {remedy}")
        self.budget, self.needed = budget, needed


def _priced(profile: Profile, prompt_tokens: int, completion_tokens: int) -> Usage:
    usd = profile.worst_usd(prompt_tokens, completion_tokens)
    return Usage(prompt_tokens=prompt_tokens, completion_tokens=completion_tokens, usd=usd)


def worst_case(profile: Profile, request: Request) -> Usage:
    """No tokenizer makes more tokens of a text than it has bytes."""
    prompt = sum(
        len(message.text.encode()) + _TOKENS_PER_MESSAGE + _TOKENS_PER_PICTURE * len(message.images)
        for message in request.messages
    )
    framing = _TOKENS_FOR_TOOLS * bool(request.tools)
    return _priced(profile, prompt + request.extra_bytes + framing, request.max_tokens)


class Gate:
    def __init__(self, db: Database, provider: Provider, clock: Clock) -> None:
        self._db, self._provider, self._clock = db, provider, clock
        self._tallies = Tallies(db, clock)
        self._settled = asyncio.Event()
        self._usd_per_token: dict[str, float] = {}
        """By profile: the dearest rate at which a provider has billed a model that has no listed price."""

    async def spent(self, meter: Meter) -> float:
        await self._tallies.load(meter)
        return self._tallies.spent(meter)

    async def call(self, profile: Profile, request: Request, bill: Bill) -> Completion:
        worst = worst_case(profile, request)
        if worst.usd is None and any(budget.limit and budget.meter.run_id for budget in bill.budgets):
            raise ModelFailure(Fault.SET_UP, unpriced(profile))
        if rate := self._usd_per_token.get(profile.name):
            worst = worst.model_copy(update={"usd": rate * worst.uncached_tokens})
        nothing = _priced(profile, 0, 0)

        async def attempt() -> tuple[Completion, Usage]:
            completion = await self._provider.complete(profile, request)
            # Half of a surrogate pair can come in JSON, and can be neither counted, stored nor posted.
            completion = completion.model_copy(update={"text": completion.text.encode(errors="ignore").decode()})
            used = completion.usage or _estimate(profile, worst, completion)
            if used.usd and nothing.usd is None:
                rate = used.usd / max(used.uncached_tokens, 1)
                self._usd_per_token[profile.name] = max(rate, self._usd_per_token.get(profile.name, 0))
            return completion, used

        return await self._spend(profile, await self._reserve(bill, worst), nothing, attempt)

    async def paint(self, profile: Profile, prompt: str, bill: Bill) -> bytes:
        async def attempt() -> tuple[bytes, Usage]:
            painted = await self._provider.paint(profile, prompt)
            return painted.image, painting.cost(profile, painted)

        charge = await self._reserve(bill, painting.worst_case(profile), spare=KEPT_FROM_PICTURES)
        return await self._spend(profile, charge, Usage(prompt_tokens=0, completion_tokens=0, usd=0), attempt)

    async def _spend(
        self, profile: Profile, charge: Charge, nothing: Usage, attempt: Callable[[], Awaitable[tuple[T, Usage]]]
    ) -> T:
        bill, worst, used = charge.bill, charge.usage, nothing
        try:
            async with self._db.short_transaction() as tx:
                used = worst  # and so it stays, if the call is cancelled or the process dies
                entry = await ledger.reserve(tx, bill, profile.model, worst, charge.at)
            try:
                result, usage = await attempt()
            except ModelFailure as failure:
                if not failure.billed:
                    used = await self._settle(entry, nothing)
                raise
            used = await self._settle(entry, usage)
            return result
        finally:
            self._tallies.close(charge, used)
            self._settled.set()
            self._settled = asyncio.Event()

    async def _settle(self, entry: int, usage: Usage) -> Usage:
        async with self._db.short_transaction() as tx:
            await ledger.settle(tx, entry, usage)
        return usage

    async def _reserve(self, bill: Bill, worst: Usage, spare: float = 0) -> Charge:
        charge = Charge(bill, _booked_at(bill, self._clock()), worst)
        while True:
            for budget in bill.budgets:
                await self._tallies.load(budget.meter)
            # From here to the reservation nothing is awaited, so no other task can take the same room.
            crowded = False
            for budget in bill.budgets:
                if budget.limit and (cost := charge.on(budget.meter)):
                    left = budget.limit * (1 - spare) - self._tallies.spent(budget.meter)
                    if cost > left:
                        raise OverBudget(budget, cost)
                    crowded |= cost + self._tallies.reserved(budget.meter) > left
            if not crowded:
                self._tallies.open(charge)
                return charge
            # Only other calls' worst cases are in the way, and most of that comes back.
            await self._settled.wait()


def _booked_at(bill: Bill, now: datetime) -> datetime:
    """A retry that runs past midnight belongs to the day whose budget it is checked against."""
    return min([now, *(budget.meter.until - timedelta(milliseconds=1) for budget in bill.budgets)])


def _estimate(profile: Profile, worst: Usage, completion: Completion) -> Usage:
    """For a provider that reports no usage: three bytes to the token, which errs on the high side for prose."""
    return _priced(
        profile, worst.prompt_tokens // 3, min(len(completion.text.encode()) // 3 + 1, worst.completion_tokens)
    )
