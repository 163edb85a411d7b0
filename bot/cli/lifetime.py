"""What any long-running command does with its process: the log, and stopping cleanly."""

import asyncio
import logging
import signal
from collections.abc import Awaitable
from contextlib import suppress

import discord


def start_log(level: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", level=logging.WARNING)
    # Only our own: at DEBUG, the libraries log every message that they see.
    logging.getLogger("bot").setLevel(level)
    logging.getLogger("stamina").setLevel(logging.ERROR)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def run_until_stopped(work: Awaitable[None]) -> None:
    """Ctrl+C, SIGTERM and a closed terminal all cancel the work, so that it can tidy up."""
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_stoppable(work))


async def _stoppable(work: Awaitable[None]) -> None:
    if task := asyncio.current_task():
        with suppress(NotImplementedError, AttributeError):  # Windows has no such signals.
            for stop in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(stop) is not signal.SIG_IGN:  # As under nohup.
                    asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    await work
