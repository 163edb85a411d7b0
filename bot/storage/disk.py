"""Where writes go, and that they outlast a power cut."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path


def flush(path: Path) -> None:
    """A file's content, or a folder's list of names. Never a database that is open: closing it would drop its locks."""
    if os.name != "posix" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def keep_scratch_in(home: Path) -> None:
    """SQLite's scratch files hold the story too, and only the data folder is asked to be encrypted.

    This holds for the whole process. SQLITE_TMPDIR would come too late: it is read when sqlite3 is imported."""
    quoted = str(home.absolute()).replace("'", "''")
    # It is refused for a folder that cannot be written.
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
