"""What is for one person goes out after their command or by DM, and never to the channel."""

from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.domain.people import Server
from bot.domain.salon import Place, Salon
from bot.scenes.delivery import Undeliverable
from bot.scenes.parts import MESSAGE_LIMIT, same_text

from .. import channels, readers
from ..answers import Interaction, shortened, text_file
from ..channels import obstacles

SEARCHED = 25
"""Messages, for one that may have been sent just before a crash."""


class PrivateDelivery:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._commands: dict[tuple[int, int | None], Interaction] = {}

    def expect_answer(self, interaction: Interaction) -> None:
        self._commands = {key: each for key, each in self._commands.items() if not each.is_expired()}
        self._commands[interaction.user.id, interaction.channel_id] = interaction

    async def follow_up(self, account_id: int, place: Place, parts: Sequence[str]) -> bool:
        interaction = self._commands.get((account_id, place.channel_id))
        if interaction and not interaction.is_expired():
            with suppress(Undeliverable), obstacles():
                channels.check_age(await channels.locate(self._client, place), place)
                for part in parts:
                    await interaction.followup.send(part, ephemeral=True)
                return True
        return False

    async def confide(
        self, account_id: int, salon: Salon, parts: Sequence[str], *, must_view: bool, unsure: bool
    ) -> list[int]:
        channel = await channels.locate(self._client, salon.place)
        member = await readers.member(channel.guild, account_id)
        if member is None or (must_view and not await readers.can_view(channel, member)):
            return []
        with obstacles():
            return await self._send_once(await self._client.create_dm(member), parts, unsure)

    async def feed(self, salon: Salon, parts: Sequence[str], *, unsure: bool) -> None:
        channel = await channels.locate(self._client, Place(channel_id=salon.feed_channel_id or 0))
        await readers.check_feed(salon, channel)
        with obstacles():
            await self._send_once(channel, parts, unsure)

    async def log(self, server: Server, text: str, evidence: str, *, mature: bool) -> None:
        channel = await channels.locate(self._client, Place(channel_id=server.rules.log_channel_id))
        readers.check_log(channel)
        files = [text_file("evidence.txt", evidence)] if evidence and (channel.is_nsfw() or not mature) else []
        with obstacles():
            await channel.send(shortened(text, MESSAGE_LIMIT), files=files)

    async def can_read(self, account_id: int, place: Place) -> bool:
        channel = await channels.locate(self._client, place)
        member = await readers.member(channel.guild, account_id)
        return member is not None and await readers.can_view(channel, member)

    def owner_of(self, server_id: int) -> int | None:
        return guild.owner_id if (guild := self._client.get_guild(server_id)) else None

    async def tell(self, account_id: int, text: str) -> bool:
        try:
            with obstacles():
                await (await self._client.create_dm(discord.Object(account_id))).send(text)
        except Undeliverable:
            return False
        return True

    async def _send_once(self, channel: discord.abc.Messageable, parts: Sequence[str], unsure: bool) -> list[int]:
        sent = (
            [each async for each in channel.history(limit=SEARCHED) if each.author == self._client.user]
            if unsure
            else []
        )
        message_ids = []
        for part in parts:
            earlier = next((message for message in sent if same_text(message.content, part)), None)
            message_ids.append((earlier or await channel.send(part)).id)
        return message_ids
