"""Erased words stay nowhere for longer than players are told."""

import asyncio
import os
import sqlite3
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest

from bot.domain.state import StateChange, Tier
from bot.scenes import housekeeping
from bot.scenes.players import privacy
from bot.storage import state
from bot.transfer.backup import shelf
from bot.transfer.backup.keeper import Keeper
from tests.support.backups import NOW, back_up, holds, restore
from tests.support.lantern import ask_for, studio_at
from tests.support.scene import GM, KIT, Scene, house_at
from tests.support.tools import switch, write
from tests.support.transfer import bring, character, single


async def test_a_restore_erases_documents_pictures_state_and_imported_lines_again(tmp_path):
    line = {"record": "line", "scene": "s", "kind": "player", "text": "zq-file", "speaker": "Gale"}
    records = [{"record": "scene", "key": "s", "seats": []}, line | {"account": str(GM.account_id)}]
    file = single({"characters": [character("Isolde")], "projects": [{"soiree": {}, "soireeRecords": records}]})
    marks = ("zq-line", "zq-document", "zq-picture", "zq-state", "zq-file")
    async with studio_at(tmp_path) as house:
        scene = await Scene.open(house, "Mira")
        await switch(scene, write_document=True)
        await scene.say(GM, "zq-line")
        await write(scene, "Mira", "zq-document")
        await ask_for(scene, "zq-picture")
        async with house.db.transaction() as tx:
            change = StateChange(tier=Tier.CAMPAIGN, path=("motto",), value="zq-state")
            await state.overrule(tx, await scene.salon(), change, house.clock(), GM.account_id)
        await bring(house, file)
        (tmp_path / "upload").unlink()
        backup = await back_up(house)
        assert all(holds(tmp_path, mark) for mark in marks)
        await privacy.erase(house, GM)

    done = await restore(tmp_path, backup)

    assert not [mark for mark in marks if holds(tmp_path, mark) or holds(done.replaced, mark)]


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="Only Linux shows a file that has no name.")
async def test_the_databases_scratch_copy_stays_in_the_data_folder(tmp_path):
    folders = set()

    def look():
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                if (file := descriptor.readlink()).name.startswith("etilqs"):
                    folders.add(file.parent)

    def rewrite(connection: sqlite3.Connection):
        connection.executescript("CREATE TABLE filler AS SELECT zeroblob(5e6)")
        connection.set_progress_handler(look, 100)
        connection.execute("VACUUM")

    (home := tmp_path / "it's home").mkdir()
    async with house_at(home) as house:
        await house.db.maintain(rewrite)

    assert folders == {home}


async def test_a_copy_of_a_data_folder_is_purged_again_whatever_its_files_dates(tmp_path):
    (home := tmp_path / "home").mkdir()
    (copy := tmp_path / "copy").mkdir()
    async with house_at(home) as house:
        await (await Scene.open(house, "Mira")).say(KIT, "zq-line")
        await restore(copy, await back_up(house))
        await housekeeping.take_roll(house, set())
        house.clock.now += timedelta(days=31)
        await housekeeping.each_night(house)
    os.utime(copy / "soiree.db", (house.clock().timestamp() + 60,) * 2)

    await restore(home, copy, house.clock())

    assert holds(copy, "zq-line") and not holds(home, "zq-line")


def test_backups_expire_in_the_folder_that_was_used_before(home, backup, tmp_path):
    asyncio.run(Keeper(home, tmp_path / "other disk", days=7).each_night(NOW + timedelta(days=7)))

    assert not backup.exists() and shelf.kept_in(tmp_path / "other disk")


def test_the_only_backup_is_replaced_when_its_time_is_up(home):
    keeper = Keeper(home, home / "backups", days=1)
    asyncio.run(keeper.each_night(NOW))
    for hours in (12, 23):
        asyncio.run(keeper.each_hour(NOW + timedelta(hours=hours)))

    assert [each.at - NOW for each in shelf.kept_in(keeper.folder)] == [timedelta(hours=23)]
