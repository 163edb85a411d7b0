"""The one gate for spending: reserve the worst case, make the call, settle."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass

from bot.domain.base import Clock
from bot.domain.request import Completion, Request, Usage
from bot.domain.spending import Bill, Budget, Meter, Unit
from bot.storage import ledger
from bot.storage.database import Database

from .budgets import describe
from .failures import Fault, ModelFailure
from .profiles import Profile
from .provider import Provider

# Upper bounds on what providers add to the text itself.
_TOKENS_PER_MESSAGE = 64
_TOKENS_PER_PICTURE = 3000


class OverBudget(ModelFailure):
    def __init__(self, budget: Budget) -> None:
        super().__init__(
            Fault.CAPPED,
            f"There is not enough left of {describe(budget)}. It renews <t:{budget.meter.until.timestamp():.0f}:R>, "
            "or the operator can lift it for today with `/server lift`.",
        )
        self.budget = budget


def _priced(profile: Profile, prompt_tokens: int, completion_tokens: int) -> Usage:
    usd = profile.worst_usd(prompt_tokens, completion_tokens)
    return Usage(prompt_tokens=prompt_tokens, completion_tokens=completion_tokens, usd=usd)


def worst_case(profile: Profile, request: Request) -> Usage:
    """No tokenizer makes more tokens of a text than it has bytes."""
    prompt = sum(
        len(message.text.encode()) + _TOKENS_PER_MESSAGE + _TOKENS_PER_PICTURE * len(message.images)
        for message in request.messages
    )
    schema = len(json.dumps(request.json_schema)) if request.json_schema else 0
    return _priced(profile, prompt + schema, request.max_tokens)


def _charge(meter: Meter, usage: Usage) -> float:
    return usage.uncached_tokens if meter.unit == Unit.TOKENS else usage.usd or 0


@dataclass
class _Tally:
    used: float
    """Open reservations included."""
    reserved: float = 0


class Gate:
    def __init__(self, db: Database, provider: Provider, clock: Clock) -> None:
        self._db, self._provider, self._clock = db, provider, clock
        # The ledger's sums, kept here so that checking and reserving is one step that no other task can split.
        self._tallies: dict[Meter, _Tally] = {}
        self._calls: Counter[Meter] = Counter()
        self._settled = asyncio.Event()

    async def spent(self, meter: Meter) -> float:
        tally = await self._tally(meter)
        return tally.used - tally.reserved

    async def call(self, profile: Profile, request: Request, bill: Bill) -> Completion:
        worst = worst_case(profile, request)
        tallies = await self._reserve(bill, worst)
        used = _priced(profile, 0, 0)
        try:
            async with self._db.transaction() as tx:
                entry = await ledger.reserve(tx, bill, profile.model, worst, self._clock())
            used = worst  # and so it stays, if the call is cancelled or the process dies
            try:
                completion = await self._provider.complete(profile, request)
            except ModelFailure as failure:
                if not failure.billed:
                    used = await self._settle(entry, _priced(profile, 0, 0))
                raise
            used = await self._settle(entry, completion.usage or _estimate(profile, worst, completion))
            return completion
        finally:
            for meter, tally in tallies.items():
                self._calls[meter] -= 1
                tally.used += _charge(meter, used) - _charge(meter, worst)
                tally.reserved = tally.reserved - _charge(meter, worst) if self._calls[meter] else 0
            self._settled.set()
            self._settled = asyncio.Event()

    async def _settle(self, entry: int, usage: Usage) -> Usage:
        async with self._db.transaction() as tx:
            await ledger.settle(tx, entry, usage)
        return usage

    async def _tally(self, meter: Meter) -> _Tally:
        if meter not in self._tallies:
            reading = await ledger.reading(self._db, meter)
            self._tallies.setdefault(meter, _Tally(reading))
        return self._tallies[meter]

    async def _reserve(self, bill: Bill, worst: Usage) -> dict[Meter, _Tally]:
        tallies = {budget.meter: await self._tally(budget.meter) for budget in bill.budgets}
        while tight := [
            budget
            for budget in bill.budgets
            if budget.limit
            and (charge := _charge(budget.meter, worst))
            and tallies[budget.meter].used + charge > budget.limit
        ]:
            for budget in tight:
                tally = tallies[budget.meter]
                if tally.used - tally.reserved + _charge(budget.meter, worst) > budget.limit:
                    raise OverBudget(budget)
            # Only other calls' worst cases are in the way, and most of that comes back.
            await self._settled.wait()
        for meter, tally in tallies.items():
            self._calls[meter] += 1
            tally.used += _charge(meter, worst)
            tally.reserved += _charge(meter, worst)
        return tallies


def _estimate(profile: Profile, worst: Usage, completion: Completion) -> Usage:
    """For a provider that reports no usage: three bytes to the token, which errs on the high side for prose."""
    return _priced(
        profile, worst.prompt_tokens // 3, min(len(completion.text.encode()) // 3 + 1, worst.completion_tokens)
    )
