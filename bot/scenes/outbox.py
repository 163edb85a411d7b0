"""Making Discord show each saved line as it now stands."""

import asyncio
import logging

from bot.domain.line import HOST, TABLE, Kind, Post
from bot.domain.prose import digest
from bot.domain.salon import Place, State
from bot.storage import lines, messages, outbox, salons, views
from bot.storage.outbox import Parcel

from . import host
from .delivery import PART, Obstacle, Undeliverable, Voice
from .house import House
from .parts import same_text, split_text

log = logging.getLogger(__name__)


def posting(house: House, salon_id: int) -> asyncio.Lock:
    """Held from before a post is made until it is recorded."""
    return house.workers.lock(("outbox", salon_id))


async def flush(house: House, salon_id: int) -> Obstacle | None:
    """Deliver in order, and give what stood in the way, if anything did."""
    async with posting(house, salon_id):
        again = True
        while again:
            again = False
            parcels = await outbox.waiting(house.db, salon_id)
            # Doubts come first, since a new post would hide the one that was made and never recorded.
            for parcel in [each for each in parcels if each.unsure] or parcels:
                try:
                    again |= await (_look_for if parcel.unsure else _deliver)(house, parcel)
                except Undeliverable as trouble:
                    log.warning("Salon %s: %s", salon_id, trouble)
                    await _deal_with(house, parcel, trouble)
                    if trouble.obstacle != Obstacle.BLOCKED:
                        return trouble.obstacle
                    again = True
    return None


def _voice(parcel: Parcel) -> Voice | None:
    return Voice(parcel.speaker, parcel.character) if parcel.character or parcel.speaker != HOST else None


async def _look_for(house: House, parcel: Parcel) -> bool:
    """Record the next post if it was made after all, in any wording that the line has had. All is then still to do."""
    after, place = await messages.last_post(house.db, parcel.salon_id), len(parcel.posts)
    wordings = (parcel.text, *parcel.superseded)
    made = None
    for part in dict.fromkeys(part for text in wordings for part in split_text(text, PART)[place : place + 1]):
        if found := await house.delivery.find(parcel.place, part, _voice(parcel), after):
            made = found.model_copy(update={"digest": digest(part)})
            break
    async with house.db.transaction() as tx:
        if made:
            await messages.record(tx, parcel.line_id, made)
        await outbox.set_unsure(tx, parcel, unsure=False)
    return True


async def _deliver(house: House, parcel: Parcel) -> bool:
    """Gives whether the Host had something to add."""
    delivery, place, voice = house.delivery, parcel.place, _voice(parcel)
    parts, posts = split_text(parcel.text, PART), parcel.posts

    async def record(post: Post, part: str, *, last: bool = False) -> None:
        async with house.db.short_transaction() as tx:
            await messages.record(tx, parcel.line_id, post.model_copy(update={"digest": digest(part)}))
            if last:
                await outbox.delivered(tx, parcel)
        house.latest_posts[parcel.salon_id] = post.message_id

    kept = 0
    for post, part in zip(posts, parts, strict=False):
        if post.digest != digest(part):
            if not await delivery.edit(place, post, part, voice):
                break
            await record(post, part)
        kept += 1

    left_behind = False
    for post in posts[kept:]:
        removed = await delivery.delete(place, post)
        async with house.db.transaction() as tx:
            await messages.forget(tx, post.message_id)
            if not removed and not left_behind:
                left_behind = True
                text = "An older post is no longer part of the story. I need Manage Messages to remove it."
                await host.notice(house, tx, parcel.salon_id, text)

    for number, part in enumerate(parts[kept:], kept + 1):
        last = number == len(parts)
        posted = (
            delivery.offer(place, part, parcel.offer) if parcel.offer and last else delivery.post(place, part, voice)
        )
        await record(await posted, part, last=last)
    if kept == len(parts):
        async with house.db.transaction() as tx:
            await outbox.delivered(tx, parcel)
    return left_behind


async def _deal_with(house: House, parcel: Parcel, trouble: Undeliverable) -> None:
    if trouble.obstacle == Obstacle.PASSING:
        async with house.db.transaction() as tx:
            await outbox.set_unsure(tx, parcel, unsure=True)
    elif trouble.obstacle == Obstacle.BLOCKED:
        async with house.overruling(parcel.salon_id) as tx:
            await lines.strike(tx, parcel.line_id)
            await outbox.set_unsure(tx, parcel, unsure=False)
            if parcel.kind != Kind.NOTICE:
                await host.notice(house, tx, parcel.salon_id, f"{trouble} The line is left out of the story.")
    elif trouble.obstacle == Obstacle.GONE:
        await abandon(house, parcel.salon_id, parcel.place)
    else:
        await _halt(house, parcel.salon_id, trouble)


async def _halt(house: House, salon_id: int, trouble: Undeliverable) -> None:
    """Asking again and again would get the bot banned. The lines wait for `/salon resume`."""
    async with house.overruling(salon_id) as tx:
        salon = await salons.get(tx, salon_id)
        if salon.state == State.OPEN:
            await salons.change(tx, salon_id, state=State.PAUSED)
    if salon.state == State.OPEN:
        text = f"The Salon in <#{salon.place.channel_id}> is paused. {trouble} Then use `/salon resume` there."
        for account_id in salon.campaign.gm_ids:
            await house.delivery.tell(account_id, text)


async def abandon(house: House, salon_id: int, place: Place) -> None:
    """Close a Salon whose channel is gone. Its story stays with the campaign."""
    async with house.overruling(salon_id) as tx:
        await salons.change(tx, salon_id, state=State.CLOSED)
        await outbox.abandon(tx, salon_id)
    house.salon_ids.pop(place.channel_id, None)


async def remove_twin(house: House, salon_id: int, place: Place, post: Post, text: str) -> bool:
    """discord.py repeats a webhook post that got a server error, though the first may have gone through.

    False if it is too early to tell, since the post may be that of a line that still waits."""
    async with posting(house, salon_id):
        if house.latest_posts.get(salon_id) == post.message_id or await messages.find(house.db, post.message_id):
            return True
        if await outbox.waiting(house.db, salon_id):
            return False
        for line in await views.latest(house.db, TABLE, salon_id, 20):
            if line.kind != Kind.PLAYER and any(same_text(text, part) for part in split_text(line.text, PART)):
                await house.delivery.delete(place, post)
                break
    return True
