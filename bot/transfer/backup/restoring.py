"""Restoring a backup. All the work is done on a copy, which then takes the house's place."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.characters.cast import Cast
from bot.domain.errors import BrokenFile, SoireeError
from bot.storage import hindsight, journal, snapshots, swap
from bot.storage.database import Transaction, holding, open_database
from bot.storage.hindsight import Replaced
from bot.storage.journal import Entry, Journal
from bot.storage.swap import DATABASE, VAULTS

from . import amending, archive, contents, making, sealing, shelf
from .archive import PROFILES, Manifest
from .progress import Report, unwatched
from .workshop import disk_faults, workshop

SPARE_PROFILES = "profiles.restored.toml"
Settle = Callable[[Transaction, datetime], Awaitable[None]]


class Source(NamedTuple):
    path: Path
    """A backup, or the folder of a house that a restore replaced."""
    passphrase: str = ""
    report: Report = unwatched


class Restored(NamedTuple):
    made_at: datetime
    erasures: int
    knows_spending: bool
    replaced: Path | None
    profiles: Path | None


def check(home: Path, source: Source, now: datetime) -> Manifest:
    """All that a restore checks. The bot may be running."""
    with disk_faults("The backup could not be checked"), workshop(home) as work:
        return _stage(source, work, now)[1]


def restore(home: Path, backups: Path, source: Source, now: datetime, settle: Settle) -> Restored:
    """`settle` has the restored database last, for what this layer cannot reach."""
    with disk_faults("Nothing was restored"), holding(home), workshop(home) as work:
        if (home / VAULTS).is_mount():
            raise SoireeError(f"{home / VAULTS} is a mount point, which cannot be replaced. Unmount it first.")
        staged, manifest = _stage(source, work, now)
        replaced = Replaced(home / DATABASE)
        entries = replaced.erasures().union(*map(journal.read, (home, backups, source.path.parent)))
        source.report("Applying erasures", 0, 0)
        try:
            erasures, knows_spending = asyncio.run(_amend(staged, replaced, entries, manifest.made_at, now, settle))
        except (sqlite3.DatabaseError, ValueError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise
            raise BrokenFile(source.path.name, archive.DAMAGED) from None
        Journal(home, backups).note(*entries)
        for house in (home, source.path):
            contents.carry_keys_over(house, staged)

        # Never put to use unseen, since a profile decides where the story and the keys are sent.
        profiles = None
        if (staged / PROFILES).exists() and not (home / PROFILES).exists():
            profiles = (staged / PROFILES).replace(home / SPARE_PROFILES)
        aside = shelf.free_name(home / shelf.REPLACED, now, "replaced")
        swap.commit(home, staged, aside)
    with suppress(OSError):
        aside.rmdir()  # If there was no house to set aside.
    return Restored(manifest.made_at, erasures, knows_spending, aside if aside.exists() else None, profiles)


def _stage(source: Source, work: Path, now: datetime) -> tuple[Path, Manifest]:
    path, plain, staged = source.path, work / "backup.zip", work / "house"
    if (path / DATABASE).is_file():
        made_at = next((each.at for each in shelf.kept_in(path.parent) if each.path == path), None)
        making.pack(path, plain, made_at or _last_written(path, now), source.report)
    elif not path.is_file():
        raise SoireeError(f"There is no backup at {path}. `soiree restore` by itself lists those that are kept.")
    elif sealing.is_sealed(path):
        archive.need_room(work, path.stat().st_size)
        sealing.unseal(path, plain, source.passphrase, source.report)
    staged.mkdir()
    manifest = archive.unpack(plain if plain.exists() else path, path.name, staged, source.report)
    plain.unlink(missing_ok=True)
    try:
        is_sound = snapshots.is_sound(staged / DATABASE, partial(source.report, "Checking the database", 0, 0))
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        is_sound = False
    if not is_sound:
        raise BrokenFile(path.name, archive.DAMAGED)
    return staged, manifest


def _last_written(house: Path, now: datetime) -> datetime:
    """Not by the file's date, which copying changes: a purge since would pass for one that the copy has seen."""
    found = Replaced(house / DATABASE).rows("SELECT max(said_at) AS at FROM lines")
    return datetime.fromtimestamp((found and found[0]["at"]) or 0, now.tzinfo)


async def _amend(
    staged: Path, replaced: Replaced, entries: set[Entry], made_at: datetime, now: datetime, settle: Settle
) -> tuple[int, bool]:
    """Adds the backup's own erasures to `entries`, for the day when an older one is restored."""
    async with open_database(staged) as db:
        knows_spending = await amending.carry_over(db, replaced, made_at, now)
        entries |= await hindsight.erasures_known(db)
        erasures = await amending.erase_again(db, Cast(db, staged / VAULTS), entries, made_at)
        async with db.transaction() as tx:
            await settle(tx, now)
            await amending.pick_up(tx, made_at, now)
        # Only the file itself is moved, and closing would not say if the disk had no room for this.
        await db.maintain(lambda connection: connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall())
    return erasures, knows_spending
