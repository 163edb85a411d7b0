"""The gateway's events. Raw ones are used, since the others need the message to be in a cache."""

from collections.abc import Collection
from contextlib import suppress

import discord
from discord.ext import commands

from bot.domain.line import Post
from bot.domain.salon import Place
from bot.scenes import conductor, housekeeping, intake, outbox
from bot.scenes.delivery import Undeliverable
from bot.scenes.house import House
from bot.storage import messages, salons

from .. import channels
from ..patrons import Patrons
from ..posting.delivery import DiscordDelivery
from . import reactions
from .arrears import Arrears
from .proxies import Proxies


class Listener(commands.Cog):
    def __init__(
        self, client: discord.Client, house: House, delivery: DiscordDelivery, patrons: Patrons, proxies: Proxies
    ) -> None:
        self._proxies = proxies
        self._client, self._house, self._delivery, self._patrons = client, house, delivery, patrons
        self._arrears = Arrears(client, house, delivery, patrons, proxies)

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        """A new connection, unlike a resumed one, replays nothing."""
        self._arrears.suspect(*self._house.salon_ids.values())

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        for salon_id in await salons.unfinished(self._house.db, guild.id):
            self._arrears.suspect(salon_id)
            self._arrears.look_into(salon_id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.on_guild_available(guild)
        await self._take_roll(guild)

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_guild_remove")
    async def _take_roll(self, _: object = None) -> None:
        if self._client.is_ready():
            await housekeeping.take_roll(self._house, {guild.id for guild in self._client.guilds})

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        house, channel = self._house, message.channel
        salon_id = house.salon_ids.get(channel.id)
        if salon_id is None or message.guild is None:
            return
        if self._delivery.is_character_post(message):
            post = Post(message_id=message.id, webhook_id=message.webhook_id)
            with suppress(Undeliverable):
                if await outbox.remove_twin(house, salon_id, Place(channel_id=channel.id), post, message.content):
                    return
            self._arrears.retry(salon_id)
        elif self._proxies.is_play(message):
            async with self._arrears.in_order(channel.id):
                if await self._arrears.settle(message.guild, salon_id):
                    await self._proxies.hear(message, salon_id)
                    conductor.wake(house, salon_id)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        guild = event.message.guild
        if guild and self._proxies.is_play(event.message):
            async with self._arrears.in_order(event.channel_id):
                shown = await messages.find(self._house.db, event.message_id)
                if shown and await self._arrears.settle(guild, shown.salon_id):
                    said = self._proxies.reread(event.message, shown.account_id)
                    await intake.edited(self._house, guild.id, shown, said)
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
        await reactions.honour(self._client, self._house, self._patrons, event)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._arrears.channel_gone(channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._arrears.channel_gone(event.thread_id)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_member_update")
    async def on_rights_changed(
        self, _: object, changed: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        """Discord sends nothing from a channel that the bot cannot view, and replays nothing once it can."""
        places: list[channels.Channel] = [*changed.guild.text_channels, *changed.guild.threads]
        for channel in places:
            if salon_id := self._house.salon_ids.get(channel.id):
                if channels.hindrance(channel):
                    self._arrears.suspect(salon_id)
                else:
                    self._arrears.look_into(salon_id)

    @commands.Cog.listener()
    async def on_webhooks_update(self, channel: discord.abc.GuildChannel) -> None:
        # Ours may have been moved here from any other channel, whose lines it would then post here.
        self._delivery.webhooks.forget(*(each.id for each in channel.guild.channels))

    async def _deleted(self, channel_id: int, message_ids: Collection[int]) -> None:
        async with self._arrears.in_order(channel_id):
            for salon_id in await intake.deleted(self._house, message_ids):
                conductor.wake(self._house, salon_id)
        await self._delivery.gallery.taken_down(channel_id, message_ids)
