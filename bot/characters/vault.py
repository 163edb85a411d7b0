"""A character's vault: making one from a card, loading it, and noticing that it changed."""

import hashlib
import os
import shutil
from collections.abc import Callable, Hashable
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.domain.character import Portrait, Sheet
from bot.domain.errors import BrokenFile

from . import archive, kits, wardrobe
from .cards import Card
from .layout import (
    AVATARS,
    CORE,
    IMAGES,
    IMPORTED_CARD,
    IMPORTED_FILES,
    KNOWLEDGE,
    LOREBOOK,
    PASSAGES,
    PROPERTIES,
    PROSE,
    SUBPROMPTS,
    Vault,
    folder_name,
    is_page,
)
from .markdown import Page, parse_page
from .parsing import Json, blaming, dump_json, parse_json
from .passages import add_passage, read_passages
from .subprompts import add_subprompt, read_subprompts
from .writings import Properties, Prose, Writings, clean_name

__all__ = ["create_vault", "fingerprint", "folder_name", "load_vault"]

_FILES = frozenset({PROPERTIES, *PROSE.values()})
_LORE = frozenset(name.lower() for name in (LOREBOOK, KNOWLEDGE, CORE))
_WATCHED = _FILES | _LORE | {kits.FACTS}
_FOLDERS: dict[str, Callable[[str], bool]] = {
    IMAGES: AVATARS.__contains__,
    kits.FOLDER.lower(): kits.is_tool,
    **{name.lower(): is_page for name in (*PASSAGES.values(), SUBPROMPTS, wardrobe.FOLDER)},
}


def create_vault(folder: Path, card: Card) -> None:
    """Replaces what is there, but for what cards lack. It is built in a hidden folder beside its place and moved in."""
    with blaming(folder.name):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=folder.parent, ignore_cleanup_errors=True) as workshop:
            new, old = Path(workshop, "new", folder.name), Path(workshop, "old")
            new.mkdir(parents=True)
            _fill(Vault(new), card)
            _carry_over(Vault(folder), Vault(new))
            if os.path.lexists(folder):
                folder.rename(old)
            try:
                new.rename(folder)
            except OSError:
                if os.path.lexists(old):
                    old.rename(folder)
                raise


def _carry_over(old: Vault, new: Vault) -> None:
    """A subprompt that the card brings wins over the old file of its name."""
    for name in filter(old.has, (wardrobe.FOLDER, SUBPROMPTS, KNOWLEDGE, CORE, kits.FOLDER)):
        if (kept := old.path(name)).is_dir():
            brought = [each.name for each in kept.iterdir() if new.has(name, each.name)]
            shutil.copytree(kept, new.path(name), ignore=lambda *_, skipped=brought: skipped, dirs_exist_ok=True)
    if old.has(kits.FACTS) and not new.has(kits.FACTS):
        new.write(new.path(kits.FACTS), old.read(old.path(kits.FACTS)))


def _fill(vault: Vault, card: Card) -> None:
    writings = card.writings
    vault.write(vault.path(PROPERTIES), dump_json(writings.properties.model_dump(mode="json")))
    # Empty files too, so that whoever opens the folder sees what there is to write.
    for field, name in PROSE.items():
        vault.write(vault.path(name), Page(getattr(writings.prose, field)).dump())
    for kind in PASSAGES:
        for place, passage in enumerate(getattr(writings, kind)):
            add_passage(vault, kind, passage, is_default=place == 0)
    for passage in writings.subprompts:
        add_subprompt(vault, passage)
    if card.portrait:
        vault.write(vault.path(IMAGES, f"avatar.{card.portrait.ending}"), card.portrait.content)
    if card.document:
        vault.write(vault.path(IMPORTED_CARD), dump_json(card.document))
    if card.lorebook is not None:
        vault.write(vault.path(LOREBOOK), dump_json(card.lorebook))
    if card.files:
        vault.write(vault.path(IMPORTED_FILES), archive.pack(card.files))


def open_vault(folder: Path) -> Vault:
    with blaming(folder.name):
        if not folder.is_dir():
            raise BrokenFile(folder.name, "The vault's folder is missing. Put it back, or import the character again.")
    return Vault(folder)


def read_json(vault: Vault, name: str) -> Json:
    path = vault.path(name)
    with vault.blame(path):
        return parse_json(vault.read(path))


def read_page(vault: Vault, field: str) -> Page:
    path = vault.path(PROSE[field])
    with vault.blame(path):
        return parse_page(vault.read(path))


def read_properties(vault: Vault) -> Properties:
    with vault.blame(vault.path(PROPERTIES)):
        properties = Properties.model_validate(read_json(vault, PROPERTIES))
    return properties.model_copy(update={"name": properties.name or clean_name(vault.folder.name) or "Unnamed"})


def read_writings(vault: Vault) -> Writings:
    if not any(map(vault.has, _FILES)) and not any(map(vault.pages, PASSAGES.values())):
        raise BrokenFile(vault.folder.name, "The folder has no character files. Add a `description.md` to it.")
    return Writings(
        properties=read_properties(vault),
        prose=Prose.model_validate({field: read_page(vault, field).body for field in PROSE}),
        prompts=read_passages(vault, "prompts"),
        scenarios=read_passages(vault, "scenarios"),
        subprompts=read_subprompts(vault),
    )


def read_portrait(vault: Vault) -> tuple[Path, bytes] | None:
    return next(((path, content) for path in vault.avatars() if (content := vault.read(path))), None)


def load_vault(folder: Path) -> Sheet:
    vault = open_vault(folder)
    writings, found = read_writings(vault), read_portrait(vault)
    portrait = Portrait(path=found[0], digest=hashlib.sha256(found[1]).hexdigest()) if found else None
    rest = {"has_lore": any(map(vault.has, _LORE)), "wardrobe": wardrobe.read_wardrobe(vault)}
    rest["has_pages"] = vault.has(KNOWLEDGE) or vault.has(CORE)
    rest["kit"] = kits.read_kit(vault)
    return writings.sheet(portrait).model_copy(update=rest)


def fingerprint(folder: Path) -> Hashable:
    """Differs once any file that `load_vault` reads has changed. It runs before every turn, so it opens no file."""
    marks: list[Hashable] = []
    _mark(folder, _WATCHED.__contains__, _FOLDERS, marks)
    return frozenset(marks)


def _mark(
    directory: Path | str,
    is_read: Callable[[str], bool],
    folders: dict[str, Callable[[str], bool]],
    marks: list[Hashable],
) -> None:
    try:
        with os.scandir(directory) as listing:
            entries = list(listing)
    except (OSError, ValueError) as error:
        marks.append((directory, type(error).__name__))
        return
    for entry in entries:
        name = entry.name.lower()
        if name in folders:
            _mark(entry.path, folders[name], {}, marks)
        elif is_read(name):
            try:
                status = entry.stat()
            except OSError:
                marks.append(entry.path)
            else:
                # The change time and inode catch a copy that keeps the old file's size and date.
                marks.append((entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
