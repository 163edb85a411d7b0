"""Writing a vault out as a character card."""

import copy
import re
from pathlib import Path
from typing import Literal

from bot.domain.errors import SoireeError

from . import archive, assets, png, portraits
from .card_fields import KNOWN_FIELDS, OLD_NAMES, V1_FIELDS, V2_LISTS, V2_TEXTS, normalise, overlay
from .cards import CHARX_CARD, Picture
from .layout import IMPORTED_CARD, IMPORTED_FILES, LOREBOOK, Vault, folder_name
from .parsing import Json, dump_json
from .vault import open_vault, read_json, read_portrait, read_writings

_DECORATORS = re.compile(r"\A\s*(?:@@.*(?:\n|\Z))+")
_MAX_ARCHIVE_PATH = 200


def export_card(
    folder: Path, kind: Literal["json", "png", "charx"], version: Literal[1, 2, 3] = 3
) -> tuple[str, bytes]:
    """The file's name and content."""
    if kind == "charx" and version != 3:
        raise SoireeError("CHARX holds only version 3 cards. Choose version 3, or JSON or PNG.")
    vault = open_vault(folder)
    writings = read_writings(vault)
    imported = read_json(vault, IMPORTED_CARD)
    with vault.blame(vault.path(IMPORTED_CARD)):
        document = normalise(imported) if imported else {"data": {}}
        document["data"] = overlay(document["data"], writings)
    if lorebook := read_json(vault, LOREBOOK):
        document["data"]["character_book"] = lorebook
    write = {"json": _json, "png": _png, "charx": _charx}[kind]
    return f"{folder_name(writings.properties.name)}.{kind}", write(document, _files(vault), _portrait(vault), version)


def _files(vault: Vault) -> dict[str, bytes]:
    path = vault.path(IMPORTED_FILES)
    with vault.blame(path):
        return archive.unpack(packed)[0] if (packed := vault.read(path)) else {}


def _portrait(vault: Vault) -> Picture | None:
    if not (found := read_portrait(vault)):
        return None
    path, content = found
    with vault.blame(path):
        return Picture(content=png.without_text(content), ending=portraits.ending_of(content))


def _json(document: Json, files: dict[str, bytes], portrait: Picture | None, version: int) -> bytes:
    data = document["data"]
    assets.inline(data, files)
    if portrait and version == 3:
        assets.set_icon(data, assets.data_uri(portrait.content, portrait.ending), portrait.ending)
    return _dump(document, version)


def _png(document: Json, files: dict[str, bytes], portrait: Picture | None, version: int) -> bytes:
    data = document["data"]
    files = assets.rehouse(data, files, assets.IN_PNG, png.MAX_KEYWORD - len(png.ASSET_KEYWORD))
    if portrait and assets.listed(data):
        assets.set_icon(data, assets.OWN_PICTURE, "png")
    # Apps that know nothing of V3 read `chara`.
    payloads = {"chara": _dump(document, min(version, 2))}
    if version == 3:
        payloads["ccv3"] = _dump(document, 3)
    if version > 1:
        payloads |= {png.ASSET_KEYWORD + path: content for path, content in files.items()}
    if portrait is None:
        return png.embed(portraits.blank_png(), payloads)
    return png.embed(portrait.content if portrait.ending == "png" else portraits.as_png(portrait.content), payloads)


def _charx(document: Json, files: dict[str, bytes], portrait: Picture | None, version: int) -> bytes:
    data = document["data"]
    files = assets.rehouse(data, files, assets.IN_ARCHIVE, _MAX_ARCHIVE_PATH)
    if portrait:
        path = f"assets/icon/images/main.{portrait.ending}"
        while path in files:
            path = path.replace("main", "main_")
        files[path] = portrait.content
        assets.set_icon(data, assets.IN_ARCHIVE + path, portrait.ending)
    return archive.pack(files | {CHARX_CARD: _dump(document, version)})


def _dump(document: Json, version: int) -> bytes:
    required: Json = dict.fromkeys((*V1_FIELDS, *V2_TEXTS), "") | {field: [] for field in V2_LISTS}
    data = required | document["data"]
    if version == 1:
        flat = {key: value for key, value in data.items() if key in V1_FIELDS or key not in KNOWN_FIELDS}
        return dump_json(flat | ({OLD_NAMES["creator_notes"]: data["creator_notes"]} if data["creator_notes"] else {}))
    if version == 3:
        data.setdefault("group_only_greetings", [])
    elif isinstance(data.get("character_book"), dict):
        data["character_book"] = _without_decorators(data["character_book"])
    # SillyTavern repeats these outside `data`, where an edit must show as well.
    repeated = {field: data[field] for field in V1_FIELDS if field in document}
    spec = {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0"}
    return dump_json(spec | document | spec | repeated | {"data": data})


def _without_decorators(book: Json) -> Json:
    """A V2 reader would put V3's `@@` lines into its prompts."""
    book = copy.deepcopy(book)
    entries = book.get("entries")
    for entry in entries if isinstance(entries, list) else []:
        if isinstance(entry, dict) and isinstance(entry.get("content"), str):
            entry["content"] = _DECORATORS.sub("", entry["content"])
    return book
