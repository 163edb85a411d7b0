"""Whose words a post by PluralKit or Tupperbox is. A name is never an identity."""

import asyncio
import re
from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from importlib.metadata import version

import aiohttp
import discord

from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.scenes import intake
from bot.scenes.house import House
from bot.scenes.intake import Incoming
from bot.storage import messages, players, salons

from .. import readers
from .incoming import author_of, incoming, is_from_player

PLURALKIT, TUPPERBOX = 466378653216014359, 431544605209788416
PAIRED_WITHIN = timedelta(seconds=15)
LOOK_AGAIN_AFTER = (0, 0.3, 0.7)
"""Seconds. PluralKit's record follows its post."""
_COMMAND = re.compile(r"pk[;!]|tul!", re.IGNORECASE)
_PADDING = dict.fromkeys(map(ord, "\u200a\u17b5"))
# Webhooks cannot reply, so one bot quotes the message and the other embeds it.
_QUOTED_REPLY = re.compile(r"\A> \[Reply to\].*\n(?:> .*\n)*")
_REPLY_LINK = re.compile(r"\[Reply to:?\]\(<?https://[\w.]+/channels/\d+/\d+/(\d{1,19})")


@dataclass
class _Original:
    message: discord.Message
    copy_id: int | None = None


class Proxies:
    api = "https://api.pluralkit.me/v2"

    def __init__(self, house: House, further_ids: Collection[int] = ()) -> None:
        self._house, self._ids = house, {PLURALKIT, TUPPERBOX, *further_ids}
        self._originals: defaultdict[int, deque[_Original]] = defaultdict(lambda: deque(maxlen=10))
        """By channel, and only in memory: an onlooker's are here too, so that their reposts are passed over."""
        self._session: aiohttp.ClientSession | None = None

    def _is_repost(self, message: discord.Message) -> bool:
        # Answers to the proxy bot's own commands come by a webhook with its application's id.
        return message.application_id in self._ids and message.webhook_id not in (None, message.application_id)

    def is_play(self, message: discord.Message) -> bool:
        return self._is_repost(message) or (is_from_player(message) and not _COMMAND.match(message.content))

    async def hear(self, message: discord.Message, salon_id: int, member: discord.Member | None = None) -> None:
        assert message.guild, "a Salon is in a server"
        if not self._is_repost(message):
            self._originals[message.channel.id].append(_Original(message))
            await intake.hear(self._house, message.guild.id, salon_id, incoming(message, member))
        elif await messages.line_from(self._house.db, salon_id, message.id):
            return  # Catching up has taken it in already.
        elif said := await self._traced(message, salon_id):
            await intake.hear(self._house, message.guild.id, salon_id, said)

    def read(self, message: discord.Message) -> Incoming:
        said = incoming(message)
        if not self._is_repost(message):
            return said
        embedded = message.embeds[0].description if message.embeds else None
        link = _REPLY_LINK.search(embedded or message.content)
        return said._replace(
            name=" ".join(said.name.translate(_PADDING).split()) or "Someone",
            text=_QUOTED_REPLY.sub("", said.text),
            reply_to=int(link[1]) if link else None,
            proxied=True,
        )

    def reread(self, message: discord.Message, account_id: int | None) -> Incoming:
        """An edit, with the rights of the account that the message was traced to."""
        said = self.read(message)
        return said._replace(author=partial(_sender, message, account_id)) if said.proxied else said

    async def _traced(self, message: discord.Message, salon_id: int) -> Incoming | None:
        """With its real sender's account. None if it may be the words of someone who sits out."""
        said, originals = self.read(message), self._originals[message.channel.id]
        if message.application_id == PLURALKIT and (record := await self._look_up(message.id)):
            account_id, original_id = record
            original = next((each for each in originals if each.message.id == original_id), None)
            # One that is proxied anew replaces its earlier copy.
            replaces: int | None = (original and original.copy_id) or original_id
        elif original := self._pair(message, originals):
            # One message can hold the words of several proxies.
            account_id, replaces = original.message.author.id, None if original.copy_id else original.message.id
        else:
            return said if await self._takes_strangers(await salons.get(self._house.db, salon_id)) else None
        if original:
            original.copy_id = message.id
            said = said._replace(reply_to=said.reply_to or incoming(original.message).reply_to)
            if isinstance(member := original.message.author, discord.Member):
                said = said._replace(author=partial(author_of, message, member))
        else:
            said = said._replace(author=partial(_sender, message, account_id))
        return said._replace(account_id=account_id, replaces=replaces)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    @staticmethod
    def _pair(copy: discord.Message, originals: Collection[_Original]) -> _Original | None:
        text = _QUOTED_REPLY.sub("", copy.content).strip()
        found = [
            each
            for each in originals
            if timedelta() <= copy.created_at - each.message.created_at <= PAIRED_WITHIN
            and (text in each.message.content if text else each.message.attachments)
        ]
        fresh = [each for each in found if not each.copy_id] or found
        return fresh[-1] if len({each.message.author.id for each in fresh}) == 1 else None

    async def _takes_strangers(self, salon: Salon) -> bool:
        """A stranger counts under the webhook's id, which has no rights, and one rate limit for all."""
        guarded = salon.barred_ids or salon.server.rules.join_by_click
        return not (guarded or await players.has_onlookers(self._house.db, salon.server.id))

    async def _look_up(self, message_id: int) -> tuple[int, int] | None:
        """The sender, and the original message."""
        self._session = self._session or aiohttp.ClientSession(
            headers={"User-Agent": f"Soiree/{version('soiree')}"}, timeout=aiohttp.ClientTimeout(total=2)
        )
        try:
            for wait in LOOK_AGAIN_AFTER:
                await asyncio.sleep(wait)
                async with self._session.get(f"{self.api}/messages/{message_id}") as response:
                    if response.status == 200:
                        record = await response.json()
                        return int(record["sender"]), int(record["original"])
                    if response.status not in (404, 429):
                        break
        except (aiohttp.ClientError, TimeoutError, ValueError, KeyError, TypeError):
            pass  # Pairing by text may still tell.
        return None


async def _sender(repost: discord.Message, account_id: int | None) -> Person:
    member = await readers.member(repost.guild, account_id) if repost.guild and account_id else None
    return await author_of(repost, member)
