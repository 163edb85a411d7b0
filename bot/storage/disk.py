"""Writes that outlast a power cut."""

import os
from pathlib import Path


def flush(path: Path) -> None:
    """A file's content, or a folder's list of names. Never a database that is open: closing it would drop its locks."""
    if os.name != "posix" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
