"""Kills the bot at random while Discord and the provider fail, and checks that nothing is lost, doubled or overspent.

    uv run python -m bench.soak [--kills 200] [--seed 1]

The seed fixes the odds and the script, but not the machine's timing. It needs fork, so not Windows.
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from random import Random

from aiohttp import web

from .ordeal.audit import Audit
from .ordeal.fickle_discord import FickleDiscord
from .ordeal.fickle_model import FickleModel
from .ordeal.keeper import Failed, Keeper
from .ordeal.table import Table
from .ordeal.weather import ODDS, ODDS_IN_OUTAGE, Weather

KILLS_TO_AN_AUDIT, KILLS_TO_A_SIGTERM = 10, 40
LONGEST_LIFE, LONG_STORM, LONGEST_RECOVERY = 1.6, 4, 40
"""In seconds."""
LAST_ALLOWANCE = 60_000
"""Tokens, for the last tenth of the kills: so few that the daily cap is reached among them."""


class Soak:
    def __init__(self, folder, seed):
        self.chance, self.count = Random(seed), Counter()
        self.discord = FickleDiscord(Weather(Random(f"discord {seed}")))
        self.model = FickleModel(Weather(Random(f"model {seed}")))
        self.table, self.bot = Table(self.discord, Random(f"table {seed}")), Keeper(folder, self.discord)

    async def run(self, kills):
        await self.bot.connect()
        await asyncio.sleep(1)
        await self.table.set_up(self.bot.until)
        await self.settle()
        capped_from = kills - max(kills // 10, 1)
        while (done := self.count["kills"]) < kills:
            if done == capped_from:
                await self.bot.stop()
                self.bot.cap = self.audit().today + LAST_ALLOWANCE
            async with self.storm():
                for _ in range(min(KILLS_TO_AN_AUDIT, (capped_from if done < capped_from else kills) - done)):
                    await self.live_and_die()
            await self.bot.connect()
            await self.settle()
            # A restart mends much, so the bot must also come through a storm without one.
            async with self.storm():
                await asyncio.sleep(LONG_STORM)
            audit = await self.settle()
            if self.count["SIGTERMs"] * KILLS_TO_A_SIGTERM < self.count["kills"]:
                async with self.storm():
                    await asyncio.sleep(self.chance.uniform(0, LONGEST_LIFE))
                    await self.bot.stop()
                    self.count["SIGTERMs"] += 1
                await self.bot.connect()
                audit = await self.settle()
            print(f"{self.count['kills']} kills, {len(audit.lines)} lines: all is in order.", flush=True)
        await self.bot.stop()

    async def live_and_die(self):
        chance, bot = self.chance, self.bot
        if not bot.alive and chance.random() < 0.1:  # While it starts.
            bot.start()
            await asyncio.sleep(chance.uniform(0, 0.4))
        else:
            if not bot.alive:
                await bot.connect()
            await asyncio.sleep(chance.uniform(0, LONGEST_LIFE))
            # Chance alone would seldom hit the moment between a deed and its record.
            if moment := chance.choice((None, self.discord.posted, self.model.answered)):
                moment.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(moment.wait(), 1)
                    await asyncio.sleep(chance.uniform(0, 0.02))
        self.count["kills"] += bot.alive
        await bot.kill()
        await asyncio.sleep(chance.uniform(0, 0.2))

    @asynccontextmanager
    async def storm(self):
        """The players play, and the services fail."""
        tasks = [asyncio.create_task(each) for each in (self.table.play(), self._rage())]
        try:
            yield
        finally:
            self.discord.weather.odds = self.model.weather.odds = 0
            for task in tasks:
                task.cancel()
            for task in tasks:
                with suppress(asyncio.CancelledError):
                    await task

    async def _rage(self):
        chance = self.discord.weather.chance
        while True:
            for service in (self.discord, self.model):
                service.weather.odds = ODDS_IN_OUTAGE if chance.random() < 0.05 else ODDS
            await asyncio.sleep(chance.expovariate(1.5))
            if self.discord.connected and chance.random() < 0.15:
                self.discord.drop(resumable=chance.random() < 0.5)
                self.count["dropped gateways"] += 1

    def audit(self):
        return Audit(self.bot.home, self.discord, self.model, self.table, self.bot.cap)

    async def settle(self):
        """In fair weather, with nobody talking, all must come right."""
        deadline = time.monotonic() + LONGEST_RECOVERY
        while True:
            await asyncio.sleep(0.5)
            faults = [*(audit := self.audit()).faults(), *(f"No route for {r}" for r in self.discord.unknown_routes)]
            if not self.bot.alive:
                raise Failed("The bot stopped by itself")
            if not faults and self.discord.connected:
                self.count["audits"] += 1
                return audit
            if time.monotonic() > deadline:
                raise Failed("\n".join(faults[:20]) or "The bot did not connect again")

    def report(self):
        audit = self.audit()
        print("Done:", _listed(self.count), f"and {self.table.deeds} deeds of players.")
        print("Discord's faults:", _listed(self.discord.weather.met))
        print("The provider's faults:", _listed(self.model.weather.met))
        print("Lines:", _listed(Counter(f"{'private ' * each['private']}{each['kind']}" for each in audit.lines)))
        print(f"Tokens: {self.model.tokens:,} used, {audit.spent:,} in the ledger, {self.bot.cap:,} allowed.")
        print("The cap was reached:", any("not enough left" in line["text"] for line in audit.lines))
        print(f"Private replies shown again after an ephemeral one: {audit.repeats}.")


def _listed(counts):
    return "; ".join(f"{name}: {count}" for name, count in sorted(counts.items()))


async def main(folder, kills, seed):
    soak, application = Soak(folder, seed), web.Application()
    application.add_routes([*soak.discord.routes, *soak.model.routes])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    soak.discord.address = f"127.0.0.1:{runner.addresses[0][1]}"
    try:
        await soak.run(kills)
        soak.report()
    finally:
        if soak.bot.alive:
            with suppress(Failed):
                await soak.bot.kill()
        await runner.cleanup()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200, help="how often to kill the bot (default: 200)")
    parser.add_argument("--seed", type=int, default=1)
    options, folder, began = parser.parse_args(), Path(tempfile.mkdtemp(prefix="soiree-soak-")), time.monotonic()
    try:
        asyncio.run(main(folder, options.kills, options.seed))
    except Failed as failure:
        sys.exit(f"FAILED: {failure}\nThe logs and the data folder are kept in {folder}")
    shutil.rmtree(folder)
    print(f"Passed, in {time.monotonic() - began:.0f} s.")
