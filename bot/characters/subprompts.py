"""The `Subprompts` folder: short instructions that count only where a GM ticks them."""

import hashlib
import unicodedata
from pathlib import Path
from typing import NamedTuple

from bot.domain.base import name_key
from bot.domain.character import Passage, Subprompt
from bot.domain.errors import SoireeError

from .layout import SUBPROMPTS, Vault
from .limits import MAX_PASSAGES
from .markdown import Page, header_of, parse_page, with_setting
from .parsing import tidy
from .writings import DEFAULT, Authored, Name, checked_name, clean_name

GONE = "That subprompt has been deleted. `/subprompt list` shows those that are left."


class _Header(Authored):
    title: Name = ""
    name: Name = ""
    """As in `Prompts`, from where a file may have been moved."""


class _Filed(NamedTuple):
    subprompt: Subprompt
    path: Path
    page: Page


def read_subprompts(vault: Vault) -> tuple[Subprompt, ...]:
    return tuple(each.subprompt for each in _read_all(vault))


def add_subprompt(vault: Vault, passage: Passage) -> Subprompt:
    path = vault.free_page(SUBPROMPTS, passage.name)
    vault.write(path, Page(passage.text, header_of({"title": passage.name})).dump())
    return Subprompt(key=_key(path), name=passage.name, text=passage.text)


def write_subprompt(vault: Vault, key: str | None, title: str, text: str) -> Subprompt:
    """Without a key, a new one. An old one keeps its file, and so its ticks, under any title."""
    passage = Passage(name=checked_name(title), text=tidy(text))
    if not passage.text:
        raise SoireeError("A subprompt needs some text. To be rid of one, use `/subprompt delete`.")
    filed = _read_all(vault)
    old = next((each for each in filed if each.subprompt.key == key), None)
    if key and not old:
        raise SoireeError(GONE)
    retitled = not old or old.subprompt.name != passage.name
    if retitled and any(name_key(each.subprompt.name) == name_key(passage.name) for each in filed if each is not old):
        raise SoireeError("Another subprompt has that title. Choose a different one, or use `/subprompt edit`.")
    if not old:
        if len(filed) >= MAX_PASSAGES:
            raise SoireeError(f"A character can have {MAX_PASSAGES} subprompts. Use `/subprompt delete` first.")
        return add_subprompt(vault, passage)
    header = with_setting(old.page.header, "title", passage.name) if retitled else old.page.header
    vault.write(old.path, Page(passage.text, header).dump())
    return Subprompt(key=old.subprompt.key, name=passage.name, text=passage.text)


def remove_subprompt(vault: Vault, key: str) -> None:
    for path in vault.pages(SUBPROMPTS):
        if _key(path) == key:
            vault.remove(path)


def _key(path: Path) -> str:
    """Short enough for any control's id, and the same on systems that spell a file's name differently."""
    stem = unicodedata.normalize("NFC", path.stem.lower())
    return hashlib.sha256(stem.encode(errors="replace")).hexdigest()[:16]


def _read(vault: Vault, path: Path) -> _Filed:
    with vault.blame(path):
        page = parse_page(vault.read(path))
        header = _Header.model_validate(page.settings())
    title = header.title or header.name or clean_name(path.stem) or DEFAULT
    return _Filed(Subprompt(key=_key(path), name=title, text=page.body), path, page)


def _read_all(vault: Vault) -> list[_Filed]:
    filed = (_read(vault, path) for path in vault.pages(SUBPROMPTS))
    return sorted((each for each in filed if each.subprompt.text), key=lambda each: name_key(each.subprompt.name))
