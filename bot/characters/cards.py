"""Reading character cards: V1, V2 and V3, as JSON, PNG or CHARX."""

import codecs
import re
from pathlib import PureWindowsPath

from pydantic import Field

from bot.domain.base import Noun, name_key
from bot.domain.character import MAX_NAME, Passage

from . import archive, assets, png, portraits
from .card_fields import extensions_of, normalise, talkativeness_of, writings_of
from .fields import PASSAGE_FIELDS, PROPERTY_FIELDS, check_field
from .limits import MAX_LORE_ENTRIES, OverLimit, Unreadable, check_unpacked
from .parsing import Json, blaming, parse_json, respell, tidy
from .writings import DEFAULT, Properties, Prose, Writings, checked_name, checked_properties, clean_name, one_line

CHARX_CARD = "card.json"


class Picture(Noun):
    content: bytes = Field(repr=False)
    ending: str


class Card(Noun):
    writings: Writings
    warnings: tuple[str, ...] = ()
    """What the importer should be told, one sentence each."""
    portrait: Picture | None = None
    document: Json = Field(default_factory=dict, repr=False)
    """The JSON as it came, less the lorebook, so that an export can give back what we have no use for."""
    lorebook: Json | None = Field(default=None, repr=False)
    files: dict[str, bytes] = Field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.writings.properties.name

    def renamed(self, name: str) -> "Card":
        """The card's text still speaks of the old name, so `{{char}}` goes on giving that."""
        name, nickname = checked_name(name), self.writings.properties.nickname
        if not nickname and name_key(name) != name_key(self.name):
            nickname = self.name
        return self.model_copy(update={"writings": self.writings.with_properties(name=name, nickname=nickname)})


def blank_card(name: str, **fields: str) -> Card:
    """A new character. The fields have the keys of `FIELDS`."""
    for key in fields:
        check_field(key)
    typed = {PROPERTY_FIELDS[key]: text for key, text in (fields | {"name": name}).items() if key in PROPERTY_FIELDS}
    passages = {
        kind: (Passage(name=DEFAULT, text=text),)
        for key, kind in PASSAGE_FIELDS.items()
        if (text := tidy(fields.get(key, "")))
    }
    properties = Properties.model_validate(checked_properties(typed))
    return Card(writings=Writings(properties=properties, prose=Prose.model_validate(fields), **passages))


def read_card(data: bytes, filename: str) -> Card:
    """The format is told from the content; the file's name serves only in messages and for a nameless card."""
    path = PureWindowsPath(filename)  # It understands both kinds of separator.
    with blaming(one_line(path.name) or "card"):
        check_unpacked(len(data))
        text, files, cover = _open(data)
        document = normalise(parse_json(text))
        fields = document["data"]
        lorebook = _take_lorebook(fields)
        writings = writings_of(fields)
        warnings = _warnings(document, lorebook)
        if not writings.properties.name:
            writings = writings.with_properties(name=clean_name(path.stem) or "Unnamed")
            warnings.append(f"The card has no name, so the character is called {writings.properties.name}.")
        portrait = _take_portrait(fields, files, cover, warnings)
    return Card(
        writings=writings,
        warnings=tuple(warnings),
        portrait=portrait,
        document=document,
        lorebook=lorebook,
        files=files,
    )


def _open(data: bytes) -> tuple[bytes, dict[str, bytes], bytes]:
    """The card's JSON, the files that came with it, and the picture that it travelled in or behind."""
    is_png = data.startswith(png.SIGNATURE)
    if is_png:
        text, files = png.read_embedded(data)
        if text is not None:
            return text, files, data
    if archive.is_archive(data):
        return _open_charx(data)
    if is_png or data.startswith((b"\xff\xd8\xff", b"RIFF", b"GIF8")):
        raise Unreadable(
            "It is a picture with no card inside. Previews and resized copies lose the card, "
            "so download the original PNG, or its JSON or CHARX."
        )
    text = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not text:
        raise Unreadable("It is empty. Download or export the card again.")
    if not text.startswith((b"{", b"[")):
        raise Unreadable(
            "It is not a character card. Use a PNG, a CHARX, or JSON saved as UTF-8 with nothing before its first `{`."
        )
    return data, {}, b""


def _open_charx(data: bytes) -> tuple[bytes, dict[str, bytes], bytes]:
    members, cover = archive.unpack(data)
    cards = [name for name in members if name.rpartition("/")[2].lower() == CHARX_CARD]
    if not cards:
        raise Unreadable(f"The archive has no `{CHARX_CARD}`. Export the character again as CHARX.")
    # Zipping a card's folder by hand puts everything one level down.
    card = min(cards, key=len)
    root, text = card[: -len(CHARX_CARD)], members.pop(card)
    files = {name.removeprefix(root): content for name, content in members.items() if name.startswith(root)}
    return text, {name: content for name, content in files.items() if name.lower() not in ("", CHARX_CARD)}, cover


def _take_lorebook(fields: Json) -> Json | None:
    if not isinstance(fields.get("character_book"), dict):
        return None
    book = respell(fields.pop("character_book"), ["entries"])
    if _entry_count(book) > MAX_LORE_ENTRIES:
        raise OverLimit(f"{MAX_LORE_ENTRIES:,} lorebook entries")
    return book


def _entry_count(book: Json | None) -> int:
    entries = (book or {}).get("entries")
    return len(entries) if isinstance(entries, list | dict) else 0


def _take_portrait(fields: Json, files: dict[str, bytes], cover: bytes, warnings: list[str]) -> Picture | None:
    icon = assets.find_icon(fields, files)
    candidates = [content for content in (icon, cover) if content]
    for content in candidates:
        try:
            portrait = Picture(content=png.without_text(content), ending=portraits.ending_of(content))
        except OverLimit:
            raise
        except Unreadable:
            continue
        if content is icon:
            assets.release_icon(fields, files)
        return portrait
    if candidates:
        warnings.append("The card's picture cannot be read. Add one with `/character portrait`.")
    return None


def _warnings(document: Json, lorebook: Json | None) -> list[str]:
    fields = document["data"]
    extensions = extensions_of(fields)
    version = re.match(r"\d+(\.\d+)?", str(document.get("spec_version")))
    depth_prompt = extensions.get("depth_prompt")
    notes = {
        "The card is of a version newer than 3.0, so some of it may go unused.": version and float(version[0]) > 3,
        f"The name was cut to {MAX_NAME} characters.": len(one_line(str(fields.get("name")))) > MAX_NAME,
        "The card's talkativeness is not a number from 0 to 1, so 0.5 is used.": talkativeness_of(fields) is None,
        "The card's lorebook is in play. `/lore test` shows what wakes it.": _entry_count(lorebook),
        "The card's scripts are kept for export, but are never run.": extensions.get("regex_scripts"),
        "The card's depth prompt is not used. To use its text, put it in the closing note.": (
            isinstance(depth_prompt, dict) and depth_prompt.get("prompt")
        ),
    }
    return [note for note, applies in notes.items() if applies]
