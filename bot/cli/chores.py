"""The house's chores, by the clock."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.scenes import housekeeping, incidents
from bot.scenes.house import House
from bot.transfer.backup.keeper import ROTATED_EVERY, Keeper

NIGHT_HOUR = 4
AFTER_START = timedelta(minutes=10)
"""The night's chores are also done then, for a machine that is never on at night."""


@contextmanager
def on_schedule(house: House, keeper: Keeper) -> Iterator[None]:
    async def start(chore: Callable[[House], Awaitable[None]]) -> None:
        house.workers.wake(chore, partial(chore, house))

    async def each_night(house: House) -> None:
        # The backup comes second, so that it holds nothing that was due to be forgotten.
        try:
            await housekeeping.each_night(house)
        except Exception as error:
            incidents.report(error)
        await keeper.each_night(house.clock())

    async def each_hour(house: House) -> None:
        await keeper.each_hour(house.clock())

    scheduler = AsyncIOScheduler(job_defaults={"misfire_grace_time": None})
    scheduler.add_job(start, "interval", [housekeeping.each_minute], minutes=1)
    scheduler.add_job(start, "interval", [each_hour], seconds=ROTATED_EVERY.total_seconds())
    first = datetime.now(UTC) + AFTER_START
    scheduler.add_job(start, "cron", [each_night], hour=NIGHT_HOUR, next_run_time=first)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)
