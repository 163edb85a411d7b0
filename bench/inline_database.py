"""Soirée's database without its threads. Filling it takes 300,000 statements, and each would wait for one to wake."""

import sqlite3
from contextlib import closing, contextmanager

from bot.storage.database import Database


class _Connection:
    """As much of aiosqlite's as `Database` uses."""

    def __init__(self, connection):
        self._connection = connection

    async def work(self, job):
        return job(self._connection)

    @property
    def in_transaction(self):
        return self._connection.in_transaction


@contextmanager
def inline_database(path):
    """For one task at a time, on a file that the bot has already made."""
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;")
        yield Database(inline := _Connection(connection), [inline])
