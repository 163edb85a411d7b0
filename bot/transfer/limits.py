"""How much one file may bring, and what a disk that is too full for it is told."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.characters.limits import OverLimit
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.lore import Form
from bot.scenes.lore import library

MAX_FILE = 500 << 20
MAX_RECORD = 150 << 20
"""One line of a file, which is held in memory whole."""
MAX_CHARACTERS = 2000
MAX_SCENES = 5000
MAX_AUDIENCES = 100_000
ROOM_PER_BYTE = 4
"""For the workshop, the rows with their indexes, and the write-ahead log."""


class DiskFull(SoireeError):
    def __init__(self) -> None:
        super().__init__("The disk is too full, and nothing was changed. The operator must free some space first.")


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise OverLimit(f"{most:,} {things}")


def check_lore(form: Form, name: str, content: bytes) -> None:
    """Only against the limits. Lore that is merely broken does no harm, and `/lore list` says what is wrong."""
    try:
        library.read(form, name, content)
    except BrokenFile as fault:
        if isinstance(fault.__cause__, OverLimit):
            raise fault.__cause__ from None


def check_room(folder: Path, size: int) -> None:
    """Beforehand, since live Salons could save nothing on a disk that an import had filled."""
    if shutil.disk_usage(folder).free < ROOM_PER_BYTE * size:
        raise DiskFull


@contextmanager
def minding_the_disk() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _is_full(error) or _is_full(error.__cause__):
            raise DiskFull from error
        raise


def _is_full(error: BaseException | None) -> bool:
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
