"""What happened in a Salon while the bot was away."""

import discord

from bot.domain.line import Post
from bot.domain.salon import Salon
from bot.scenes import intake, outbox
from bot.scenes.delivery import Obstacle
from bot.scenes.house import House
from bot.storage import messages, portraits, salons

from .. import channels
from ..posting.delivery import DiscordDelivery
from .incoming import member_of
from .proxies import Proxies

PAGE = 100
COMPARED = 50
"""At least so many of the messages that were already seen are checked for edits and deletions."""


async def catch_up(
    client: discord.Client, house: House, delivery: DiscordDelivery, proxies: Proxies, salon: Salon, seen: int
) -> bool:
    """Take in every message after `seen`, and give whether no twin may be left. Doing it twice changes nothing."""
    channel = await channels.locate(client, salon.place)
    channels.check_usable(channel)
    # First, so that a post that was made and never recorded is not taken for a twin.
    halted = await outbox.flush(house, salon.id) == Obstacle.FORBIDDEN
    recorded_through = max(await salons.seen_through(house.db, salon.id), await messages.last_post(house.db, salon.id))
    settled = True
    with channels.obstacles():
        history, first_id = await _history(channel, seen)
        if not history:
            return True  # Discord also answers so when it withholds the history, which must not erase the story.

        present = {message.id for message in history}
        known = {shown.message_id: shown for shown in await messages.since(house.db, salon.id, first_id)}
        await intake.deleted(house, [each for each in known.keys() - present if each <= recorded_through])
        hung = await portraits.kept_in(house.db, channel.id)
        await delivery.gallery.taken_down(channel.id, [e for e in hung - present if first_id <= e <= recorded_through])

        members: dict[int, discord.Member | None] = {}
        for message in history:
            shown = known.get(message.id)
            if message.id <= salon.opened_after and not shown:
                continue
            if delivery.is_character_post(message) and not shown:
                post = Post(message_id=message.id, webhook_id=message.webhook_id)
                settled &= await outbox.remove_twin(house, salon.id, salon.place, post, message.content)
            elif shown and proxies.is_play(message):
                await intake.edited(house, salon.server.id, shown, proxies.reread(message, shown.account_id))
            elif message.id > seen and proxies.is_play(message):
                if message.author.id not in members and not message.webhook_id:
                    members[message.author.id] = await member_of(message)
                await proxies.hear(message, salon.id, members.get(message.author.id))
    return settled or halted


async def _history(channel: channels.Channel, seen: int) -> tuple[list[discord.Message], int]:
    """Whole pages back to well before `seen`, oldest first; and the id from which on nothing is left out."""
    found: list[discord.Message] = []
    async for message in channel.history(limit=None):
        found.append(message)
        if len(found) % PAGE == 0 and found[-COMPARED].id <= seen:
            return found[::-1], message.id
    return found[::-1], 0
