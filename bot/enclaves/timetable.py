"""Slots. Each is run or recorded once, whenever and however often `tick` is called."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.domain.enclave import Enclave, Fate, Slot
from bot.domain.salon import Salon, State
from bot.domain.spending import NEVER
from bot.scenes import conductor
from bot.scenes.house import House
from bot.storage import enclaves, salons
from bot.storage.database import Reader, Transaction

from . import cron, phrasing, sittings

SLOTS_AT_ONCE = 1000
"""After a long absence, the rest are recorded by the next ticks."""


class Timetable:
    def __init__(self, house: House, serves: Callable[[int], Awaitable[bool]]) -> None:
        """The slots of a server that is not served, or cannot be reached, wait as if the bot were down."""
        self._house, self._serves = house, serves
        self._scheduler = AsyncIOScheduler(timezone=UTC)

    async def wind(self) -> None:
        """Tick every minute from now on, if anything is scheduled."""
        if await enclaves.scheduled(self._house.db, NEVER) and not self._scheduler.running:
            self._scheduler.add_job(self._ring, cron.Trigger("* * * * *", UTC), misfire_grace_time=None)
            self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    async def _ring(self) -> None:
        self._house.workers.wake("timetable", lambda: self.tick(self._house.clock()))

    async def tick(self, now: datetime) -> None:
        house = self._house
        for salon_id, server_id in await enclaves.scheduled(house.db, now):
            if await self._serves(server_id):
                async with house.db.transaction() as tx:
                    await _keep(house, tx, salon_id, now)
                conductor.wake(house, salon_id)


async def _keep(house: House, tx: Transaction, salon_id: int, now: datetime) -> None:
    """Run the slot that is due, if the room is free."""
    salon, enclave = await salons.get(tx, salon_id), await enclaves.get(tx, salon_id)
    if at := await _catch_up(tx, salon, enclave, now):
        fate = Fate.PAUSED if salon.state == State.PAUSED else Fate.BUSY if enclave.live_run else Fate.RAN
        if await enclaves.record(tx, enclave, Slot(at, fate)) and fate == Fate.RAN:
            await sittings.begin(house, tx, salon, enclave, f"The run set for {phrasing.moment(at)} begins.")


async def consume(tx: Transaction, salon: Salon, enclave: Enclave, now: datetime) -> datetime | None:
    """A start by hand takes the place of the slot that is due, or else of the next if that is near. Gives the slot."""
    if not enclave.terms.cron:
        return None
    due = await _catch_up(tx, salon, enclave, now)
    for at in (due, next(cron.times(enclave.terms.cron, salon.server.zone, now), None)):
        if at and _is_near(enclave, at, now) and await enclaves.record(tx, enclave, Slot(at, Fate.CONSUMED)):
            return at
    return None


async def forgo(tx: Transaction, salon: Salon, enclave: Enclave, now: datetime) -> None:
    """Put on record what is due under a schedule that is about to be replaced."""
    if at := await _catch_up(tx, salon, enclave, now):
        await enclaves.record(tx, enclave, Slot(at, Fate.MISSED))


async def plan(tx: Transaction, salon: Salon, schedule: str, now: datetime) -> None:
    await enclaves.plan(tx, salon.id, next(cron.times(schedule, salon.server.zone, now), None) if schedule else None)


async def replan(house: House, server_id: int) -> None:
    """After a change of time zone. A slot that is already due stays."""
    now = house.clock()
    async with house.db.transaction() as tx:
        salon_ids = [each for each, its_server in await enclaves.scheduled(tx, NEVER) if its_server == server_id]
        for salon_id in salon_ids:
            enclave = await enclaves.get(tx, salon_id)
            if enclave.next_slot and enclave.next_slot > now:
                await plan(tx, await salons.get(tx, salon_id), enclave.terms.cron, now)
    for salon_id in salon_ids:
        house.director.show(salon_id)


async def upcoming(db: Reader, salon: Salon, enclave: Enclave, count: int) -> list[datetime]:
    if enclave.next_slot is None:
        return []
    later = cron.times(enclave.terms.cron, salon.server.zone, enclave.next_slot)
    taken = {slot.at for slot in await enclaves.slots(db, salon.id, count)}
    return [at for at in (enclave.next_slot, *islice(later, 2 * count)) if at not in taken][:count]


async def _catch_up(tx: Transaction, salon: Salon, enclave: Enclave, now: datetime) -> datetime | None:
    """Record the missed slots. Gives the latest if it is still fresh, for the caller to record."""
    if enclave.next_slot is None or enclave.next_slot > now:
        return None
    schedule, zone = enclave.terms.cron, salon.server.zone
    later = takewhile(lambda at: at <= now, cron.times(schedule, zone, enclave.next_slot))
    due = [enclave.next_slot, *islice(later, SLOTS_AT_ONCE)]
    following = next(cron.times(schedule, zone, due[-1]), None)
    await enclaves.plan(tx, salon.id, following)
    is_latest = following is None or following > now
    fresh = due.pop() if is_latest and _is_near(enclave, due[-1], now) else None
    for at in due:
        await enclaves.record(tx, enclave, Slot(at, Fate.MISSED))
    return fresh


def _is_near(enclave: Enclave, at: datetime, now: datetime) -> bool:
    return abs(now - at) <= timedelta(hours=enclave.terms.freshness)
