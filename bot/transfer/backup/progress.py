"""How long work tells how far it is."""

from collections.abc import Callable
from typing import IO

Report = Callable[[str, int, int], None]
"""Gets the step, and the bytes done and expected. It stops the work by raising."""


def unwatched(step: str, done: int, total: int) -> None:
    pass


class Step:
    def __init__(self, report: Report, name: str, total: int) -> None:
        self._report, self._name, self._total, self._done = report, name, total, 0
        self.advance(0)

    def advance(self, count: int) -> None:
        self._done += count
        self._report(self._name, self._done, self._total)


class Watched:
    """A file whose reading is a step's progress."""

    def __init__(self, file: IO[bytes], step: Step) -> None:
        self._file, self._step = file, step

    def read(self, size: int = -1, /) -> bytes:
        data = self._file.read(size)
        self._step.advance(len(data))
        return data
