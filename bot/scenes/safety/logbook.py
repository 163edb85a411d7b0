"""The moderators' log. It never holds the words of a private line."""

import logging
from functools import partial

from bot.domain.people import Server
from bot.domain.safety import Flag
from bot.domain.salon import Salon
from bot.storage import flags, logbook, salons, servers
from bot.storage.database import Transaction
from bot.storage.logbook import Entry

from ..delivery import Obstacle, Undeliverable
from ..house import House

log = logging.getLogger(__name__)

RETRY_AFTER = 60


async def note(house: House, server: Server, text: str) -> None:
    """For the record, if the server keeps one."""
    if server.rules.log_channel_id:
        async with house.db.transaction() as tx:
            await logbook.add(tx, server.id, text, None, ())
        wake(house, server.id)


async def alert(house: House, tx: Transaction, salon: Salon, text: str, flag_id: int | None = None) -> None:
    """Someone must hear of it. With no log, that is the GMs by DM, or for a player's chat the server's owner."""
    alert_ids = salon.campaign.gm_ids or tuple(filter(None, [house.delivery.owner_of(salon.server.id)]))
    await logbook.add(tx, salon.server.id, f"<#{salon.place.channel_id}>: {text}", flag_id, alert_ids)
    wake(house, salon.server.id)


async def raise_flag(house: House, tx: Transaction, salon: Salon, flag: Flag, text: str) -> bool:
    """False if it has been raised before."""
    if await flags.is_raised(tx, flag):
        return False
    who = "A game master" if flag.private else "A moderator"
    advice = "" if flag.settled else f" {who} can use `/moderate review` there."
    await alert(house, tx, salon, text + advice, await flags.add(tx, salon.server.id, flag))
    return True


def wake(house: House, server_id: int) -> None:
    house.workers.wake(("log", server_id), partial(_flush, house, server_id))


async def _flush(house: House, server_id: int) -> None:
    # Through the writer, since whoever woke this may have yet to commit.
    async with house.db.transaction() as tx:
        server, entries = await servers.get(tx, server_id), await logbook.waiting(tx, server_id)
    for entry in entries:
        text = entry.text
        try:
            logged = await _post(house, server, entry)
        except Undeliverable as trouble:
            if trouble.obstacle == Obstacle.PASSING:
                house.workers.wake_in(RETRY_AFTER, ("log", server_id), partial(_flush, house, server_id))
                return
            log.warning("Server %s: its log cannot be written: %s", server_id, trouble)
            logged, text = False, f"{text}\n-# The log channel cannot be used. {trouble}"
        for account_id in () if logged else entry.alert_ids:
            await house.delivery.tell(account_id, text)
        async with house.db.transaction() as tx:
            await logbook.done(tx, entry)


async def _post(house: House, server: Server, entry: Entry) -> bool:
    if not server.rules.log_channel_id:
        return False
    flag = await flags.get(house.db, entry.flag_id) if entry.flag_id else None
    evidence, mature = "", False
    if flag and not flag.private:
        reason = f"The reason given: {flag.reason}\n\n" if flag.reporter_id and flag.reason else ""
        evidence = flag.text and f"{reason}{flag.speaker}: {flag.text}"
        mature = (await salons.get(house.db, flag.salon_id)).campaign.mature
    await house.delivery.log(server, entry.text, evidence, mature=mature)
    return True
