"""Lines go out to Discord: a character's by webhook, the Host's as the bot."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import discord

from bot.domain.line import Offer, Post
from bot.domain.prose import utf16_prefix
from bot.domain.salon import Place
from bot.scenes.delivery import Obstacle, Undeliverable, Voice
from bot.scenes.house import House
from bot.scenes.parts import same_text
from bot.turns.pacing import RateLimit

from .. import channels
from ..channels import UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK, Channel, obstacles
from . import offers
from .gallery import Gallery
from .names import webhook_name
from .private_delivery import PrivateDelivery
from .webhooks import NoWebhook, Webhooks

MOST_PINGS = 100
SLOW = 1.0
"""Seconds after which a reply shows the typing indicator."""
TYPING_PER_SECOND = 10
"""In the whole house. Discord allows a bot 50 requests a second, and notices and DMs need them more."""


class DiscordDelivery(PrivateDelivery):
    def __init__(self, client: discord.Client, house: House) -> None:
        super().__init__(client)
        self.webhooks = Webhooks()
        self.gallery = Gallery(client, house)
        self._explained: set[int] = set()
        self._clock, self._typing_allowance = house.clock, RateLimit(TYPING_PER_SECOND, timedelta(seconds=1))

    async def prepare(self, channel: Channel) -> None:
        """Spares the first reply two requests. Whatever stands in the way is met again by that reply, and told then."""
        with suppress(NoWebhook, Undeliverable), obstacles():
            await self.webhooks.get(channel)

    async def post(self, place: Place, text: str, voice: Voice | None) -> Post:
        channel = await self._fit(place)
        with obstacles():
            if voice:
                try:
                    return await self._post_as(channel, text, voice)
                except NoWebhook as cause:
                    if channel.id not in self._explained:
                        await channel.send(f"Characters will speak under my name for now. {cause}")
                        self._explained.add(channel.id)
            return Post(message_id=(await channel.send(_under_own_name(text, voice))).id)

    async def offer(self, place: Place, text: str, offer: Offer) -> Post:
        channel = await self._fit(place)
        pings = discord.AllowedMentions(users=[discord.Object(each) for each in offer.ping_ids[:MOST_PINGS]])
        with obstacles():
            return Post(message_id=(await channel.send(text, view=offers.buttons(offer), allowed_mentions=pings)).id)

    async def edit(self, place: Place, post: Post, text: str, voice: Voice | None) -> bool:
        channel = await self._fit(place)
        with obstacles(), suppress(NoWebhook), self._unless_gone(channel):
            await _reopen(channel)
            if post.webhook_id is None:
                await channel.get_partial_message(post.message_id).edit(content=_under_own_name(text, voice))
                return True
            if (hook := await self.webhooks.get(channel)).id == post.webhook_id:
                await hook.edit_message(post.message_id, content=text, **_thread(channel))
                return True
        return False

    async def delete(self, place: Place, post: Post) -> bool:
        channel = await self._usable(place)
        with obstacles():
            try:
                await _reopen(channel)
                if post.webhook_id:
                    with suppress(NoWebhook), self._unless_gone(channel, codes=(UNKNOWN_WEBHOOK,)):
                        if (hook := await self.webhooks.get(channel)).id == post.webhook_id:
                            await hook.delete_message(post.message_id, **_thread(channel))
                            return True
                ours = post.ours and post.webhook_id is None
                if not ours and not channel.permissions_for(channel.guild.me).manage_messages:
                    return False
                await channel.get_partial_message(post.message_id).delete()
            except discord.Forbidden:
                return False
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
        return True

    async def find(self, place: Place, text: str, voice: Voice | None, after: int) -> Post | None:
        channel = await self._usable(place)
        with obstacles():
            async for message in channel.history(after=discord.Object(after), limit=None):
                if self.is_character_post(message):
                    found = voice is not None and same_text(message.content, text)
                else:
                    own = message.author.id == channel.guild.me.id
                    found = own and same_text(message.content, _under_own_name(text, voice))
                if found:
                    return Post(message_id=message.id, webhook_id=message.webhook_id)
        return None

    def is_character_post(self, message: discord.Message) -> bool:
        # Answers to commands come by webhook too, but by one with the application's own id.
        application_id = self._client.application_id
        return message.application_id == application_id and message.webhook_id not in (None, application_id)

    @contextmanager
    def typing(self, place: Place) -> Iterator[None]:
        showing = asyncio.create_task(self._show_typing(place))
        try:
            yield
        finally:
            showing.cancel()

    async def _usable(self, place: Place) -> Channel:
        channel = await channels.locate(self._client, place)
        channels.check_usable(channel)
        return channel

    async def _fit(self, place: Place) -> Channel:
        """For words of the story. Taking them down needs no age restriction."""
        channels.check_age(channel := await self._usable(place), place)
        return channel

    async def _post_as(self, channel: Channel, text: str, voice: Voice) -> Post:
        face = await self.gallery.address(channel, voice.character) if voice.character else None
        for _ in range(2):
            hook = await self.webhooks.get(channel)
            with self._unless_gone(channel):
                name = webhook_name(voice.name)
                message = await hook.send(
                    text, username=name, avatar_url=face or discord.utils.MISSING, wait=True, **_thread(channel)
                )
                self._explained.discard(channel.id)
                return Post(message_id=message.id, webhook_id=hook.id)
        raise Undeliverable(Obstacle.PASSING, "The channel's webhook keeps being deleted.")

    @contextmanager
    def _unless_gone(
        self, channel: Channel, codes: tuple[int, ...] = (UNKNOWN_WEBHOOK, UNKNOWN_MESSAGE)
    ) -> Iterator[None]:
        """Leaves the block if the webhook or the message has been deleted."""
        try:
            yield
        except discord.NotFound as error:
            if error.code not in codes:
                raise
            if error.code == UNKNOWN_WEBHOOK:
                self.webhooks.forget(channel.parent_id if isinstance(channel, discord.Thread) else channel.id)

    async def _show_typing(self, place: Place) -> None:
        await asyncio.sleep(SLOW)
        with suppress(Undeliverable), obstacles():
            channel = await self._usable(place)
            while True:
                if not self._typing_allowance.claim(0, 0, self._clock()):
                    await channel.typing()
                await asyncio.sleep(8)


def _under_own_name(text: str, voice: Voice | None) -> str:
    return f"**{utf16_prefix(voice.name.replace('*', '∗'), 80)}**\n{text}" if voice else text


def _thread(channel: Channel) -> dict[str, Any]:
    return {"thread": channel} if isinstance(channel, discord.Thread) else {}


async def _reopen(channel: Channel) -> None:
    """A new post reopens an archived thread by itself; an edit does not."""
    if isinstance(channel, discord.Thread) and channel.archived:
        await channel.edit(archived=False)
