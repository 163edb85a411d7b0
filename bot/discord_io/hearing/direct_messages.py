"""A DM to the bot carries on the player's last whisper."""

from contextlib import suppress

import discord
from discord.ext import commands

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.scenes import roles
from bot.scenes.confidences import crossed_wires, direct, private_post
from bot.scenes.delivery import Obstacle, Undeliverable
from bot.scenes.house import House
from bot.storage import missives, salons

from .. import channels, readers
from ..patrons import Patrons
from .direct_arrears import DirectArrears
from .incoming import incoming, is_from_player, person_of


class DirectMessages(commands.Cog):
    def __init__(self, client: discord.Client, house: House, patrons: Patrons) -> None:
        self._client, self._house, self._patrons = client, house, patrons
        self._arrears = DirectArrears(client, house, self._take, self._edited, self._changed)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if isinstance(message.channel, discord.DMChannel) and is_from_player(message):
            await self._arrears.hear(message)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.guild_id is None and is_from_player(event.message):
            async with self._arrears.in_order(event.channel_id):
                await self._edited(event.message)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if event.guild_id is None:
            async with self._arrears.in_order(event.channel_id):
                await self._changed(event.message_id, None)

    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        if shard_id == 0:  # It alone gets DMs.
            self._arrears.suspect_all()

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_shard_ready")
    async def _look_into_arrears(self, _: object = None) -> None:
        self._arrears.look_into_all()

    async def _take(self, message: discord.Message) -> None:
        """Raises Undeliverable in an outage, which is no reason to turn it away."""
        house, account_id = self._house, message.author.id
        salon = None
        try:
            reply_to = incoming(message).reply_to
            line = await direct.thread_of(house, account_id, reply_to)
            salon = await direct.salon_of(house, line)
            person = await self._player(salon, account_id)
            if reply_to is None:
                await crossed_wires.check(house, account_id, line, message.created_at)
            receipt = await direct.carry_on(house, salon, person, line, await _text_of(message), message.id)
            private_post.wake(house, salon.id)
        except SoireeError as error:
            if isinstance(error, Undeliverable) and error.obstacle == Obstacle.PASSING:
                raise
            receipt = str(error)
            if salon:
                await direct.turn_away(house, salon, account_id, message.id)
        if receipt:
            with suppress(Undeliverable), channels.obstacles():
                await message.channel.send(receipt[:2000])

    async def _edited(self, message: discord.Message) -> None:
        if message.edited_at:
            with suppress(SoireeError):  # One with a file was turned away when it came.
                await self._changed(message.id, await _text_of(message))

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
        line = await missives.line_of(self._house.db, message_id, from_player=True)
        if line and line.text != text:
            await direct.changed(self._house, await salons.get(self._house.db, line.salon_id), line, text)


async def _text_of(message: discord.Message) -> str:
    said = incoming(message)
    enclosures = await said.enclosures()
    if enclosures.refusals or enclosures.pictures:
        raise SoireeError("Nothing was sent: a whisper holds only words. Write it again without the file.")
    return "\n\n".join(filter(None, (said.text, enclosures.text)))
