"""How a request goes wrong."""

import asyncio
from collections import Counter

from ..discord_server import as_json
from . import HASTE, PATIENCE

FAULTS = {
    "500": 4,
    "503": 2,
    "429": 3,
    "hang-up": 2,
    "timeout": 1,
    "done, 500": 4,
    "done, hang-up": 3,
    "done, timeout": 1,
}
"""By weight. With `done`, the work is done and its answer is lost."""
ODDS, ODDS_IN_OUTAGE = 0.1, 0.9


class Weather:
    def __init__(self, chance):
        self.chance, self.odds, self.met = chance, 0, Counter()

    async def befall(self, request, work):
        """Gives what `work` answers, if all goes well."""
        chance = self.chance
        fault = chance.choices([*FAULTS], [*FAULTS.values()])[0] if chance.random() < self.odds else ""
        await self._travel()
        if not fault or fault.startswith("done"):
            response = work()
        await self._travel()
        if not fault:
            return response
        self.met[fault] += 1
        kind = fault.removeprefix("done, ")
        if kind == "429":
            return as_json({"message": "Slow down", "retry_after": 1.0, "global": False}, 429, Via="1.1 stand-in")
        if kind == "timeout":
            await asyncio.sleep(PATIENCE + 1)
        if not kind.isdigit() and request.transport:
            request.transport.abort()
        return as_json({"message": "Out of order"}, int(kind) if kind.isdigit() else 500)

    async def _travel(self):
        if self.odds:
            await asyncio.sleep(self.chance.expovariate(HASTE / 0.1))
