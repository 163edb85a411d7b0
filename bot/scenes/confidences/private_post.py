"""Delivering private lines. One that cannot be delivered stays in `/inbox`, and never goes to the channel."""

import asyncio
from functools import partial

from bot.domain.line import Way
from bot.domain.salon import Salon
from bot.storage import missives, players, salons
from bot.storage.database import Transaction
from bot.storage.missives import FEED, Missive

from .. import host
from ..delivery import Obstacle, Undeliverable
from ..house import House
from ..parts import split_text
from . import saving
from .phrasing import heading

RETRY_AFTER = 30


def wake(house: House, salon_id: int) -> None:
    """The Salon's worker does so too, but only between turns, and people should not wait for a model."""
    house.workers.wake(("private post", salon_id), partial(_flush, house, salon_id))


def sending(house: House, salon_id: int) -> asyncio.Lock:
    """A command holds it until it has answered, since its reply may follow only then."""
    return house.workers.lock(("private post", salon_id))


async def _flush(house: House, salon_id: int) -> None:
    async with sending(house, salon_id):
        salon = await salons.get(house.db, salon_id)
        for missive in await missives.waiting(house.db, salon_id):
            unreached = False
            try:
                message_ids = await (_feed if missive.account_id == FEED else _confide)(house, salon, missive)
            except Undeliverable as trouble:
                if trouble.obstacle == Obstacle.PASSING:
                    async with house.db.transaction() as tx:
                        await missives.doubt(tx, salon_id)
                    house.workers.wake_in(RETRY_AFTER, ("private post", salon_id), partial(_flush, house, salon_id))
                    return
                message_ids = []
                if missive.account_id == FEED and trouble.obstacle != Obstacle.BLOCKED:
                    salon = await _stop_feed(house, salon, trouble)
                unreached = missive.account_id != FEED
            async with house.db.transaction() as tx:
                await missives.done(tx, missive)
                if unreached:
                    await _tell_sender(house, tx, salon, missive)
                for message_id in message_ids:
                    where = salon.server.id, missive.account_id, missive.line.id
                    await missives.note_message(tx, message_id, *where, from_player=False)


async def _confide(house: House, salon: Salon, missive: Missive) -> list[int]:
    line, account_id = missive.line, missive.account_id
    if not (await players.at_table(house.db, salon.server.id, salon.id, account_id)).plays:
        return []
    text = f"{heading(line)}: {line.text}"
    if missive.answers_them and await house.delivery.follow_up(account_id, salon.place, split_text(text)):
        return []
    if not await players.takes_dms(house.db, salon.server.id, account_id):
        raise Undeliverable(Obstacle.FORBIDDEN, "They have turned DMs off.")
    # A letter may come from a Salon that its reader cannot see.
    by_letter = line.way == Way.LETTER
    where = host.plain(salon.campaign.name) if by_letter else f"<#{salon.place.channel_id}>"
    hint = {Way.WHISPER: " Write here to whisper back.", Way.LETTER: " Reply to this message to answer."}
    parts = split_text(f"-# In {where}.{hint.get(line.way, '')}\n{text}")
    if salon.campaign.mature:
        # A DM has no age restriction.
        parts = [f"Something waits for you in {where}. Read it with `/inbox`, in an age-restricted channel."]
    return await house.delivery.confide(account_id, salon, parts, must_view=not by_letter, unsure=missive.unsure)


async def _tell_sender(house: House, tx: Transaction, salon: Salon, missive: Missive) -> None:
    """Otherwise each would wait for the other."""
    if sender_id := missive.line.account_id:
        text = f"<@{missive.account_id}> could not be reached by DM. What you sent waits in their `/inbox`."
        await saving.tell_player(house, tx, salon, sender_id, text, answers=missive.line.id)
        wake(house, salon.id)


async def _feed(house: House, salon: Salon, missive: Missive) -> list[int]:
    if salon.feed_channel_id:
        text = f"-# <#{salon.place.channel_id}>\n{heading(missive.line)}: {missive.line.text}"
        await house.delivery.feed(salon, split_text(text), unsure=missive.unsure)
    return []


async def _stop_feed(house: House, salon: Salon, trouble: Undeliverable) -> Salon:
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, feed_channel_id=None)
    text = f"Whispers from <#{salon.place.channel_id}> are no longer copied. {trouble} Then use `/whispers feed` again."
    for account_id in salon.campaign.gm_ids:
        await house.delivery.tell(account_id, text)
    return salon.model_copy(update={"feed_channel_id": None})
