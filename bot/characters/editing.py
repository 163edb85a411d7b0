"""Changing one thing in a vault, and leaving the rest of it as its author had it."""

import threading
from pathlib import Path

from bot.domain.base import name_key
from bot.domain.character import Passage, Subprompt
from bot.domain.errors import BrokenFile, SoireeError

from . import portraits, subprompts
from .fields import FIELDS, PASSAGE_FIELDS, PROPERTY_FIELDS, check_field
from .layout import AVATARS, IMAGES, PROPERTIES, PROSE, Vault
from .limits import MAX_PASSAGES
from .markdown import Page
from .parsing import blaming, dump_json, respell, tidy
from .passages import Filed, add_passage, default_of, named, read_filed
from .vault import open_vault, read_json, read_page, read_properties
from .writings import DEFAULT, Properties, checked_name, checked_properties

__all__ = ["FIELDS", "read_field", "remove_subprompt", "set_portrait", "write_field", "write_prompt", "write_subprompt"]

# Edits run in threads, and two that rewrote one file at once would lose one of them.
_ONE_AT_A_TIME = threading.Lock()


def read_field(folder: Path, key: str) -> str:
    """The field as `write_field` takes it."""
    check_field(key)
    vault = open_vault(folder)
    if key in PROSE:
        return read_page(vault, key).body
    if kind := PASSAGE_FIELDS.get(key):
        default = default_of(read_filed(vault, kind), kind)
        return default.passage.text if default else ""
    value = getattr(read_properties(vault), PROPERTY_FIELDS[key])
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def write_field(folder: Path, key: str, text: str) -> None:
    """An empty text clears the field."""
    check_field(key)
    vault, text = open_vault(folder), tidy(text)
    with _ONE_AT_A_TIME:
        if key in PROSE:
            _write_prose(vault, key, text)
        elif kind := PASSAGE_FIELDS.get(key):
            default = default_of(read_filed(vault, kind), kind)
            _write_passage(vault, kind, default, Passage(name=DEFAULT, text=text))
        else:
            change = checked_properties({PROPERTY_FIELDS[key]: text})
            properties = respell(read_json(vault, PROPERTIES), Properties.spellings())
            vault.write(vault.path(PROPERTIES), dump_json(properties | change))


def write_prompt(folder: Path, name: str, text: str) -> None:
    """Add or replace the system prompt of this name; an empty text deletes it. The default stays the default."""
    vault, passage = open_vault(folder), Passage(name=checked_name(name), text=tidy(text))
    with _ONE_AT_A_TIME:
        filed = read_filed(vault, "prompts")
        existing = named(filed, passage.name)
        if not existing and not passage.text:
            raise SoireeError(f"There is no prompt called {passage.name}. To add it, give it some text.")
        if not existing and len(filed) >= MAX_PASSAGES:
            raise SoireeError(f"A character can have {MAX_PASSAGES} prompts. Delete one by emptying its text.")
        _write_passage(vault, "prompts", existing, passage, may_lead=default_of(filed, "prompts") is None)


def write_subprompt(folder: Path, key: str | None, title: str, text: str) -> Subprompt:
    with _ONE_AT_A_TIME:
        return subprompts.write_subprompt(open_vault(folder), key, title, text)


def remove_subprompt(folder: Path, key: str) -> None:
    with _ONE_AT_A_TIME:
        subprompts.remove_subprompt(open_vault(folder), key)


def set_portrait(folder: Path, data: bytes, filename: str) -> None:
    """The picture is drawn afresh, so that a photo's location never travels in an exported card."""
    vault = open_vault(folder)
    with blaming(filename):
        picture = portraits.as_png(data)
    with _ONE_AT_A_TIME:
        vault.write(vault.path(IMAGES, AVATARS[0]), picture)
        for outdated in vault.avatars()[1:]:
            vault.remove(outdated)


def _write_prose(vault: Vault, key: str, text: str) -> None:
    try:
        header = read_page(vault, key).header
    except BrokenFile:
        header = ""  # Writing over a broken file is how a GM repairs it.
    vault.write(vault.path(PROSE[key]), Page(text, header).dump())


def _write_passage(vault: Vault, kind: str, existing: Filed | None, passage: Passage, *, may_lead: bool = True) -> None:
    if existing and passage.text:
        vault.write(existing.path, existing.rewritten(passage.text))
    elif existing:
        vault.remove(existing.path)
    elif passage.text:
        add_passage(vault, kind, passage, is_default=may_lead and name_key(passage.name) == name_key(DEFAULT))
