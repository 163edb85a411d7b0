"""The folder of backups: their names, and how long they stay."""

import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from .making import UNFINISHED

Occasion = Literal["daily", "upgrade", "manual", "replaced"]
REPLACED = "replaced"
"""The folder, in the data folder, of the houses that restores have replaced."""

_USUAL = "backups"
_STAMP = "%Y%m%d-%H%M%S"
_NAME = re.compile(r"soiree-(\d{8}-\d{6})-(daily|upgrade|manual|replaced)(-\d+)?(\.zip|\.sealed)?")


class Kept(NamedTuple):
    at: datetime
    occasion: str
    path: Path


def free_name(folder: Path, now: datetime, occasion: Occasion, ending: str = "") -> Path:
    stem, number = f"soiree-{now.astimezone(UTC):{_STAMP}}-{occasion}", 1
    path = folder / f"{stem}{ending}"
    while path.exists():
        path = folder / f"{stem}-{(number := number + 1)}{ending}"
    return path


def name_for(folder: Path, now: datetime, occasion: Occasion, *, sealed: bool) -> Path:
    return free_name(folder, now, occasion, ".sealed" if sealed else ".zip")


def kept_in(folder: Path) -> list[Kept]:
    """Oldest first. Anything under another name is not Soirée's to delete, nor is a backup that was unzipped."""
    kept = []
    for path in folder.glob("soiree-*"):
        if (name := _NAME.fullmatch(path.name)) and (name[2] == "replaced") == path.is_dir():
            with suppress(ValueError):
                kept.append(Kept(datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC), name[2], path))
    return sorted(kept)


def backups_of(home: Path, folder: Path) -> list[Kept]:
    """Oldest first, with those from before the operator chose a folder."""
    return sorted(each for place in {folder.resolve(), (home / _USUAL).resolve()} for each in kept_in(place))


def rotate(home: Path, folder: Path, now: datetime, keep: timedelta, *, spare_newest: bool) -> None:
    """Only while no backup is being made."""
    backups = backups_of(home, folder)
    for each in (*(backups[:-1] if spare_newest else backups), *kept_in(home / REPLACED)):
        if now - each.at >= keep:
            if each.path.is_dir():
                shutil.rmtree(each.path)
            else:
                each.path.unlink()
    for path in folder.glob(f"soiree-*{UNFINISHED}"):
        if _NAME.fullmatch(path.stem):
            path.unlink()
