"""The ledger's sums, kept in memory so that checking a budget needs no await."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.domain.base import Clock
from bot.domain.request import Usage
from bot.domain.spending import Bill, Meter, Unit
from bot.storage import ledger
from bot.storage.database import Reader

KEPT_UNUSED = timedelta(days=1)


@dataclass(frozen=True, eq=False)
class Charge:
    bill: Bill
    at: datetime
    usage: Usage

    def on(self, meter: Meter) -> float:
        bill = self.bill
        if meter.server_id not in (None, bill.server_id) or not meter.since <= self.at < meter.until:
            return 0
        if meter.unattended and not (bill.unattended and meter.run_id in (None, bill.run_id)):
            return 0
        return self.usage.uncached_tokens if meter.unit == Unit.TOKENS else self.usage.usd or 0


class Tallies:
    """Meters overlap when a server changes its zone, so a charge counts on every one that covers it."""

    def __init__(self, db: Reader, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._spent: defaultdict[int | None, dict[Meter, float]] = defaultdict(dict)
        self._last_used: dict[Meter, datetime] = {}
        self._open: set[Charge] = set()

    async def load(self, meter: Meter) -> None:
        known = self._spent[meter.server_id]
        if meter not in known:
            reading = await ledger.reading(self._db, meter)
            stale = self._clock() - KEPT_UNUSED
            for old in [each for each in known if self._last_used[each] < stale and not self.reserved(each)]:
                del known[old], self._last_used[old]
            known.setdefault(meter, reading)
        self._last_used[meter] = self._clock()

    def spent(self, meter: Meter) -> float:
        return self._spent[meter.server_id][meter]

    def reserved(self, meter: Meter) -> float:
        return sum(charge.on(meter) for charge in self._open)

    def open(self, charge: Charge) -> None:
        self._open.add(charge)

    def close(self, charge: Charge, used: Usage) -> None:
        self._open.remove(charge)
        final = replace(charge, usage=used)
        for owner in {None, charge.bill.server_id}:
            for meter in self._spent[owner]:
                self._spent[owner][meter] += final.on(meter)
