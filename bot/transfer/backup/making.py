"""Making a backup. It only reads the house, so the bot goes on meanwhile."""

import shutil
import sqlite3
import zipfile
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.domain.errors import BrokenFile, SoireeError
from bot.storage import snapshots, swap
from bot.storage.disk import flush
from bot.storage.swap import DATABASE, VAULTS

from . import archive, contents, sealing
from .archive import MANIFEST, PROFILES, Manifest
from .progress import Report, Step, unwatched
from .workshop import disk_faults, workshop

TRIES = 3
UNFINISHED = ".unfinished"


class Made(NamedTuple):
    path: Path
    size: int
    left_out: list[str]


def back_up(home: Path, to: Path, now: datetime, passphrase: str | None = None, report: Report = unwatched) -> Made:
    """The file appears whole, or not at all."""
    with disk_faults("No backup was made"):
        swap.need_house(home)
        if to.exists():
            raise SoireeError(f"{to} is there already. Give another name, or a folder.")
        if not to.parent.is_dir() or to.resolve().is_relative_to((home / VAULTS).resolve()):
            raise SoireeError(f"A backup cannot go in {to.parent}. Give a folder that exists, outside the vaults.")
        unfinished = to.with_name(to.name + UNFINISHED)
        with workshop(home) as work:
            try:
                left_out = pack(home, plain := work / "backup.zip", now, report)
                if passphrase or work.stat().st_dev != to.parent.stat().st_dev:
                    archive.need_room(to.parent, plain.stat().st_size)
                plain.chmod(0o600)
                unfinished.touch(mode=0o600)
                if passphrase:
                    sealing.seal(plain, unfinished, passphrase, report)
                else:
                    shutil.move(plain, unfinished, shutil.copyfile)
                flush(unfinished)
                unfinished.rename(to)
            finally:
                unfinished.unlink(missing_ok=True)
        flush(to.parent)
        return Made(to, to.stat().st_size, left_out)


def pack(home: Path, to: Path, now: datetime, report: Report) -> list[str]:
    """Gives what was left out."""
    size, left_out = _pack(home, to, now, report, zipfile.ZIP_DEFLATED)
    if archive.swells_too_far(size, to.stat().st_size):
        _, left_out = _pack(home, to, now, report, zipfile.ZIP_STORED)
    return left_out


def _pack(home: Path, to: Path, now: datetime, report: Report, method: int) -> tuple[int, list[str]]:
    listing, left_out = contents.vault_files(home)
    # The database's copy, and the archive if it packs to a half.
    archive.need_room(to.parent, (home / DATABASE).stat().st_size * 3 // 2 + sum(size for size, _ in listing.values()))
    for tries_left in reversed(range(TRIES)):
        with zipfile.ZipFile(to, "w", method, compresslevel=1) as packed:
            step = Step(report, "Packing the vaults", sum(size for size, _ in listing.values()))
            for name in listing:
                with suppress(FileNotFoundError):
                    archive.put(packed, name, home / name, step)
            # Vaults that have not changed since they were read are as the database is about to be seen.
            before, (listing, left_out) = listing, contents.vault_files(home)
            if listing != before and tries_left:
                continue
            version = _put_database(packed, home / DATABASE, to.with_name(DATABASE), report)
            try:
                if profiles := contents.profiles_without_keys(home):
                    packed.writestr(PROFILES, profiles)
            except BrokenFile:
                left_out.append(f"{PROFILES}, which has a mistake")
            sizes = [member.file_size for member in packed.infolist()]
            manifest = Manifest(format=archive.FORMAT, database=version, made_at=now, files=len(sizes), size=sum(sizes))
            packed.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            break
    return manifest.size, left_out


def _put_database(packed: zipfile.ZipFile, source: Path, copy: Path, report: Report) -> int:
    try:
        snapshots.take(source, copy, partial(report, "Copying the database"))
        # Or it would push out backups that can be restored.
        is_sound = snapshots.is_sound(copy, partial(report, "Checking the database", 0, 0))
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        raise SoireeError(
            f"No backup was made: {source} is damaged, or from a newer Soirée. `soiree doctor` says what to do."
        )
    with snapshots.read_only(copy) as connection:
        version = snapshots.version_of(connection)
    archive.put(packed, DATABASE, copy, Step(report, "Packing the database", copy.stat().st_size))
    copy.unlink()
    return version
