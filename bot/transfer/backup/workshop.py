"""Where a backup is put together or taken apart: inside the data folder, which is private and encrypted."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.domain.errors import SoireeError


class Busy(SoireeError):
    """A backup or a restore is under way."""


@contextmanager
def workshop(home: Path) -> Iterator[Path]:
    """An empty folder, for one job at a time. What a killed job left there is thrown away."""
    folder = home / ".backup-work"
    try:
        with FileLock(home / "backup.lock", blocking=False):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(mode=0o700)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except Timeout:
        raise Busy("Another backup or restore is under way. Wait for it to end.") from None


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
