"""What is done by the clock: each minute's small chores, and each night's forgetting."""

import asyncio
import logging
from datetime import timedelta
from functools import partial

from bot.storage import erasures, flags, logbook, salons, sanctions, servers, state
from bot.storage.journal import Entry

from .house import House
from .lantern import working as lantern
from .players import privacy, reminding
from .prospero import withholding
from .safety import logbook as moderators

log = logging.getLogger(__name__)

KEPT_AFTER_LEAVING = timedelta(days=30)
FLAGS_KEPT = timedelta(days=90)


async def each_minute(house: House) -> None:
    async with house.db.transaction() as tx:
        await sanctions.expire(tx, house.clock().timestamp())
    house.workers.wake("erasures", partial(privacy.finish_erasures, house))
    await lantern.resume(house)
    await withholding.review(house)
    house.workers.wake("reminders", partial(reminding.remind, house))
    for server_id in await logbook.servers_waiting(house.db):
        moderators.wake(house, server_id)


async def each_night(house: House) -> None:
    now = house.clock()
    for server_id in await servers.left_before(house.db, (now - KEPT_AFTER_LEAVING).timestamp()):
        await _purge(house, server_id)
    for server_id in await servers.known(house.db):
        if days := house.caps.days_kept(await servers.get(house.db, server_id)):
            await _forget_before(house, server_id, (now - timedelta(days=days)).timestamp())
    async with house.db.transaction() as tx:
        await flags.drop_older(tx, (now - FLAGS_KEPT).timestamp())
    if await erasures.owes_scrub(house.db):
        await erasures.scrub(house.db)


async def take_roll(house: House, present: set[int]) -> None:
    """Of the servers that the bot is in, since it hears nothing of being removed while it is down."""
    async with house.db.transaction() as tx:
        for server_id in present:
            await servers.note_present(tx, server_id)
        await servers.note_left(tx, set(await servers.known(tx)) - present, house.clock().timestamp())


async def _forget_before(house: House, server_id: int, moment: float) -> None:
    """Discord's own copy of the channel stays as it is."""
    forgot = False
    while line_ids := await erasures.lines_before(house.db, server_id, moment):
        forgot = True
        async with house.db.transaction() as tx:
            await erasures.blank(tx, server_id, line_ids, posts_too=False)
    async with house.db.transaction() as tx:
        await erasures.drop_informs_and_flags_before(tx, server_id, moment)
        await state.forget_words_before(tx, server_id, moment)
    if forgot:
        await privacy.carry_on(house, server_id)


async def _purge(house: House, server_id: int) -> None:
    await asyncio.to_thread(
        house.journal.note, Entry(server_id=server_id, account_id=None, at=house.clock().timestamp())
    )
    for salon in await salons.of_server(house.db, server_id):
        house.salon_ids.pop(salon.place.channel_id, None)
    await house.cast.clear_shelf(server_id)
    await erasures.purge(house.db, server_id)
    log.info("Server %s is purged, %d days after the bot left it.", server_id, KEPT_AFTER_LEAVING.days)
