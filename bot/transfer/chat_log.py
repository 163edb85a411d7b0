"""Reading a SillyTavern chat log: one JSON object to a line."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import PurePath
from typing import Annotated, Any, BinaryIO

import ijson
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from bot.characters.limits import OverLimit, Unreadable
from bot.characters.parsing import Json, complaint, parse_json, respell
from bot.characters.writings import Name, Text, clean_name
from bot.domain.base import Noun, name_key
from bot.domain.line import HOST, NARRATOR, Kind, Way
from bot.domain.salon import MAX_SEATS
from bot.prompting.brief import GUEST
from bot.prompting.macros import expand

from .chat_dates import moment_of
from .records import LONGEST_TEXT, Chair, Circle, Guest, Record, Remark, Said, Scene

LONGEST_ROW = 16 << 20
"""A message may carry a picture."""
SCENE, HIDDEN = "chat", "hidden"
_TELLTALES = {"user_name", "chat_metadata", "mes", "is_user"}
_STAFF = {"system", "sillytavern system"}
_REMARKS = {
    "hidden": "Hidden and system messages ({}) are kept for the game master's transcript only.",
    "crowd": f"A Salon has {MAX_SEATS} seats, so further speakers' lines ({{}}) became announcements in their names.",
    "undated": "Messages whose dates could not be read ({}) took the date before them.",
    "enclosed": "Pictures and files attached to messages ({}) were left out.",
}


def _unwrapped(value: object) -> object:
    """Chub wraps each text."""
    return value.get("message") if isinstance(value, dict) and "message" in value else value


def _mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


Wording = Annotated[Text, Field(max_length=LONGEST_TEXT), BeforeValidator(_unwrapped)]
Details = Annotated[Json, BeforeValidator(_mapping)]


class _Row(Noun):
    """A message if it has `mes`, and otherwise a header."""

    user_name: Name = ""
    character_name: Name = ""
    chat_metadata: Details = Field(default_factory=dict)

    name: Name = ""
    mes: Wording | None = None
    is_user: bool = False
    is_system: bool = False
    send_date: Any = None
    swipes: tuple[Wording, ...] = ()
    extra: Details = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _as_saved(cls, row: Json) -> Json:
        # Newer files have "unused" for both names.
        given = respell(row, cls.model_fields).items()
        return {
            key: value
            for key, value in given
            if value is not None and not (key.endswith("_name") and value == "unused")
        }


class _Metadata(Noun):
    scenario: Annotated[Text, Field(max_length=LONGEST_TEXT)] = ""


def recognises(head: bytes) -> bool:
    """By the keys of its first object, which may be longer than the head."""
    keys: Json = {}
    with suppress(ijson.JSONError, UnicodeDecodeError):
        for prefix, event, value in ijson.parse(head.lstrip().partition(b"\n")[0], use_float=True, buf_size=16):
            if (prefix, event) == ("", "map_key"):
                keys[value] = None
    return not _TELLTALES.isdisjoint(respell(keys, _TELLTALES))


def read(file: BinaryIO, name: str) -> Iterator[Record]:
    chat = _Chat()
    for number in count(1):
        if not (raw := file.readline(LONGEST_ROW + 1)):
            break
        try:
            yield from chat.take(_row(raw, number))
        except ValidationError as error:
            raise Unreadable(f"In line {number}, {complaint(error)} Correct it and try again.") from error
    yield from chat.close(clean_name(PurePath(name).stem))


def _row(raw: bytes, number: int) -> _Row:
    if len(raw) > LONGEST_ROW:
        raise OverLimit(f"{LONGEST_ROW >> 20} MB for one message, in line {number}")
    try:
        return _Row.model_validate(parse_json(raw))
    except Unreadable as error:
        if isinstance(error.__cause__, json.JSONDecodeError | UnicodeDecodeError):
            raise Unreadable(
                f"Line {number} is cut short, or is not JSON in UTF-8. Export the chat again, as JSONL."
            ) from error
        raise Unreadable(f"Line {number}: {error}") from error


class _Chat:
    def __init__(self) -> None:
        self._user = self._character = self._scenario = ""
        self._latest: datetime | None = None
        self._cast: dict[str, str] = {}
        self._tally: Counter[str] = Counter()

    def take(self, row: _Row) -> Iterator[Record]:
        if row.mes is None:
            self._user, self._character = row.user_name or self._user, row.character_name or self._character
            self._scenario = _Metadata.model_validate(row.chat_metadata).scenario or self._scenario
            return
        self._tally["enclosed"] += any(row.extra.get(key) for key in ("image", "media", "file", "files"))
        if not row.mes:
            return
        kind, speaker, character = self._speaker(row)
        wordings = [row.mes, *row.swipes]
        if kind == Kind.CHARACTER and not self._tally["lines"]:
            # A greeting is saved as its card has it.
            wordings = [expand(each, char=speaker, user=self._user or GUEST, seed=0) or each for each in wordings]
        # The chosen swipe may have been edited since.
        versions = tuple(dict.fromkeys(filter(None, (*wordings[1:], wordings[0]))))
        said_at = moment_of(row.send_date)
        self._latest = said_at or self._latest
        self._tally.update(lines=1, hidden=int(row.is_system), undated=int(bool(row.send_date) and not said_at))
        yield Said(
            scene=SCENE,
            circle=HIDDEN if row.is_system else None,
            kind=kind,
            way=Way.ANNOUNCEMENT if kind == Kind.HOST else Way.ALOUD,
            speaker=speaker,
            character=character,
            text=wordings[0],
            versions=versions if kind == Kind.CHARACTER and len(versions) > 1 else (),
            said_at=self._latest,
            speaks=kind == Kind.PLAYER and not row.is_system,
        )

    def close(self, title: str) -> Iterator[Record]:
        if not self._tally["lines"]:
            raise Unreadable("It holds no messages. Check that it is a SillyTavern chat, exported as JSONL.")
        yield from (Guest(key=key, name=name) for key, name in self._cast.items())
        seats = tuple(Chair(character=key) for key in self._cast)
        yield Scene(key=SCENE, title=title, seats=seats, scenario=self._scenario)
        if self._tally["hidden"]:
            yield Circle(scene=SCENE, key=HIDDEN)
        yield from (Remark(text=text.format(self._tally[what])) for what, text in _REMARKS.items() if self._tally[what])

    def _speaker(self, row: _Row) -> tuple[Kind, str, str | None]:
        if row.is_user:
            return Kind.PLAYER, row.name or self._user or "Player", None
        name, sort = row.name or self._character, row.extra.get("type")
        if row.is_system and (sort or name_key(name) in _STAFF):
            return Kind.HOST, name or HOST, None
        if sort == "narrator" or not name:
            return Kind.HOST, HOST if name == HOST else NARRATOR, None
        if (key := name_key(name)) not in self._cast and len(self._cast) == MAX_SEATS:
            self._tally["crowd"] += 1
            return Kind.HOST, name, None
        return Kind.CHARACTER, self._cast.setdefault(key, name), key
