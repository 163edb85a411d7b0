"""What any long-running command does with its process: the log, and stopping cleanly."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from types import TracebackType

import discord

from bot.scenes.cancelling import cancel_all

from .logs import Discreet, JsonLines

log = logging.getLogger(__name__)

GRACE = 25
"""Seconds for tidying up: within what the unit and the compose file allow."""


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


def _give_up(loop: asyncio.AbstractEventLoop) -> None:
    """Nothing is lost by it, as nothing is by a kill."""
    log.error("Tidying up took too long. Waiting were:\n%s", "\n".join(map(_trail, asyncio.all_tasks(loop))))
    os._exit(1)


def _trail(task: asyncio.Task[object]) -> str:
    step: object = task.get_coro()
    places = []
    while frame := getattr(step, "cr_frame", None):
        places.append(f"{frame.f_code.co_qualname}:{frame.f_lineno}")
        step = getattr(step, "cr_await", None)
    return " > ".join(places)


async def _stoppable(work: Awaitable[None]) -> None:
    task = asyncio.current_task()

    def stop() -> None:
        # A second signal would cut the tidying short. `uv run` passes on one that the whole group has had.
        if task and not task.cancelling():
            task.cancel()
            deadline = threading.Timer(GRACE, _give_up, [task.get_loop()])
            deadline.daemon = True
            deadline.start()

    with suppress(NotImplementedError, AttributeError):  # Windows has no such signals.
        for each in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(each) is not signal.SIG_IGN:  # As under nohup.
                asyncio.get_running_loop().add_signal_handler(each, stop)
    try:
        await work
    finally:
        await cancel_all(asyncio.all_tasks() - {task})


async def unfailingly_stoppable(work: Coroutine[object, object, None]) -> None:
    """For a library's coroutine that might swallow the signal's cancellation, and run on."""
    task = asyncio.create_task(work)
    try:
        await asyncio.shield(task)
    finally:
        await cancel_all([task])
