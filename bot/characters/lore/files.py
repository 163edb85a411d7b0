"""The lore in a vault."""

import os
import secrets
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from bot.domain.base import name_key
from bot.domain.lore import Form

from ..layout import CORE, IMPORTED_CARD, KNOWLEDGE, LOREBOOK, Vault
from ..parsing import blaming
from ..vault import read_json
from .entries import Fields
from .pages import ENDINGS

_FOLDERS = {KNOWLEDGE: Form.KNOWLEDGE, CORE: Form.CORE}


class LoreFile(NamedTuple):
    path: Path
    name: str
    """Its path within the vault."""
    form: Form
    stamp: Hashable
    """Differs once the file has changed."""


def lore_files(folder: Path) -> list[LoreFile]:
    """A list of a server's lore asks this of every vault while someone types, so it makes few `Path`s."""
    names = Vault(folder).listing(folder)
    found = []
    if book := names.get(LOREBOOK.lower()):
        found.append(LoreFile(path := folder / book, book, Form.BOOK, stamp_of(path)))
    for name, form in _FOLDERS.items():
        for path in pages_under(folder / names[name.lower()]) if name.lower() in names else ():
            found.append(LoreFile(path, path.relative_to(folder).as_posix(), form, stamp_of(path)))
    return found


def pages_under(directory: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(directory):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(ENDINGS) and not name.startswith((".", "~$")):
                yield Path(parent, name)


def stamp_of(path: Path) -> Hashable:
    try:
        status = path.stat()
    except OSError:
        return str(path)
    return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def set_aside(file: LoreFile) -> None:
    """Vaults are people's writing, so the file is only hidden."""
    with blaming(file.name):
        file.path.rename(file.path.with_name(f".removed-{secrets.token_hex(4)}-{file.path.name}"))


def card_tags(folder: Path) -> frozenset[str]:
    fields = Fields(read_json(Vault(folder), IMPORTED_CARD).get("data"))
    with blaming(IMPORTED_CARD):
        return frozenset(map(name_key, fields.texts("tags")))
