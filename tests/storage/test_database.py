"""Opening the data folder, and transactions."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.domain.errors import SoireeError
from bot.storage import migrate, servers
from bot.storage.database import open_database


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path) as db:
        yield db


async def server_ids(db):
    return [row[0] for row in await db.rows("SELECT id FROM servers ORDER BY id")]


async def add_server(db, server_id):
    async with db.transaction() as tx:
        await servers.change(tx, server_id, gm_role_id=5)


async def version(db):
    return (await db.rows("PRAGMA user_version"))[0][0]


async def test_an_empty_folder_gets_every_migration(db):
    assert await version(db) == len(migrate.MIGRATIONS)


async def test_an_older_database_is_brought_up_to_date_with_its_rows(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "MIGRATIONS", migrate.MIGRATIONS[:1])
        async with open_database(tmp_path) as db:
            await add_server(db, 1)

    async with open_database(tmp_path) as db:
        assert (await version(db), await server_ids(db)) == (len(migrate.MIGRATIONS), [1])


async def test_a_migration_that_fails_leaves_nothing_of_itself(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SoireeError):
        patch.setattr(migrate, "MIGRATIONS", [*migrate.MIGRATIONS, "INSERT INTO servers (id) VALUES (1); NONSENSE"])
        async with open_database(tmp_path):
            pass

    async with open_database(tmp_path) as db:
        assert await server_ids(db) == []


async def test_a_newer_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "soiree.db")) as connection:
        connection.execute("PRAGMA user_version = 999")

    with pytest.raises(SoireeError, match="newer Soirée"):
        async with open_database(tmp_path):
            pass


async def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "soiree.db").write_text("Dear diary, " * 100)

    with pytest.raises(SoireeError, match=r"soiree\.db cannot be opened"):
        async with open_database(tmp_path):
            pass


async def test_a_folder_serves_one_process_at_a_time(db, tmp_path):
    with pytest.raises(SoireeError, match="Another Soirée is running"):
        async with open_database(tmp_path):
            pass


@pytest.mark.parametrize("cancellations", [1, 2, 3])
async def test_a_cancelled_transaction_is_never_seen_nor_committed_by_the_next(db, cancellations):
    written = asyncio.Event()

    async def write_and_linger():
        async with db.transaction() as tx:
            await servers.change(tx, 1, gm_role_id=5)
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(write_and_linger())
    await written.wait()
    following = asyncio.create_task(add_server(db, 2))
    assert await server_ids(db) == []

    for _ in range(cancellations):
        task.cancel()
        await asyncio.sleep(0)
    await following

    assert await server_ids(db) == [2]


async def test_a_transaction_that_fails_is_rolled_back(db):
    with pytest.raises(sqlite3.IntegrityError):
        async with db.transaction() as tx:
            await servers.change(tx, 1, gm_role_id=5)
            await tx.run("INSERT INTO campaign_gms VALUES (1, 404, 1)")

    assert await server_ids(db) == []


async def test_nothing_is_written_outside_a_transaction(db):
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        await db.rows("INSERT INTO servers (id) VALUES (1)")
