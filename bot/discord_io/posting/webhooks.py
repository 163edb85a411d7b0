"""One webhook for each channel, shared by its threads and by the whole cast."""

import asyncio
import time
from collections import defaultdict

import discord

from ..channels import TOO_MANY_WEBHOOKS, Channel, missing, parent_of

ASK_AGAIN_AFTER = 300


class NoWebhook(Exception):
    """Its text names the cause."""


class Webhooks:
    def __init__(self) -> None:
        self._by_channel: dict[int, discord.Webhook] = {}
        self._refusals: dict[int, tuple[float, str]] = {}
        self._finding: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, channel: Channel) -> discord.Webhook:
        parent = parent_of(channel)
        assert parent, "a located channel has one"
        async with self._finding[parent.id]:
            if known := self._by_channel.get(parent.id):
                return known
            if missing(channel, "manage_webhooks"):
                raise NoWebhook("I lack Manage Webhooks here.")
            until, cause = self._refusals.get(parent.id, (0, ""))
            if time.monotonic() < until:
                raise NoWebhook(cause)
            try:
                hooks = await parent.webhooks()
                ours = next((h for h in hooks if h.token and h.user and h.user.id == parent.guild.me.id), None)
                self._by_channel[parent.id] = ours = ours or await parent.create_webhook(name="Soirée")
            except discord.HTTPException as error:
                if error.status not in (400, 403):
                    raise
                self._refusals[parent.id] = time.monotonic() + ASK_AGAIN_AFTER, _cause(error)
                raise NoWebhook(_cause(error)) from None
            return ours

    def forget(self, *channel_ids: int) -> None:
        for channel_id in channel_ids:
            self._by_channel.pop(channel_id, None)
            self._refusals.pop(channel_id, None)


def _cause(error: discord.HTTPException) -> str:
    if error.code == TOO_MANY_WEBHOOKS:
        return "This channel has all the 15 webhooks that Discord allows. Delete one under Integrations."
    if error.status == 403:
        return (
            "Discord refused me a webhook. I need Manage Webhooks, and my owner needs 2FA if this server asks for it."
        )
    return f"Discord refused me a webhook (code {error.code}). The server may have too many."
