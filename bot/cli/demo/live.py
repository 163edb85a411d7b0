"""simcord in real time.

Made for tests, it stops the clock, takes over the bot's timers, and after each action waits until the bot is idle.
Here the bot runs as it does on Discord: by the wall clock, with nobody waiting for its background work.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

import discord
import simcord
from simcord import _dpy_internals
from simcord._clock import Clock
from simcord.backend import Backend
from simcord.backend.models import Interaction

PATIENCE = 60
"""Seconds for the bot to acknowledge a command. Discord gives 3, but here the bot shares a machine with a browser."""


class _WallClock(Clock):
    def now(self) -> datetime:
        return datetime.now(UTC)


class LiveEnv(simcord.Env):
    def __init__(self, bot: discord.Client) -> None:
        super().__init__(bot)
        self.backend = Backend(clock=_WallClock())
        self._latest: Interaction | None = None
        self._register_dispatch_observer(self._note)

    def _note(self, interaction: Interaction) -> None:
        interaction.initial_response_deadline = self.backend.iso_after(PATIENCE)
        self._latest = interaction

    @contextmanager
    def _bot_scope(self) -> Iterator[None]:
        """Routes webhooks to the simulation, but does not mark the work as the bot's, so its timers stay real."""
        previous = _dpy_internals.set_webhook_adapter(self._webhook_adapter)
        try:
            yield
        finally:
            _dpy_internals.reset_webhook_adapter(previous)

    async def _settle_internal(self, *, dispatch: str | None = None, **_: Any) -> None:
        """Waits only for what the page needs at once: an acknowledgement, which may be a form or suggestions."""
        if dispatch == "INTERACTION_CREATE" and (interaction := self._latest):
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    while not interaction.responded:  # noqa: ASYNC110 (simcord has no event for it)
                        await asyncio.sleep(0.01)

    def _record_error(self, error: BaseException) -> None:
        """The bot answers and logs its own errors. The page would show even a polite refusal as a crash."""
