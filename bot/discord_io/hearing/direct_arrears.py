"""Whose DMs may have gone unheard, and reading up on them before any newer one is taken."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import discord
from cachetools import LRUCache

from bot.scenes.delivery import Obstacle, Undeliverable
from bot.scenes.house import House
from bot.storage import missives

from ..channels import obstacles
from .arrears import RETRY_AFTER
from .catching_up import COMPARED
from .incoming import is_from_player

log = logging.getLogger(__name__)

CAUGHT_UP_WITHIN = timedelta(days=14)

Hearer = Callable[[discord.Message], Awaitable[None]]


class DirectArrears:
    def __init__(
        self,
        client: discord.Client,
        house: House,
        take: Hearer,
        edited: Hearer,
        changed: Callable[[int, None], Awaitable[None]],
    ) -> None:
        self._client, self._house = client, house
        self._take, self._edited, self._changed = take, edited, changed
        self._behind: dict[int, int] = {}
        """By account: the message after which some may be unheard."""
        self._all_suspect, self._listing = True, asyncio.Lock()
        self._taken = LRUCache[int, bool](1024)
        """Some that are turned away leave no record, and would get a second receipt."""

    def in_order(self, channel_id: int) -> asyncio.Lock:
        return self._house.workers.lock(("direct", channel_id))

    def suspect_all(self) -> None:
        self._all_suspect = True

    def look_into_all(self) -> None:
        async def each_in_turn() -> None:
            await self._list()
            for account_id in list(self._behind):
                await self._come_back(account_id)

        self._house.workers.wake("direct arrears", each_in_turn)

    async def hear(self, message: discord.Message) -> None:
        account_id = message.author.id
        async with self.in_order(message.channel.id):
            await self._list()
            try:
                await self._catch_up(account_id, message.channel)
                await self._take_once(message)
            except Undeliverable as trouble:
                self._behind.setdefault(account_id, message.id - 1)
                self._put_off(account_id, trouble)

    async def _list(self) -> None:
        async with self._listing:
            if self._all_suspect:
                self._all_suspect = False
                since = (self._house.clock() - CAUGHT_UP_WITHIN).timestamp()
                for account_id, last_id, began in await missives.correspondents(self._house.db, since):
                    after = max(last_id or 0, discord.utils.time_snowflake(datetime.fromtimestamp(began, UTC)))
                    self._behind.setdefault(account_id, after)

    async def _come_back(self, account_id: int) -> None:
        try:
            with obstacles():
                channel = await self._client.create_dm(discord.Object(account_id))
            async with self.in_order(channel.id):
                await self._catch_up(account_id, channel)
        except Undeliverable as trouble:
            self._put_off(account_id, trouble)

    def _put_off(self, account_id: int, trouble: Undeliverable) -> None:
        log.warning("A player's DMs cannot be caught up: %s", trouble)
        if trouble.obstacle == Obstacle.PASSING:
            self._house.workers.wake_in(RETRY_AFTER, ("direct", account_id), partial(self._come_back, account_id))

    async def _catch_up(self, account_id: int, channel: discord.abc.Messageable) -> None:
        # Struck off first, so that a connection which is lost meanwhile puts it back.
        if (after := self._behind.pop(account_id, None)) is None:
            return
        try:
            await self._read(account_id, channel, after)
        except BaseException:
            self._behind[account_id] = after
            raise

    async def _read(self, account_id: int, channel: discord.abc.Messageable, after: int) -> None:
        lately = discord.utils.time_snowflake(self._house.clock() - CAUGHT_UP_WITHIN)
        known = await missives.written_since(self._house.db, account_id, lately, COMPARED)
        start = discord.Object(min(after, known[0] - 1) if known else after)
        with obstacles():
            history = [message async for message in channel.history(after=start, limit=None)]
        # An empty answer is not trusted to erase anything.
        for message_id in set(known) - {message.id for message in history} if history else ():
            await self._changed(message_id, None)
        for message in filter(is_from_player, history):
            if message.id in known:
                await self._edited(message)
            elif message.id > after:
                await self._take_once(message)

    async def _take_once(self, message: discord.Message) -> None:
        if message.id not in self._taken and not await missives.is_noted(self._house.db, message.id):
            await self._take(message)
            self._taken[message.id] = True
