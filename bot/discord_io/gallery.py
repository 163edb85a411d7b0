"""Portraits as webhook avatars. Discord wants an address for one, so each is posted once and kept there."""

import asyncio
import io
import logging
from collections.abc import Collection

import discord

from bot.characters.portraits import avatar
from bot.domain.character import Character, Portrait, Sheet
from bot.domain.errors import BrokenFile
from bot.scenes.host import plain
from bot.scenes.house import House
from bot.storage import portraits

from .channels import Channel

log = logging.getLogger(__name__)


class Gallery:
    def __init__(self, client: discord.Client, house: House) -> None:
        self._client, self._house = client, house
        self._addresses: dict[tuple[int, str], str | None] = {}

    async def address(self, channel: Channel, character: Character) -> str | None:
        sheet = await self._house.cast.as_last_read(character)
        if not isinstance(sheet, Sheet) or sheet.portrait is None:
            return None
        key = character.server_id, sheet.portrait.digest
        if key not in self._addresses:
            known = await self._still_hanging(await portraits.find(self._house.db, *key))
            if not known and not channel.permissions_for(channel.guild.me).attach_files:
                return None
            self._addresses[key] = known or await self._hang(channel, character, sheet.portrait)
        return self._addresses[key]

    async def taken_down(self, channel_id: int, message_ids: Collection[int] | None = None) -> None:
        """Some messages of a channel are gone, or all of them."""
        kept = await portraits.kept_in(self._house.db, channel_id)
        if gone := kept if message_ids is None else kept.intersection(message_ids):
            async with self._house.db.transaction() as tx:
                await portraits.forget(tx, gone)
            self._addresses.clear()

    async def _still_hanging(self, hung: portraits.Hung | None) -> str | None:
        """Its message may have gone while the bot was away."""
        if hung is None:
            return None
        try:
            await self._client.get_partial_messageable(hung.channel_id).fetch_message(hung.message_id)
        except discord.NotFound:
            return None
        except discord.Forbidden:
            pass  # Discord serves it whether or not the bot can still look.
        return hung.url

    async def _hang(self, channel: Channel, character: Character, portrait: Portrait) -> str | None:
        try:
            picture = discord.File(io.BytesIO(await asyncio.to_thread(avatar, portrait)), "portrait.png")
        except BrokenFile as fault:
            await channel.send(f"{plain(character.name)} speaks without a portrait. {fault}")
            return None
        caption = f"-# {plain(character.name)}'s portrait. Discord serves it from this message, so please leave it be."
        try:
            message = await channel.send(caption, file=picture)
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            log.warning("Discord refused a portrait (code %s)", error.code)
            return None
        # Without its signature, the address is one that Discord keeps alive.
        url = message.attachments[0].url.partition("?")[0]
        async with self._house.db.transaction() as tx:
            await portraits.keep(tx, character.server_id, portrait.digest, url, channel.id, message.id)
        return url
