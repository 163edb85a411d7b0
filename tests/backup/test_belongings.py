"""The operator's own files, which lie among the backups and in the vaults."""

import asyncio
import errno
import os
import shutil
from datetime import timedelta
from pathlib import Path

from bot.transfer.backup import shelf
from bot.transfer.backup.keeper import Keeper
from bot.transfer.backup.making import back_up
from tests.support.backups import NOW, restore_now
from tests.support.scene import Scene

LATER = NOW + timedelta(days=30)


def test_only_backups_are_rotated(home, backup):
    shutil.unpack_archive(backup, unzipped := backup.with_suffix(""))
    theirs = [backup.with_name(name) for name in ("soiree-notes.unfinished", "soiree-20279999-000000-daily.zip")]
    ours = backup.with_name(f"{backup.name}.unfinished")
    for path in (*theirs, ours):
        path.touch()

    asyncio.run(Keeper(home, backup.parent, days=7).each_night(LATER))

    assert all(path.exists() for path in (unzipped, *theirs)) and not (backup.exists() or ours.exists())


def test_the_last_backup_stays_in_a_folder_that_has_two_names(home, backup, tmp_path):
    (home / "soiree.db").unlink()
    (tmp_path / "link").symlink_to(backup.parent)

    asyncio.run(Keeper(home, tmp_path / "link", days=7).each_night(LATER))

    assert backup.exists()


def test_old_backups_make_room_on_a_full_disk(home, backup, monkeypatch):
    def mkdir(path, *_, **__):
        if not path.exists():
            raise OSError(errno.ENOSPC, "No space left on device")

    keeper = Keeper(home, backup.parent, days=7)
    newer = keeper.make("manual", NOW + timedelta(days=1)).path
    monkeypatch.setattr(Path, "mkdir", mkdir)

    asyncio.run(keeper.each_night(LATER))

    assert newer.exists() and not backup.exists()


def test_what_no_backup_takes_stays_in_the_vaults_through_a_restore_and_its_undoing(home, backup):
    theirs = [home / "vaults" / name for name in (".git/HEAD", "1/Mira/.env", "1/Pip/.git/HEAD")]
    for path in theirs:
        path.parent.mkdir(exist_ok=True)
        path.write_text("Mine.")

    done = restore_now(home, backup)
    assert [path.exists() for path in theirs] == [True, True, False]

    restore_now(home, done.replaced)
    assert all(path.read_text() == "Mine." for path in theirs)


def test_a_file_that_cannot_be_read_does_not_stop_every_backup(home, tmp_path, monkeypatch):
    (home / "vaults/lost+found").mkdir()
    (home / "vaults/1/Mira/shut.md").touch()
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name not in ("lost+found", "shut.md"))

    made = back_up(home, tmp_path / "backup.zip", NOW)

    assert made.left_out == ["'vaults/1/Mira/shut.md'", "'vaults/lost+found'"]


async def test_a_start_on_an_empty_data_folder_does_not_push_out_the_lost_houses_backups(house, tmp_path_factory):
    keeper = Keeper(house.home, tmp_path_factory.mktemp("other disk"), days=7)
    (lost := shelf.name_for(keeper.folder, NOW, "daily", sealed=False)).touch()

    await keeper.each_night(LATER)
    assert lost.exists()

    await Scene.open(house)
    await keeper.each_hour(LATER)
    assert not lost.exists()
