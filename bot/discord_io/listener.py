"""The gateway's events. Raw ones are used, since the others need the message to be in a cache."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import discord
from discord.ext import commands

from bot.domain.errors import SoireeError
from bot.domain.line import Post
from bot.domain.salon import Place
from bot.scenes import conductor, cues, intake, outbox, revisions, roles, running
from bot.scenes.delivery import Obstacle, Undeliverable
from bot.scenes.house import House
from bot.storage import messages, salons

from . import channels
from .catching_up import catch_up
from .delivery import DiscordDelivery
from .incoming import incoming, is_from_player, person_of
from .patrons import Patrons

log = logging.getLogger(__name__)

AGAIN, BACK = ("🔁", "🔄"), ("⏪", "◀️", "◀")
RETRY_AFTER = 30


class Listener(commands.Cog):
    def __init__(self, client: discord.Client, house: House, delivery: DiscordDelivery, patrons: Patrons) -> None:
        self._client, self._house, self._delivery, self._patrons = client, house, delivery, patrons
        self._behind: dict[int, int | None] = dict.fromkeys(house.salon_ids.values())
        """The Salons that may have missed something, and after which message once that is known."""
        self._reading = asyncio.Semaphore(4)

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session, unlike a resumed one, replays nothing."""
        self._behind = dict.fromkeys(self._house.salon_ids.values()) | self._behind

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if await self._patrons.serves(guild):
            for salon_id in await salons.unfinished(self._house.db, guild.id):
                self._behind.setdefault(salon_id, None)
                self._house.workers.wake(("catch up", salon_id), partial(self._come_back, salon_id))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.on_guild_available(guild)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        house, channel = self._house, message.channel
        salon_id = house.salon_ids.get(channel.id)
        if salon_id is None or message.guild is None:
            return
        if self._delivery.is_character_post(message):
            post = Post(message_id=message.id, webhook_id=message.webhook_id)
            with suppress(Undeliverable):
                await outbox.remove_twin(house, salon_id, Place(channel_id=channel.id), post, message.content)
        elif is_from_player(message):
            async with self._in_order(channel.id):
                if not await self._patrons.serves(message.guild):
                    return
                await self._catch_up(salon_id)
                await intake.hear(house, message.guild.id, salon_id, incoming(message))
            conductor.wake(house, salon_id)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.guild_id and is_from_player(event.message):
            async with self._in_order(event.channel_id):
                if shown := await messages.find(self._house.db, event.message_id):
                    await intake.edited(self._house, event.guild_id, shown, incoming(event.message))
                    conductor.wake(self._house, shown.salon_id)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.channel_id, event.message_ids)

    @commands.Cog.listener()
    async def on_raw_typing(self, event: discord.RawTypingEvent) -> None:
        if (salon_id := self._house.salon_ids.get(event.channel_id)) and not (event.user and event.user.bot):
            self._house.typists[salon_id][event.user_id] = self._house.clock()

    @commands.Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        house, member, emoji = self._house, event.member, str(event.emoji)
        salon_id = house.salon_ids.get(event.channel_id)
        if salon_id is None or member is None or member.bot or emoji not in (*AGAIN, *BACK):
            return
        # A reaction has no private place for an answer, so one that cannot be honoured is only a reaction.
        with suppress(SoireeError):
            await self._patrons.check(member.guild)
            salon = await salons.get(house.db, salon_id)
            channel = await channels.locate(self._client, salon.place)
            person = person_of(member, channel.permissions_for(member), channel)
            roles.check(roles.Role.PLAYER, person, salon.server, salon)
            line = await revisions.character_line(house, salon, event.message_id)
            if emoji in AGAIN:
                await cues.regenerate(house, salon, person, line)
            else:
                await revisions.restore(house, salon, person, line, None)
            if channel.permissions_for(channel.guild.me).manage_messages:
                with channels.obstacles():
                    await channel.get_partial_message(event.message_id).remove_reaction(event.emoji, member)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_gone(channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_gone(event.thread_id)

    @commands.Cog.listener()
    async def on_webhooks_update(self, channel: discord.abc.GuildChannel) -> None:
        # Ours may have been moved to another channel, where it would go on posting.
        self._delivery.webhooks.forget(channel.id)

    def _in_order(self, channel_id: int) -> asyncio.Lock:
        """Each event has a task of its own, and a slow download must not let a later message overtake."""
        return self._house.workers.lock(("intake", channel_id))

    async def _deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        async with self._in_order(channel_id):
            for salon_id in await intake.deleted(self._house, message_ids):
                conductor.wake(self._house, salon_id)
        await self._delivery.gallery.taken_down(channel_id, message_ids)

    async def _channel_gone(self, channel_id: int) -> None:
        await running.channel_gone(self._house, channel_id)
        await self._delivery.gallery.taken_down(channel_id)

    async def _come_back(self, salon_id: int) -> None:
        salon = await salons.get(self._house.db, salon_id)
        async with self._reading, self._in_order(salon.place.channel_id):
            await self._catch_up(salon_id)
        conductor.wake(self._house, salon_id)

    async def _catch_up(self, salon_id: int) -> None:
        if salon_id not in self._behind:
            return
        house = self._house
        salon = await salons.get(house.db, salon_id)
        # Remembered, since lines heard after a failed attempt would hide the gap before them.
        self._behind[salon_id] = seen = self._behind[salon_id] or await salons.seen_through(house.db, salon_id)
        try:
            if house.salon_ids.get(salon.place.channel_id) == salon_id:
                await catch_up(self._client, house, self._delivery, salon, seen)
            del self._behind[salon_id]
        except Undeliverable as trouble:
            log.warning("Salon %s cannot catch up: %s", salon_id, trouble)
            if trouble.obstacle == Obstacle.GONE:
                await self._channel_gone(salon.place.channel_id)
            elif trouble.obstacle == Obstacle.PASSING:
                house.workers.wake_in(RETRY_AFTER, ("catch up", salon_id), partial(self._come_back, salon_id))
