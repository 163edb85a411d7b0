"""The SQLite file: one writer behind a lock, and a few readers beside it."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import aiosqlite
from filelock import FileLock, Timeout

from bot.domain.errors import SoireeError

from . import swap
from .disk import keep_scratch_in
from .migrate import MIGRATIONS, migrate
from .trips import Job, SharedTrips

Values = Sequence[Any] | Mapping[str, Any]
T = TypeVar("T")
READERS = 3


class InUse(SoireeError):
    """Another process holds the data folder."""


class Reader(Protocol):
    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]: ...


class Connection(aiosqlite.Connection):
    """Waking its thread costs more than most statements do, so it takes several at a time."""

    async def work(self, job: Callable[[sqlite3.Connection], T]) -> T:
        return cast(T, await self._execute(job, self._conn))  # type: ignore[no-untyped-call]


class Transaction:
    """Reads through it see its own writes. A write whose result nobody needs goes with the next that somebody does."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._queued: list[tuple[str, Sequence[Values]]] = []

    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        return await self._connection.work(self._job(sql, values))

    async def run(self, sql: str, values: Values = ()) -> None:
        self._queued.append((sql, [values]))

    async def many(self, sql: str, values: Iterable[Values]) -> None:
        self._queued.append((sql, list(values)))

    async def add(self, table: str, **values: Any) -> None:
        """The table and the column names come from code, never from people."""
        await self.run(*_insertion(table, values))

    async def insert(self, table: str, **values: Any) -> int:
        """Add a row and give its id."""
        sql, row = _insertion(table, values)
        return int((await self.rows(f"{sql} RETURNING rowid", row))[0][0])

    async def update(self, table: str, row_id: int, **values: Any) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        await self.run(f"UPDATE {table} SET {columns} WHERE rowid = ?", (*values.values(), row_id))

    async def commit(self) -> None:
        if self._queued or self._connection.in_transaction:
            job = self._job()

            def finish(connection: sqlite3.Connection) -> None:
                job(connection)
                connection.commit()

            await self._connection.work(finish)

    def _job(self, sql: str = "", values: Values = ()) -> Job:
        queued, self._queued = self._queued, []

        def job(connection: sqlite3.Connection) -> list[sqlite3.Row]:
            for statement, rows in queued:
                connection.executemany(statement, rows)
            return connection.execute(sql, values).fetchall() if sql else []

        return job


class _Short(Transaction):
    def __init__(self, connection: Connection, trips: SharedTrips) -> None:
        super().__init__(connection)
        self._trips, self._is_sent = trips, False

    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        assert not self._is_sent, "a short transaction ends with its first result"
        self._is_sent = True
        return await self._trips.commit(self._job(sql, values))

    async def commit(self) -> None:
        if self._queued:
            await self.rows("")


def _insertion(table: str, values: Mapping[str, Any]) -> tuple[str, Values]:
    return f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})", tuple(values.values())


class Database:
    def __init__(self, writer: Connection, readers: list[Connection]) -> None:
        self._writer = writer
        self._writing = asyncio.Lock()
        self._trips = SharedTrips(self._writing, writer.work)
        self._reads_under_way = dict.fromkeys(readers, 0)

    async def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        reader = min(self._reads_under_way, key=self._reads_under_way.__getitem__)
        self._reads_under_way[reader] += 1
        try:
            return await reader.work(lambda connection: connection.execute(sql, values).fetchall())
        finally:
            self._reads_under_way[reader] -= 1

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Commit all of the block or none of it. Never make a network call inside."""
        async with self._writing:
            try:
                yield (tx := Transaction(self._writer))
                await tx.commit()
            except BaseException:
                # The connection's thread works in order, so this holds even if the task is cancelled again.
                await self._writer.work(sqlite3.Connection.rollback)
                raise

    @asynccontextmanager
    async def short_transaction(self) -> AsyncIterator[Transaction]:
        """For a block that only writes, and needs no result but its last statement's. It takes no lock of its own."""
        yield (tx := _Short(self._writer, self._trips))
        await tx.commit()

    async def maintain(self, job: Callable[[sqlite3.Connection], T]) -> T:
        """For what cannot be done inside a transaction. No write goes on meanwhile."""
        async with self._writing:
            return await self._writer.work(job)


@contextmanager
def holding(home: Path) -> Iterator[None]:
    """Take the data folder for this process alone."""
    try:
        held = FileLock(home / "soiree.lock", blocking=False).acquire()
    except Timeout:
        raise InUse(
            f"Another Soirée is running on {home}. Stop it first, or give this one its own SOIREE_HOME."
        ) from None
    with held:
        swap.finish(home)
        yield


@asynccontextmanager
async def open_database(home: Path, back_up: Callable[[], None] | None = None) -> AsyncIterator[Database]:
    """Take the data folder, and bring its database up to date. If that changes it, `back_up` is called first."""
    async with AsyncExitStack() as stack:
        stack.enter_context(holding(home))
        keep_scratch_in(home)
        connect = partial(_connect, stack, home)
        try:
            writer = await connect(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
                "PRAGMA secure_delete = ON;"
            )
            await migrate(writer, back_up)
        except sqlite3.DatabaseError as error:
            raise _unreadable(home, error) from None
        yield Database(writer, [await connect("PRAGMA query_only = ON;") for _ in range(READERS)])


@asynccontextmanager
async def read_database(home: Path) -> AsyncIterator[Database]:
    """For a command that may run beside the bot. It sees the house as it stood when it began, and cannot write."""
    swap.need_house(home)
    keep_scratch_in(home)
    async with AsyncExitStack() as stack:
        try:
            reader = await _connect(stack, home, "PRAGMA query_only = ON; BEGIN;")
            [(version,)] = await reader.execute_fetchall("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise _unreadable(home, error) from None
        if version != len(MIGRATIONS):
            advice = "Upgrade Soirée to open it" if version > len(MIGRATIONS) else "Start the bot once to upgrade it"
            raise SoireeError(f"This data folder was written by another version of Soirée. {advice}.")
        yield Database(reader, [reader])


async def _connect(stack: AsyncExitStack, home: Path, pragmas: str) -> Connection:
    opener = partial(sqlite3.connect, home / "soiree.db", isolation_level="IMMEDIATE", cached_statements=256)
    await stack.enter_async_context(connection := Connection(opener, iter_chunk_size=64))
    connection.row_factory = sqlite3.Row
    await connection.executescript(pragmas)
    return connection


def _unreadable(home: Path, error: sqlite3.DatabaseError) -> SoireeError:
    return SoireeError(
        f"{home / 'soiree.db'} cannot be opened ({error}). Check the disk and the folder's owner, "
        "or put back a backup with `soiree restore`."
    )
