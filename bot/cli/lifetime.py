"""What any long-running command does with its process: the log, and stopping cleanly."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable
from contextlib import suppress
from types import TracebackType

import discord

from .logs import Discreet, JsonLines

log = logging.getLogger(__name__)


def start_log(level: str, *, as_json: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if as_json else Discreet())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.captureWarnings(True)
    sys.excepthook = _log_crash
    # Only our own: at DEBUG, the libraries log every message that they see.
    logging.getLogger("bot").setLevel(level)
    logging.getLogger("stamina").setLevel(logging.ERROR)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def _log_crash(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    log.critical("Soirée has crashed.", exc_info=(kind, error, frames))


def run_until_stopped(work: Awaitable[None]) -> None:
    """Ctrl+C, SIGTERM and a closed terminal all cancel the work, so that it can tidy up."""
    try:
        asyncio.run(_stoppable(work))
    except (KeyboardInterrupt, asyncio.CancelledError):
        log.info("Stopped.")


async def _stoppable(work: Awaitable[None]) -> None:
    task = asyncio.current_task()

    def stop() -> None:
        # A second signal would cut the tidying short. `uv run` passes on one that the whole group has had.
        if task and not task.cancelling():
            task.cancel()

    with suppress(NotImplementedError, AttributeError):  # Windows has no such signals.
        for each in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(each) is not signal.SIG_IGN:  # As under nohup.
                asyncio.get_running_loop().add_signal_handler(each, stop)
    await work
