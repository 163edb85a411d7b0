"""The data folder and its disk."""

import os
import shutil
from datetime import datetime, timedelta
from pathlib import Path

from rich.filesize import decimal

from bot.storage.swap import DATABASE
from bot.transfer.backup import shelf

from ..settings import Settings
from .findings import Finding, Grade

LEAST_ROOM = 100_000_000
SPARE_ROOM = 500_000_000
STALE_AFTER = timedelta(days=2)


def access(home: Path) -> Finding:
    nearest = _nearest(home)
    ours = [nearest, *home.glob("soiree.*")] if nearest == home else [nearest]
    shut = next((path for path in ours if not os.access(path, os.R_OK | os.W_OK)), None)
    if shut or not nearest.is_dir():
        text = (
            f"This user cannot write in {shut or nearest}. Run as the bot's user, or check SOIREE_HOME and its owner."
        )
        return Finding(Grade.FAIL, "Data folder", text)
    if nearest != home:
        return Finding(Grade.OK, "Data folder", f"The first start makes {home}.")
    if os.name == "posix" and home.stat().st_mode & 0o077:
        return Finding(Grade.WARN, "Data folder", f"Other users can look into it. Use: chmod 700 {home}")
    return Finding(Grade.OK, "Data folder", str(home))


def room(home: Path) -> Finding:
    free = shutil.disk_usage(_nearest(home)).free
    # An erasure has the file written anew, through a scratch copy and the write-ahead log.
    wanted = SPARE_ROOM + 2 * sum(path.stat().st_size for path in home.glob("soiree.db"))
    if free >= wanted:
        return Finding(Grade.OK, "Disk", f"{decimal(free)} free.")
    text = (
        f"Only {decimal(free)} free, where erasures and backups may need {decimal(wanted)}. "
        "Make room, or move the data folder to a larger disk."
    )
    return Finding(Grade.FAIL if free < LEAST_ROOM else Grade.WARN, "Disk", text)


def backups(settings: Settings, now: datetime) -> Finding:
    if not settings.backup_daily:
        return Finding(Grade.OK, "Backups", "They are left to you, since SOIREE_BACKUP_DAILY is false.")
    nearest = _nearest(settings.backups)
    if not os.access(nearest, os.W_OK) or not nearest.is_dir():
        return Finding(Grade.FAIL, "Backups", f"This user cannot write in {nearest}. Check SOIREE_BACKUP_FOLDER.")
    kept = shelf.kept_in(settings.backups)
    if kept and now - kept[-1].at < STALE_AFTER:
        return Finding(Grade.OK, "Backups", f"The latest is of {kept[-1].at:%Y-%m-%d %H:%M} UTC.")
    if not (kept or os.path.exists(settings.home / DATABASE)):  # noqa: PTH110 (Path's raises in a shut folder)
        return Finding(Grade.OK, "Backups", "The first is made soon after the first start.")
    text = f"There is none from the last {STALE_AFTER.days} days. `soiree backup` makes one, or says why it cannot."
    return Finding(Grade.WARN, "Backups", text)


def _nearest(home: Path) -> Path:
    """The folder, or as much of its path as can be seen to exist."""
    return next(filter(os.path.exists, (home, *home.parents)))
