"""What a backup takes besides the database, and what it leaves because it may hold a key."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bot.llm.profile_tables import read_tables
from bot.storage.swap import VAULTS

from .archive import PROFILES, is_safe

_IMPORT_SCRATCH = re.compile(r"vaults/\d+/\.arriving-[^/]*/(trunk\.db|messages)")
Listing = dict[str, tuple[int, int]]
"""The size and the time of each file, by its name in the archive."""


def vault_files(home: Path) -> tuple[Listing, list[str]]:
    """And the names of those that cannot be taken."""
    listing, left_out = {}, []
    for name, status in _walk(str(home / VAULTS), VAULTS, ()):
        if status and is_safe(name) and name.encode(errors="replace").decode() == name:
            listing[name] = status.st_size, status.st_mtime_ns
        else:
            left_out.append(ascii(name))
    return listing, left_out


def _walk(folder: str, name: str, above: tuple[str, ...]) -> Iterator[tuple[str, os.stat_result | None]]:
    """A link is followed, as it is when a vault is read, unless it leads to a folder above it."""
    above = (*above, os.path.realpath(folder))
    entries = []
    # What is deleted meanwhile shows in the second listing.
    with suppress(FileNotFoundError), os.scandir(folder) as found:
        entries = sorted(found, key=lambda entry: entry.name)
    for entry in entries:
        its_name, real = f"{name}/{entry.name}", Path(os.path.realpath(entry)) if entry.is_symlink() else None
        if _has_keys(entry.name) or _IMPORT_SCRATCH.match(its_name):
            continue
        strays = real and (_has_keys(real.name) or any(Path(up).is_relative_to(real) for up in above))
        if strays or not os.access(entry, os.R_OK):
            yield its_name, None
        elif entry.is_dir():
            yield from _walk(entry.path, its_name, above)
        else:
            with suppress(FileNotFoundError):
                yield its_name, entry.stat() if entry.is_file() else None


def _has_keys(name: str) -> bool:
    return name in (".env", ".git", PROFILES) or name.startswith(".env.")


def carry_keys_over(old: Path, new: Path) -> None:
    """What no backup takes from the vaults is the operator's own, so it stays wherever its folder does."""
    for folder, folders, files in os.walk(old / VAULTS):
        there = new / Path(folder).relative_to(old)
        for name in filter(_has_keys, (*folders, *files)):
            source, target = Path(folder, name), there / name
            if os.path.lexists(target):
                continue
            if source.is_dir() and not source.is_symlink():
                shutil.copytree(source, target, symlinks=True)
            else:
                shutil.copy2(source, target, follow_symlinks=False)
        folders[:] = [name for name in folders if (there / name).is_dir() and not _has_keys(name)]


def profiles_without_keys(home: Path) -> str:
    """Written anew from the settings alone, since a comment or any part of an address may be a key."""
    lines = []
    for name, table in read_tables(home / PROFILES).items():
        lines.append(f"[{json.dumps(name, ensure_ascii=False)}]")
        for setting, value in table.model_dump(mode="json", exclude_none=True).items():
            if setting == "api_base":
                lines.append('api_base = ""  # Fill this in: a backup keeps no address.')
            else:
                lines.append(f"{setting} = {json.dumps(value, ensure_ascii=False)}")
        lines.append("")
    return "\n".join(lines)
