"""Starts and ends the bot's lives, and reads the log of each."""

import asyncio
import multiprocessing
import re
import time
from importlib import import_module

from ..model_server import STAFF, VOICE
from . import HASTE, PATIENCE
from .audit import MARK

LIFE = f"{__package__}.life"
LONGEST_WAIT = 120
TOKEN, KEY = "stand.in.token", "stand-in-key"


class Failed(Exception):
    """The bot did not stand the soak."""


def _live(*arguments):
    import_module(LIFE).live(*arguments)


class Keeper:
    def __init__(self, folder, discord):
        self.home, self._folder, self._discord = folder / "home", folder, discord
        self.cap = 0
        self._forks, self._process = multiprocessing.get_context("forkserver"), None
        self._forks.set_forkserver_preload([LIFE])
        self.home.mkdir()
        tables = (f"[{name}]\ntimeout = {PATIENCE * HASTE}\n" for name in ("default", "utility"))
        (self.home / "profiles.toml").write_text("".join(tables))

    @property
    def alive(self):
        return bool(self._process and self._process.is_alive())

    def start(self):
        settings = {
            "BENCH_DISCORD": self._discord.address,
            "DISCORD_TOKEN": TOKEN,
            "OPENAI_API_BASE": f"http://{self._discord.address}/v1",
            "OPENAI_API_KEY": KEY,
            "SOIREE_HOME": str(self.home),
            "SOIREE_MODEL": VOICE,
            "SOIREE_UTILITY_MODEL": STAFF,
            "SOIREE_EMBEDDING_MODEL": "none",
            "SOIREE_DAILY_TOKENS": str(self.cap),
            "SOIREE_ROUNDS_PER_MINUTE": "0",
            "SOIREE_LOG_LEVEL": "DEBUG",
        }
        self._process = self._forks.Process(target=_live, args=(self._folder, settings), daemon=True)
        self._process.start()

    async def connect(self):
        """A bot that cannot log in stops, and is started again, as systemd would."""
        before = self._discord.sessions
        while self._discord.sessions == before:
            if not self.alive:
                self._read_log()
                self.start()
            await self.until(lambda: self._discord.sessions > before or not self.alive, "a connection")

    async def kill(self):
        self._process.kill()
        await self._ended()

    async def stop(self):
        self._process.terminate()
        await self._ended()
        if self._process.exitcode:
            raise Failed(f"SIGTERM ended the bot with {self._process.exitcode}")

    async def until(self, holds, what):
        deadline = time.monotonic() + LONGEST_WAIT
        while not holds():
            if time.monotonic() > deadline:
                raise Failed(f"Gave up on {what}")
            await asyncio.sleep(0.01)

    async def _ended(self):
        await self.until(lambda: not self.alive, "the end of the process")
        self._discord.drop(resumable=False)
        self._read_log()

    def _read_log(self):
        path = self._folder / "life.log"
        if not path.exists():
            return
        log = path.read_text(errors="replace")
        path.unlink()
        with (self._folder / "lives.log").open("a") as whole:
            whole.write(f"--- A life that ended with {self._process.exitcode}\n{log}")
        if fault := re.search("ERROR bot|ERROR asyncio|CRITICAL|Traceback", log):
            record = re.split(r"\n(?=\d{4}-)", log[fault.start() :])[0].splitlines()
            raise Failed("\n".join(["The bot met a fault of its own:", record[0], *record[1:][-20:]]))
        if MARK.search(log) or TOKEN in log or KEY in log:
            raise Failed("The log holds a key, or some of the story")
