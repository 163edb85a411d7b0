"""A DM to the bot carries on the player's last whisper."""

import logging
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import discord
from discord.ext import commands

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.scenes import roles
from bot.scenes.confidences import crossed_wires, direct, private_post
from bot.scenes.delivery import Undeliverable
from bot.scenes.house import House
from bot.storage import missives, salons

from . import channels, readers
from .incoming import incoming, is_from_player, person_of
from .patrons import Patrons

log = logging.getLogger(__name__)

CAUGHT_UP_WITHIN = timedelta(days=14)


class DirectMessages(commands.Cog):
    def __init__(self, client: discord.Client, house: House, patrons: Patrons) -> None:
        self._client, self._house, self._patrons = client, house, patrons

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if isinstance(message.channel, discord.DMChannel):
            await self._take(message)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.guild_id is None and is_from_player(event.message) and event.message.edited_at:
            with suppress(SoireeError):  # One with a file was turned away when it came.
                await self._changed(event.message_id, await _text_of(event.message))

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id is None:
            await self._changed(event.message_id, None)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Take what was written while the bot was away."""
        since = (self._house.clock() - CAUGHT_UP_WITHIN).timestamp()
        for account_id, last_id, began in await missives.correspondents(self._house.db, since):
            after = max(last_id or 0, discord.utils.time_snowflake(datetime.fromtimestamp(began, UTC)))
            try:
                with channels.obstacles():
                    channel = await self._client.create_dm(discord.Object(account_id))
                    async for message in channel.history(after=discord.Object(after), limit=None):
                        await self._take(message)
            except Undeliverable as trouble:
                log.warning("A player's DMs cannot be caught up: %s", trouble)

    async def _take(self, message: discord.Message) -> None:
        house, account_id = self._house, message.author.id
        if not is_from_player(message):
            return
        async with house.workers.lock(("direct", account_id)):
            if await missives.is_noted(house.db, message.id):
                return
            salon = None
            try:
                reply_to = incoming(message).reply_to
                line = await direct.thread_of(house, account_id, reply_to)
                salon = await salons.get(house.db, line.salon_id)
                person = await self._player(salon, account_id)
                if reply_to is None:
                    await crossed_wires.check(house, account_id, line, message.created_at)
                receipt = await direct.carry_on(house, salon, person, line, await _text_of(message), message.id)
                private_post.wake(house, salon.id)
            except SoireeError as error:
                receipt = str(error)
                if salon:
                    await direct.turn_away(house, salon, account_id, message.id)
            if receipt:
                with suppress(Undeliverable), channels.obstacles():
                    await message.channel.send(receipt[:2000])

    async def _player(self, salon: Salon, account_id: int) -> Person:
        """A DM gives no more rights than its writer has in the Salon."""
        channel = await channels.locate(self._client, salon.place)
        await self._patrons.check(channel.guild)
        member = await readers.member(channel.guild, account_id)
        if member is None or not await readers.can_view(channel, member):
            raise NotAllowed(
                "Nothing was sent: you cannot see that Salon. Use `/whisper` or `/mail` in one that you can."
            )
        person = person_of(member, channel.permissions_for(member), channel)
        roles.check(roles.Role.PLAYER, person, salon.server, salon)
        return person

    async def _changed(self, message_id: int, text: str | None) -> None:
        if line := await missives.line_of(self._house.db, message_id, from_player=True):
            await direct.changed(self._house, await salons.get(self._house.db, line.salon_id), line, text)


async def _text_of(message: discord.Message) -> str:
    said = incoming(message)
    enclosures = await said.enclosures()
    if enclosures.refusals or enclosures.pictures:
        raise SoireeError("Nothing was sent: a whisper holds only words. Write it again without the file.")
    return "\n\n".join(filter(None, (said.text, enclosures.text)))
