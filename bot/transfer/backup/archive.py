"""The backup's format: a zip file of the database, the vaults and the profiles, with a manifest."""

import errno
import os
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from pydantic import AwareDatetime, ValidationError

from bot.domain.base import Noun
from bot.domain.errors import BrokenFile, SoireeError
from bot.storage.migrate import MIGRATIONS
from bot.storage.swap import DATABASE, VAULTS

from .progress import Report, Step, Watched

FORMAT = 1
MANIFEST, PROFILES = "soiree-backup.json", "profiles.toml"
CHUNK = 1 << 20
ANY_PACKING_UP_TO = 1 << 30
DENSEST_PACKING = 100
"""A house may be of any size, so what is limited is how far a large backup may swell."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OverflowError, ValueError)
_CLASHES = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG)
_FOREIGN = "it is not a backup of Soirée. Give a file that `soiree backup` made."
NEWER = "a newer Soirée made it. Upgrade Soirée to restore it."
DAMAGED = "it is damaged or cut short. Copy it again, or use another."


class Versions(Noun):
    """What every later manifest will have too."""

    format: int
    database: int


class Manifest(Versions):
    made_at: AwareDatetime
    files: int
    size: int


def is_safe(name: str) -> bool:
    """Whether a member of this name belongs in a backup, and stays inside the folder that it is unpacked into."""
    shelf, *parts = name.split("/")
    if not parts:
        return name in (DATABASE, PROFILES)
    return (
        shelf == VAULTS
        and all(part not in ("", ".", "..") and Path(part).name == part for part in parts)
        and ".." not in PureWindowsPath(name).parts
    )


def swells_too_far(unpacked: int, packed: int) -> bool:
    return unpacked > max(ANY_PACKING_UP_TO, packed * DENSEST_PACKING)


def need_room(folder: Path, size: int) -> None:
    """Asked beforehand, since a disk that is filled to the brim would stop the bot too."""
    if (free := shutil.disk_usage(folder).free) < size:
        raise SoireeError(
            f"The disk of {folder} is too full: this takes {size / 1e6:,.0f} MB, and {free / 1e6:,.0f} MB are free. "
            "Nothing was changed. Make room, and try again."
        )


def put(archive: zipfile.ZipFile, name: str, path: Path, step: Step) -> None:
    with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
        shutil.copyfileobj(Watched(source, step), target, CHUNK)


def unpack(path: Path, shown_as: str, into: Path, report: Report) -> Manifest:
    """Every name and size is checked before anything is written, and every member's checksum as it is read."""
    with _faults_of(shown_as), path.open("rb") as file:
        if file.read(2) != b"PK":
            raise BrokenFile(shown_as, _FOREIGN)
        with zipfile.ZipFile(file) as archive:
            members = {member.filename: member for member in archive.infolist()}
            # zipfile cannot bound what the other methods unpack.
            usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if MANIFEST not in members or any(
                m.flag_bits & 1 or m.compress_type not in usual for m in members.values()
            ):
                raise BrokenFile(shown_as, _FOREIGN)
            with archive.open(members.pop(MANIFEST)) as text:
                manifest = _manifest(text.read(CHUNK), shown_as)
            _check(manifest, members, path.stat().st_size, shown_as)
            need_room(into, manifest.size)
            step = Step(report, "Unpacking", manifest.size)
            (into / VAULTS).mkdir()
            for name, member in members.items():
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (into / name).open("xb") as target:
                    shutil.copyfileobj(Watched(source, step), target, CHUNK)
    return manifest


def _manifest(text: bytes, shown_as: str) -> Manifest:
    try:
        versions = Versions.model_validate_json(text)
        if versions.format > FORMAT or versions.database > len(MIGRATIONS):
            raise BrokenFile(shown_as, NEWER)
        return Manifest.model_validate_json(text)
    except ValidationError:
        raise BrokenFile(shown_as, DAMAGED) from None


def _check(manifest: Manifest, members: dict[str, zipfile.ZipInfo], packed: int, shown_as: str) -> None:
    if stray := [name for name in members if not is_safe(name)]:
        raise BrokenFile(shown_as, f"it holds {stray[0][:80]!r}, which lies outside a house. Use an unaltered backup.")
    size = sum(member.file_size for member in members.values())
    if swells_too_far(size, packed):
        limit = f"{ANY_PACKING_UP_TO >> 30} GB and over {DENSEST_PACKING} times its size"
        raise BrokenFile(shown_as, f"it unpacks to over {limit}, as no backup does. Use an unaltered one.")
    if (len(members), size) != (manifest.files, manifest.size) or DATABASE not in members:
        raise BrokenFile(shown_as, DAMAGED)


@contextmanager
def _faults_of(shown_as: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise BrokenFile(shown_as, DAMAGED) from None
    except OSError as error:
        if error.errno == errno.EINVAL and not error.filename:  # A seek to before the start.
            raise BrokenFile(shown_as, DAMAGED) from None
        if error.errno in _CLASHES:
            name = os.path.basename(error.filename or "")[:80]  # noqa: PTH119
            raise BrokenFile(
                shown_as,
                f"the name {name!r} is too long for this disk, or taken twice. Restore it on a disk like its own.",
            ) from None
        raise
