"""Copying the database while the bot writes to it, and checking such a copy."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .migrate import MIGRATIONS

STEPS_BETWEEN_REPORTS = 200_000
_TABLES = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def is_unplayed(path: Path) -> bool:
    """Whether it can be read, and has never had a Salon."""
    with suppress(sqlite3.DatabaseError), read_only(path) as connection:
        return not connection.execute("SELECT 1 FROM sqlite_sequence WHERE name = 'salons'").fetchall()
    return False


@contextmanager
def _watched(path: Path, tick: Callable[[], None]) -> Iterator[sqlite3.Connection]:
    """SQLite stops when `tick` raises, but drops the exception, so it is raised again here."""
    raised: list[BaseException] = []

    def handler() -> bool:
        try:
            tick()
        except BaseException as error:
            raised.append(error)
        return bool(raised)

    with read_only(path) as connection:
        connection.set_progress_handler(handler, STEPS_BETWEEN_REPORTS)
        try:
            yield connection
        finally:
            if raised:
                raise raised[0] from None


def take(source: Path, copy: Path, report: Callable[[int, int], None]) -> None:
    """One reader's view, so no writer waits. Unlike a copy of the pages, it has none of the gaps where deleted words
    linger. `report` gets the bytes done and expected, and stops the work by raising."""
    size = source.stat().st_size
    with _watched(source, lambda: report(copy.stat().st_size if copy.exists() else 0, size)) as connection:
        connection.execute("VACUUM INTO ?", (str(copy),))
    report(size, size)


def is_damage(report: str) -> bool:
    # SQLite 3.40 sees a NULL in each sound row of a WITHOUT ROWID table whose key does not come first.
    return report != "ok" and not report.startswith("NULL value in ")


def is_sound(path: Path, tick: Callable[[], None]) -> bool:
    """Whether it is whole, has all that its migrations made, and keeps each vault on its shelf."""
    with _watched(path, tick) as connection, closing(sqlite3.connect(":memory:")) as model:
        version = version_of(connection)
        if not 0 < version <= len(MIGRATIONS):
            return False
        if any(is_damage(report) for [report] in connection.execute(f"PRAGMA quick_check({1 << 30})")):
            return False
        model.executescript(";".join(MIGRATIONS[:version]))
        return set(model.execute(_TABLES)) <= set(connection.execute(_TABLES)) and all(
            isinstance(server_id, int) and isinstance(folder, str) and Path(folder).name == folder != ".."
            for server_id, folder in connection.execute("SELECT server_id, folder FROM characters")
        )
