"""A bot as a process of its own. Its CPU time and memory are read from /proc, so this needs Linux."""

import asyncio
import os
import sys
import time
from pathlib import Path

from . import CACHE

HERE = Path(__file__).resolve().parent
SOIREE = str(Path(sys.executable).parent / "soiree")
PATIENCE = 180
IDLE = 0.06
# The operator's own settings have no part in a benchmark, and without bytecode a start would time the compiler.
ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if not key.startswith(("SOIREE_", "OPENAI_"))},
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode"),
}


class Process:
    def __init__(self, command, folder, settings):
        self._command, self._folder, self._log = command, folder, folder / "bot.log"
        self._environment = ENVIRONMENT | settings | {"PYTHONPATH": f"{HERE / 'site'}:{HERE.parent}"}
        self._running, self.started_at = None, 0

    async def start(self):
        self.started_at = time.perf_counter()
        with self._log.open("wb") as log:
            streams = {"stdin": asyncio.subprocess.DEVNULL, "stdout": log, "stderr": log}
            self._running = await asyncio.create_subprocess_exec(
                *self._command, env=self._environment, cwd=self._folder, **streams
            )

    async def stop(self):
        if self._running and self._running.returncode is None:
            self._running.terminate()
            await self._running.wait()

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def check(self, holds, otherwise):
        if not holds:
            raise RuntimeError(f"{otherwise}. The end of the bot's log:\n{self.log[-3000:]}")

    async def until(self, holds, what):
        """The stand-ins note when things arrive, so this can look seldom and leave the cores to the bot."""
        deadline = time.perf_counter() + PATIENCE
        while not holds():
            self.check(self._running.returncode is None and time.perf_counter() < deadline, f"Gave up on {what}")
            await asyncio.sleep(0.02)

    async def rest(self):
        """Until its background work is done, as it would be by the time a person had typed again."""
        seen = None
        while seen != (seen := self.cpu_seconds) or self._wants_a_core():  # noqa: ASYNC110 (no event tells of it)
            await asyncio.sleep(IDLE)

    def _wants_a_core(self):
        try:
            return any(_fields(stat)[0] in "RD" for stat in self._proc.glob("task/*/stat"))
        except (FileNotFoundError, ProcessLookupError):  # A thread has just ended.
            return True

    @property
    def cpu_seconds(self):
        user, system = _fields(self._proc / "stat")[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    @property
    def exact_cpu_seconds(self):
        return time.clock_gettime(~self._running.pid << 3 | 2)  # As clock_getcpuclockid numbers it.

    @property
    def megabytes(self):
        """Resident now, and at the peak."""
        status = (self._proc / "status").read_text()
        return [int(status.partition(key)[2].split()[0]) / 1024 for key in ("VmRSS:", "VmHWM:")]

    @property
    def _proc(self):
        return Path("/proc", str(self._running.pid))


def _fields(stat):
    return stat.read_text().rpartition(")")[2].split()
