"""Soirée's database without its threads. Filling it takes 300,000 statements, and each would wait for one to wake."""

import sqlite3
from contextlib import closing, contextmanager

from bot.storage.database import Database


class _Connection:
    """As much of aiosqlite's as `Database` uses."""

    def __init__(self, connection):
        self._connection = connection

    async def execute_fetchall(self, sql, values):
        return self._connection.execute(sql, values).fetchall()

    async def executemany(self, sql, values):
        self._connection.executemany(sql, values)

    async def commit(self):
        self._connection.commit()

    async def rollback(self):
        self._connection.rollback()


@contextmanager
def inline_database(path):
    """For one task at a time, on a file that the bot has already made."""
    with closing(sqlite3.connect(path)) as connection:
        connection.row_factory = sqlite3.Row
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;")
        yield Database(inline := _Connection(connection), [inline])
