"""The house's chores, by the clock."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.scenes import housekeeping
from bot.scenes.house import House

NIGHT_HOUR = 4
AFTER_START = timedelta(minutes=10)
"""The night's chores are also done then, for a machine that is never on at night."""


@contextmanager
def on_schedule(house: House) -> Iterator[None]:
    async def start(chore: Callable[[House], Awaitable[None]]) -> None:
        house.workers.wake(chore, partial(chore, house))

    scheduler = AsyncIOScheduler(job_defaults={"misfire_grace_time": None})
    scheduler.add_job(start, "interval", [housekeeping.each_minute], minutes=1)
    first = datetime.now(UTC) + AFTER_START
    scheduler.add_job(start, "cron", [housekeeping.each_night], hour=NIGHT_HOUR, next_run_time=first)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)
