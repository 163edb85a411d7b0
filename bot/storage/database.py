"""The SQLite file: one writer behind a lock, and a few readers beside it."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Protocol, cast

import aiosqlite
from filelock import FileLock, Timeout

from bot.domain.errors import SoireeError

from .migrate import migrate

Values = Sequence[Any] | Mapping[str, Any]
READERS = 3


class InUse(SoireeError):
    """Another process holds the data folder."""


class Reader(Protocol):
    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]: ...


class Transaction:
    """Reads through it see its own writes."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        return cast(list[sqlite3.Row], await self._connection.execute_fetchall(sql, values))

    async def run(self, sql: str, values: Values = ()) -> None:
        await self.rows(sql, values)

    async def many(self, sql: str, values: Iterable[Values]) -> None:
        await self._connection.executemany(sql, values)

    async def insert(self, table: str, **values: Any) -> int:
        """Add a row and give its id. The table and the column names come from code, never from people."""
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))}) RETURNING rowid"
        return int((await self.rows(sql, tuple(values.values())))[0][0])

    async def update(self, table: str, row_id: int, **values: Any) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        await self.run(f"UPDATE {table} SET {columns} WHERE rowid = ?", (*values.values(), row_id))


class Database:
    def __init__(self, writer: aiosqlite.Connection, readers: list[aiosqlite.Connection]) -> None:
        self._writer = writer
        self._writing = asyncio.Lock()
        self._reads_under_way = dict.fromkeys(readers, 0)

    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        reader = min(self._reads_under_way, key=self._reads_under_way.__getitem__)
        self._reads_under_way[reader] += 1
        try:
            return cast(list[sqlite3.Row], await reader.execute_fetchall(sql, values))
        finally:
            self._reads_under_way[reader] -= 1

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Commit all of the block or none of it. Never make a network call inside."""
        async with self._writing:
            try:
                yield Transaction(self._writer)
                await self._writer.commit()
            except BaseException:
                # The connection's thread works in order, so this holds even if the task is cancelled again.
                await self._writer.rollback()
                raise


@asynccontextmanager
async def open_database(home: Path) -> AsyncIterator[Database]:
    """Take the data folder for this process alone, and bring its database up to date."""
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(FileLock(home / "soiree.lock", blocking=False))
        except Timeout:
            raise InUse(
                f"Another Soirée is running on {home}. Stop it first, or give this one its own SOIREE_HOME."
            ) from None

        async def connect(pragmas: str) -> aiosqlite.Connection:
            connection = await stack.enter_async_context(
                aiosqlite.connect(home / "soiree.db", isolation_level="IMMEDIATE", cached_statements=256)
            )
            connection.row_factory = sqlite3.Row
            await connection.executescript(pragmas)
            return connection

        try:
            writer = await connect("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")
            await migrate(writer)
        except sqlite3.DatabaseError as error:
            raise SoireeError(
                f"{home / 'soiree.db'} cannot be opened ({error}). Check the disk and the folder's owner, "
                "or put back a copy of the file."
            ) from None
        yield Database(writer, [await connect("PRAGMA query_only = ON;") for _ in range(READERS)])
