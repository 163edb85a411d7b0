"""Bad files, full disks and kills: each leaves one whole house."""

import asyncio
import json
import multiprocessing
import os
import resource
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing, suppress
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest

from bot.domain.errors import SoireeError
from bot.storage import snapshots
from bot.storage.database import open_database
from bot.transfer.backup import archive, restoring, sealing
from bot.transfer.backup.archive import MANIFEST
from bot.transfer.backup.making import back_up
from tests.support.backups import NOW, files_of, holds, restore_now


def altered(backup, members=(), **manifest):
    """A copy with other members, and a manifest that agrees with them."""
    with zipfile.ZipFile(backup) as source:
        files = {name: source.read(name) for name in source.namelist()} | dict(members)
    known = json.loads(files.pop(MANIFEST)) | {"files": len(files), "size": sum(map(len, files.values()))}
    with zipfile.ZipFile(path := backup.parents[2] / "altered.zip", "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in (files | {MANIFEST: json.dumps(known | manifest)}).items():
            target.writestr(name, content)
    return path


def refused(home, path, why, **options):
    before = files_of(home)
    with pytest.raises(SoireeError, match=why):
        restore_now(home, path, **options)
    assert files_of(home) == before


def in_a_child(job):
    child = multiprocessing.get_context("fork").Process(target=job)
    child.start()
    child.join()
    return child.exitcode


def test_a_file_that_is_no_whole_backup_is_refused(home, backup, tmp_path):
    path, whole = tmp_path / "file", backup.read_bytes()
    refused(home, path, "no backup at")
    refused(home, tmp_path, "no backup at")
    for content, why in ((b"", "not a backup"), (b"Dear diary", "not a backup"), (whole[:-30], "cut short")):
        path.write_bytes(content)
        refused(home, path, why)
    with zipfile.ZipFile(path, "w") as other:
        other.writestr("card.json", "{}")
    refused(home, path, "not a backup")
    refused(home, altered(backup, files=1), "damaged")
    refused(home, altered(backup, {"soiree.db": b""}), "damaged")
    refused(home, altered(backup, {"soiree.db": b"Dear diary" * 999}), "damaged")
    refused(home, altered(backup, {"vaults/1/Mira": b"A file where a folder is."}), "taken twice")


def test_a_newer_backup_is_refused(home, backup, tmp_path):
    refused(home, altered(backup, format=2, made_at=None), "newer Soirée")
    refused(home, altered(backup, database=999), "newer Soirée")
    (tmp_path / "sealed").write_bytes(sealing.MARK + b"2 and so on")
    refused(home, tmp_path / "sealed", "newer Soirée")


def test_no_path_leads_out_of_the_house(home, backup, tmp_path):
    for name in ("../out", "vaults/../../../out", f"{tmp_path}/out", "vaults/..\\..\\out", ".env", "models/out"):
        refused(home, altered(backup, {name: b"Out."}), "outside a house")
    assert not list(tmp_path.rglob("out"))

    shutil.copy(home / "soiree.db", copy := tmp_path / "copy.db")
    with closing(sqlite3.connect(copy)) as connection, connection:
        connection.execute("UPDATE characters SET folder = '../..'")
    refused(home, altered(backup, {"soiree.db": copy.read_bytes()}), "damaged")


def test_a_bomb_is_refused_but_a_house_that_packs_as_well_is_restored(home, backup, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "ANY_PACKING_UP_TO", 1 << 20)
    refused(home, altered(backup, {"vaults/1/zeros": bytes(20 << 20)}), "100 times its size")

    (home / "vaults/1/zeros").write_bytes(bytes(20 << 20))
    restore_now(tmp_path / "new", back_up(home, tmp_path / "own.zip", NOW).path)
    assert (tmp_path / "new/vaults/1/zeros").stat().st_size == 20 << 20


def test_an_encrypted_backup_opens_only_whole_and_with_its_passphrase(home, tmp_path):
    sealed = back_up(home, tmp_path / "sealed", NOW, "thé").path
    assert not zipfile.is_zipfile(sealed) and b"Mira" not in sealed.read_bytes()

    refused(home, sealed, "not the passphrase", passphrase="tea")
    assert restoring.check(home, restoring.Source(sealed, "the\N{COMBINING ACUTE ACCENT}"), NOW).made_at == NOW
    sealed.write_bytes(sealed.read_bytes()[:-1])
    refused(home, sealed, "cut short", passphrase="thé")


@pytest.mark.parametrize("passphrase", ["", "tea"])
def test_fuzzed_backups_are_refused_or_unharmed(home, tmp_path, monkeypatch, passphrase):
    monkeypatch.setitem(sealing._SCRYPT, "n", 2)
    path, chance = back_up(home, tmp_path / "fuzzed", NOW, passphrase).path, Random(1)
    whole, source = path.read_bytes(), restoring.Source(path, passphrase)
    manifest, refusals = restoring.check(home, source, NOW), 0
    for _ in range(rounds := int(os.environ.get("FUZZ_ROUNDS", 60))):
        # The headers are at the two ends.
        at = chance.choice([chance.randrange(300), len(whole) - chance.randrange(3000), chance.randrange(len(whole))])
        noise = chance.choice([chance.randbytes(1), chance.randbytes(8), b"\xff" * 4, bytes(4), b""])
        path.write_bytes(whole[:at] + noise + whole[at + chance.choice([len(noise)] * 4 + [0, 40, len(whole)]) :])
        try:
            assert restoring.check(home, source, NOW) == manifest
        except SoireeError as error:
            refusals += 1
            assert "disk has room" not in str(error)
    assert refusals > rounds / 2


def test_a_disk_without_room_is_noticed_beforehand(home, backup, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    refused(home, backup, "too full")
    with pytest.raises(SoireeError, match="too full"):
        back_up(home, tmp_path / "new.zip", NOW)


@pytest.mark.parametrize("room", [1_000, 200_000])
def test_a_disk_that_fills_half_way_changes_nothing(home, backup, tmp_path, room):
    sealed = back_up(home, tmp_path / "sealed", NOW, "tea").path

    def job():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        refused(home, backup, "disk has room")
        refused(home, sealed, "disk has room", passphrase="tea")
        with pytest.raises(SoireeError, match="disk has room"):
            back_up(home, tmp_path / "new.zip", NOW)

    assert in_a_child(job) == 0
    assert not list(tmp_path.glob("new*"))


def test_a_kill_at_any_step_leaves_the_old_house_or_the_new(home, backup, tmp_path):
    async def start(home):
        async with open_database(home):
            pass

    outcomes = []
    for step in count():
        copy = shutil.copytree(home, tmp_path / str(step))

        def job(steps=count(-step), copy=copy):  # noqa: B008
            sys.addaudithook(lambda event, _: event == "os.rename" and next(steps) == 0 and os._exit(9))
            restore_now(copy, backup)

        ending = in_a_child(job)
        asyncio.run(start(copy))
        shutil.rmtree(copy / ".backup-work", ignore_errors=True)
        outcomes.append(is_old := holds(copy, "Late words."))
        assert holds(copy, "Early words.") and holds(copy, "A late arrival.") == is_old
        assert is_old or all(holds(copy / "replaced", words) for words in ("Late words.", "A late arrival."))
        if ending != 9:
            break
    assert ending == 0 and outcomes[0] and outcomes.count(False) > 3


@pytest.mark.parametrize("garbled", ["the backup's", "the house's"])
def test_fuzzed_databases(home, backup, garbled):
    """A garbled backup with a true checksum may be refused. A garbled house never keeps a restore from working."""
    whole, chance = (home / "soiree.db").read_bytes(), Random(2)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 60)) // 10):
        content = bytearray(whole)
        for _ in range(chance.choice([1, 10, 100])):
            # A page has its header at the start and its rows at the end.
            at = chance.randrange(0, len(whole), 4096) + chance.randrange(-90, 90)
            content[at] ^= 1 << chance.randrange(8)
        if garbled == "the house's":
            (home / "soiree.db").write_bytes(content)
            restore_now(home, backup)
        else:
            with suppress(SoireeError):
                restore_now(home, altered(backup, {"soiree.db": bytes(content)}))
        with snapshots.read_only(home / "soiree.db") as connection:
            assert connection.execute("SELECT count(*) FROM lines").fetchone()[0] > 0
