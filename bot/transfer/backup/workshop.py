"""Where a backup is put together or taken apart: inside the data folder, which is private and encrypted."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.domain.errors import SoireeError

_FOLDER = ".backup-work"


class Busy(SoireeError):
    """A backup or a restore is under way."""


@contextmanager
def alone(home: Path) -> Iterator[None]:
    """One job at a time, and what a killed one left is thrown away. It takes no room, so it works on a full disk."""
    try:
        with FileLock(home / "backup.lock", blocking=False):
            shutil.rmtree(home / _FOLDER, ignore_errors=True)
            yield
    except Timeout:
        raise Busy("Another backup or restore is under way. Wait for it to end.") from None


@contextmanager
def workshop(home: Path) -> Iterator[Path]:
    """An empty folder."""
    with alone(home):
        (folder := home / _FOLDER).mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def disk_faults(outcome: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        where = f" ({name})" if (name := getattr(error, "filename", None)) else ""
        raise SoireeError(
            f"{outcome}: {cause}{where}. Check that the disk has room and that Soirée's user may use it, and try again."
        ) from None
