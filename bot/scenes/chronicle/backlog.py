"""Staff work that a GM sets off: its price beforehand, and its progress."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.request import Usage
from bot.domain.salon import Salon
from bot.llm.profiles import Profile
from bot.storage import jobs
from bot.storage.jobs import Backlog

from ..house import House
from . import staff

# Around its lines, a call has the rules, the form, the task and what is established.
_TOKENS_AROUND, _TOKENS_WRITTEN = 1300, 400


def staff_profile(house: House) -> Profile:
    if house.profiles.utility is None:
        raise SoireeError("Summaries and memories need a staff model. The operator sets one with SOIREE_UTILITY_MODEL.")
    return house.profiles.utility


def price(house: House, backlog: Backlog) -> Usage:
    """An estimate that counts on no cache."""
    read, written = backlog.text_bytes // 3 // max(backlog.jobs, 1) + _TOKENS_AROUND, _TOKENS_WRITTEN
    each = staff_profile(house).worst_usd(read, written)
    usd = None if each is None else each * backlog.jobs
    return Usage(prompt_tokens=read * backlog.jobs, completion_tokens=written * backlog.jobs, usd=usd)


async def release(house: House, salon: Salon) -> None:
    async with house.db.transaction() as tx:
        salon_ids = await jobs.release(tx, salon.campaign.id)
    for salon_id in salon_ids:
        staff.wake(house, salon_id)


async def reread(house: House, salon: Salon, character: Character | None) -> None:
    """Each old memory serves until its chapter has been read anew, so an outage midway loses none."""
    async with house.db.transaction() as tx:
        salon_ids = await jobs.reread(tx, salon.campaign.id, character.id if character else None)
    for salon_id in salon_ids:
        staff.wake(house, salon_id)


async def progress(house: House, salon: Salon, patience: float) -> AsyncIterator[int]:
    """The count of jobs left, as it changes, until none can be done now or `patience` seconds have passed."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + patience
    while True:
        house.staff_progress.clear()
        left, due = await jobs.left(house.db, salon.campaign.id, house.clock().timestamp())
        yield left
        if not due or loop.time() > deadline:
            return
        with suppress(TimeoutError):
            await asyncio.wait_for(house.staff_progress.wait(), 2)
