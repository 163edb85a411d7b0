"""One life of the bot. Importing this does all of start-up that needs no data folder, so that a fork is cheap."""

import asyncio
import gc
import os
import pkgutil
import runpy
import selectors
import sys
import time
from importlib import import_module
from pathlib import Path

import aiohttp

import bot.cli.first_run
import bot.cli.wiring  # noqa: F401
import cogs
from bot.cli.main import app
from bot.llm.profiles import Profile, Profiles
from bot.llm.provider import LiteLLM

from ..model_server import VOICE
from ..process import HERE
from . import HASTE, PATIENCE


class _HastySelector(selectors.DefaultSelector):
    def select(self, timeout=None):
        return super().select(timeout and timeout / HASTE)


class _HastyLoop(asyncio.SelectorEventLoop):
    """Every sleep, retry and timeout is so many times shorter. The date and the time of day stay true."""

    def __init__(self):
        super().__init__(_HastySelector())

    def time(self):
        return time.monotonic() * HASTE


def live(folder, settings):
    """`soiree run`, against the stand-ins."""
    os.chdir(folder)
    with Path("life.log").open("wb") as log, Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    for name in [name for name in os.environ if name.startswith(("SOIREE_", "OPENAI_"))]:
        del os.environ[name]
    os.environ.update(settings)
    runpy.run_path(str(HERE / "site" / "sitecustomize.py"))
    asyncio.events.new_event_loop = _HastyLoop
    aiohttp.client.DEFAULT_TIMEOUT = aiohttp.ClientTimeout(total=PATIENCE * HASTE)
    try:
        app(["run"])
    except Exception:
        sys.excepthook(*sys.exc_info())  # As Python would, had multiprocessing not come between.
        sys.exit(1)


async def _warm_up():
    provider = LiteLLM()
    await provider.warm_up(Profiles([Profile(name="default", model=VOICE)]))
    await provider.aclose()
    import_module("openai.resources")


for _module in pkgutil.iter_modules(cogs.__path__):
    import_module(f"cogs.{_module.name}")
asyncio.run(_warm_up())
gc.freeze()
