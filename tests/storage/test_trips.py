import asyncio
import sqlite3

import pytest

from bot.storage.database import open_database


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path) as db:
        yield db


async def add(db, *server_ids):
    async with db.short_transaction() as tx:
        for server_id in server_ids[:-1]:
            await tx.add("servers", id=server_id)
        return await tx.insert("servers", id=server_ids[-1])


async def stored(db):
    return [row[0] for row in await db.rows("SELECT id FROM servers ORDER BY id")]


async def test_writes_that_share_a_trip_each_stand_or_fall_alone(db):
    first, faulty, last = await asyncio.gather(add(db, 1, 2), add(db, 3, 1), add(db, 4), return_exceptions=True)

    assert (first, type(faulty), last) == (2, sqlite3.IntegrityError, 4)
    assert await stored(db) == [1, 2, 4]


async def test_they_wait_for_a_long_transaction_and_one_that_is_cancelled_meanwhile_writes_nothing(db):
    with pytest.raises(ZeroDivisionError):
        async with db.transaction() as tx:
            await tx.insert("servers", id=9)
            cancelled, kept = asyncio.create_task(add(db, 1)), asyncio.create_task(add(db, 2))
            assert await stored(db) == []
            cancelled.cancel()
            raise ZeroDivisionError

    assert await kept == 2
    assert await stored(db) == [2]


async def test_a_block_that_fails_writes_nothing(db):
    with pytest.raises(ZeroDivisionError):
        async with db.short_transaction() as tx:
            await tx.add("servers", id=1)
            raise ZeroDivisionError

    assert await stored(db) == []
