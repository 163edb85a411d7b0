"""Which Salons may have missed messages, and reading up on them before anything newer is heard."""

import asyncio
import logging
from functools import partial

import discord

from bot.domain.salon import Salon
from bot.scenes import conductor, running
from bot.scenes.delivery import Obstacle, Undeliverable
from bot.scenes.house import House
from bot.storage import salons

from ..patrons import Patrons
from ..posting.delivery import DiscordDelivery
from .catching_up import catch_up
from .proxies import Proxies

log = logging.getLogger(__name__)

RETRY_AFTER = 30
AT_ONCE = 4


class Arrears:
    def __init__(
        self, client: discord.Client, house: House, delivery: DiscordDelivery, patrons: Patrons, proxies: Proxies
    ) -> None:
        self._proxies = proxies
        self._client, self._house, self._delivery, self._patrons = client, house, delivery, patrons
        self._behind: dict[int, int | None] = dict.fromkeys(house.salon_ids.values())
        """The Salons that may have missed something, and after which message once that is known."""
        self._reading = asyncio.Semaphore(AT_ONCE)

    def in_order(self, channel_id: int) -> asyncio.Lock:
        """Each event has a task of its own, and a slow download must not let a later message overtake."""
        return self._house.workers.lock(("intake", channel_id))

    def suspect(self, *salon_ids: int) -> None:
        for salon_id in salon_ids:
            self._behind.setdefault(salon_id, None)

    def look_into(self, salon_id: int) -> None:
        """In the background, if the Salon is behind."""
        if salon_id in self._behind:
            self._house.workers.wake(("catch up", salon_id), partial(self._come_back, salon_id))

    async def settle(self, guild: discord.Guild, salon_id: int) -> bool:
        """Catch up if need be, while holding `in_order`. Gives whether the bot is to listen there now."""
        try:
            served = await self._patrons.serves(guild)
        except Undeliverable:
            self.retry(salon_id)
            return False
        if served and salon_id in self._behind:
            return await self._catch_up(await salons.get(self._house.db, salon_id))
        return served

    async def channel_gone(self, channel_id: int) -> None:
        # Discord says nothing of the threads that go with a channel.
        threads = {salon.place.channel_id for salon in await salons.under(self._house.db, channel_id)}
        await running.channel_gone(self._house, channel_id)
        for each in threads | {channel_id}:
            await self._delivery.gallery.taken_down(each)

    async def _come_back(self, salon_id: int) -> None:
        salon = await salons.get(self._house.db, salon_id)
        if guild := self._client.get_guild(salon.server.id):
            async with self._reading, self.in_order(salon.place.channel_id):
                if await self.settle(guild, salon_id):
                    conductor.wake(self._house, salon_id)

    async def _catch_up(self, salon: Salon) -> bool:
        """False in an outage. A line heard then would hide the gap before it from the next start."""
        house = self._house
        # Struck off first, so that a connection which is lost meanwhile puts it back.
        seen = self._behind.pop(salon.id)
        try:
            seen = seen or await salons.seen_through(house.db, salon.id)
            is_running = house.salon_ids.get(salon.place.channel_id) == salon.id
            if is_running and not await catch_up(self._client, house, self._delivery, self._proxies, salon, seen):
                self.retry(salon.id)
        except BaseException as trouble:
            self._behind[salon.id] = seen
            if not isinstance(trouble, Undeliverable):
                raise
            log.warning("Salon %s cannot catch up: %s", salon.id, trouble)
            if trouble.obstacle == Obstacle.GONE:
                await self.channel_gone(salon.place.channel_id)
            elif trouble.obstacle == Obstacle.PASSING:
                self.retry(salon.id)
                return False
        return True

    def retry(self, salon_id: int) -> None:
        self.suspect(salon_id)
        self._house.workers.wake_in(RETRY_AFTER, ("catch up", salon_id), partial(self._come_back, salon_id))
