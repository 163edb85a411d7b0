"""The verbs of the `soiree` command, each run once as a process of its own."""

import asyncio
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from typer.main import get_command

from bot.cli.main import app

from .process import ENVIRONMENT, HERE, SOIREE


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


class Verbs:
    def __init__(self, stage):
        self._stage = stage
        self.timed, self.surprises = {}, {}
        self._used = {"run"}

    @property
    def left_out(self):
        return sorted(f"soiree {verb}" for verb in get_command(app).commands.keys() - self._used)

    async def back_up(self):
        await self._use("backup house.zip", "Saved")

    async def go(self, season_id):
        """After `back_up`. The bot runs beside all that allow it, and is then stopped."""
        use = self._use
        await use("--help", "Usage")
        await use("demo --no-browser", "is ready", until="is ready")
        await use("eval --beside-bot", "Estimated cost")
        await use("doctor --no-calls", "Database", reaches_discord=True)
        await use("transcript", self._stage.guild.id)
        await use("transcript 1 --output story.html", "story.html")
        await use(
            f"export --salon {season_id} --output season.qtap", "season.qtap", label="a scene of up to 10,000 lines"
        )
        await self._stage.bot.stop()
        await use("import season.qtap --conflict duplicate", "scene", label="a scene of up to 10,000 lines")
        await use("restore house.zip --yes", "Restored")

    async def _use(self, words, expected, *, label=None, until=None, reaches_discord=False):
        self._used.add(words.split()[0])
        path = f"{HERE / 'site'}:{HERE.parent}" if reaches_discord else str(HERE.parent)
        run, said = await asyncio.to_thread(self._run, words.split(), path, until)
        if expected in said:
            self.timed[f"`soiree {words}`" if label is None else f"`soiree {words.split()[0]}`, {label}"] = run
        else:
            self.surprises[f"`soiree {words}`"] = f"should say {expected!r}, but said {said[-400:]}"

    def _run(self, words, path, until):
        environment = ENVIRONMENT | self._stage.settings | {"PYTHONPATH": path, "PYTHONUNBUFFERED": "1"}
        log, peak, began = self._stage.home.parent / "verb.log", 0, time.perf_counter()
        with log.open("wb") as file:
            streams = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            process = subprocess.Popen([SOIREE, *words], env=environment, cwd=log.parent, **streams)
        seconds = None
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            # The peak that `wait4` gives is at least this process's own.
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = int((status.partition("VmHWM:")[2].split() or [peak])[0])
            if until and not seconds and until in log.read_text():
                seconds = time.perf_counter() - began
                os.kill(process.pid, signal.SIGTERM)
            time.sleep(0.01)
        process.returncode, usage = ended[1:]
        seconds = seconds or time.perf_counter() - began
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak / 1024), log.read_text()
