"""Pictures in a channel. Discord wants an address for a webhook's avatar, so each portrait is posted and kept."""

import asyncio
import io
import logging
from collections.abc import Collection

import discord

from bot.characters.portraits import avatar
from bot.domain.character import Character, Portrait, Sheet
from bot.domain.errors import BrokenFile
from bot.domain.salon import Place
from bot.scenes.delivery import Obstacle, Undeliverable
from bot.scenes.host import plain
from bot.scenes.house import House
from bot.storage import portraits
from bot.storage.portraits import Hung

from .. import channels
from ..answers import shortened
from ..channels import Channel, obstacles

log = logging.getLogger(__name__)

LONGEST_CAPTION = 1500


class Gallery:
    def __init__(self, client: discord.Client, house: House) -> None:
        self._client, self._house = client, house
        self._addresses: dict[tuple[int, str], str | None] = {}

    async def address(self, channel: Channel, character: Character) -> str | None:
        if painted := await self._painted(channel, character):
            return painted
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

    async def _painted(self, channel: Channel, character: Character) -> str | None:
        """The Lantern's portrait for what it wears here. One whose message was deleted is not posted again."""
        faces = self._house.faces.get(self._house.salon_ids.get(channel.id, 0), {})
        if character.id not in faces:
            return None
        if (key := (character.server_id, faces[character.id])) not in self._addresses:
            self._addresses[key] = await self._still_hanging(await portraits.find(self._house.db, *key))
        return self._addresses[key]

    async def check(self, place: Place) -> None:
        await self._fit(place)

    async def show(self, place: Place, caption: str, filename: str, jpeg: bytes) -> Hung:
        channel, file = await self._fit(place), discord.File(io.BytesIO(jpeg), filename)
        with obstacles():
            try:
                return _hung(await channel.send(shortened(caption, LONGEST_CAPTION), file=file, suppress_embeds=True))
            except discord.HTTPException as error:
                if error.status != 413:
                    raise
        raise Undeliverable(Obstacle.BLOCKED, "Discord found it too large. The operator can set a smaller `size`.")

    async def find(self, place: Place, filename: str, after: int) -> Hung | None:
        channels.check_usable(channel := await channels.locate(self._client, place))
        with obstacles():
            async for message in channel.history(after=discord.Object(after), limit=None):
                if message.author.id == channel.guild.me.id and filename in (e.filename for e in message.attachments):
                    return _hung(message)
        return None

    async def _fit(self, place: Place) -> Channel:
        channel = await channels.locate(self._client, place)
        channels.check_usable(channel)
        channels.check_age(channel, place)
        if channels.missing(channel, "attach_files"):
            text = f"I lack Attach Files in <#{place.parent_id or channel.id}>. Change that in its permissions."
            raise Undeliverable(Obstacle.FORBIDDEN, text)
        return channel

    async def taken_down(self, channel_id: int, message_ids: Collection[int] | None = None) -> None:
        """Some messages of a channel are gone, or all of them."""
        kept = await portraits.kept_in(self._house.db, channel_id)
        if gone := kept if message_ids is None else kept.intersection(message_ids):
            async with self._house.db.transaction() as tx:
                await portraits.forget(tx, gone)
            self._addresses.clear()

    async def _still_hanging(self, hung: Hung | None) -> str | None:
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
        hung = _hung(message)
        async with self._house.db.transaction() as tx:
            await portraits.keep(tx, character.server_id, portrait.digest, *hung)
        return hung.url


def _hung(message: discord.Message) -> Hung:
    # Without its signature, the address is one that Discord keeps alive.
    return Hung(message.attachments[0].url.partition("?")[0], message.channel.id, message.id)
