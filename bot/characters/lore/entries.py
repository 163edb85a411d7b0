"""One entry of a lorebook, whichever format it came in."""

import hashlib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from bot.domain.base import name_key

from ..limits import Unreadable
from ..parsing import Json, tidy
from ..writings import one_line
from .keys import Key
from .patterns import is_pattern

MOST_SCANNED = 200
OUTLET = 7

_AT_DEPTH = 4
_PLACES = {"beforechar": 0, "afterchar": 1}
# Before and after the character, around its examples, in the history, around the author's note.
_PROMPT_ORDER = (0, 1, 5, 6, _AT_DEPTH, 2, 3)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NOISE = re.compile(r"[\s_-]")
_DECORATOR = re.compile(r"@@(@?)(\w+)[^\S\n]*(.*)\s*")
_HONOURED = {"activate", "dont_activate", "depth", "role", "scan_depth", "activate_only_after"}
_HONOURED |= {"additional_keys", "exclude_keys"}


class Logic(IntEnum):
    ANY = 0
    NOT_ALL = 1
    NONE = 2
    ALL = 3


class Condition(NamedTuple):
    logic: Logic
    keys: tuple[Key, ...]

    def holds(self, is_present: Callable[[Key], bool]) -> bool:
        found = (any if self.logic in (Logic.ANY, Logic.NONE) else all)(map(is_present, self.keys))
        return found == (self.logic in (Logic.ANY, Logic.ALL))


class Speakers(NamedTuple):
    names: frozenset[str]
    tags: frozenset[str]
    excluded: bool


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    id: str
    """The same wherever the same entry is attached, so that its timers outlast a new upload of its book."""
    number: int
    """Its place in the file, which settles ties."""
    label: str
    content: str
    keys: tuple[Key, ...]
    conditions: tuple[Condition, ...]
    constant: bool
    scan_depth: int | None
    order: float
    priority: float
    place: tuple[int, int] | None
    """Where it stands among the others. None: at an outlet, so never told."""
    probability: float
    groups: frozenset[str]
    group_weight: float
    group_override: bool
    exclude_recursion: bool
    prevent_recursion: bool
    only_by_recursion: bool
    sticky: int
    cooldown: int
    delay: int
    speakers: Speakers | None

    @property
    def all_keys(self) -> tuple[Key, ...]:
        return (*self.keys, *(key for condition in self.conditions for key in condition.keys))


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return _NOISE.sub("", name).casefold()


class Fields:
    """An object's values, under any spelling of their names. Null is the same as missing."""

    def __init__(self, *objects: object) -> None:
        """Later ones win."""
        self._values: Json = {
            _plain(name): value
            for each in objects
            if isinstance(each, dict)
            for name, value in each.items()
            if value is not None and value != ""
        }

    def get(self, name: str) -> Any:
        return self._values.get(_plain(name))

    def number(self, name: str, default: float = 0) -> float:
        if (value := self.get(name)) is None:
            return default
        try:
            if math.isfinite(number := float(value)):
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        raise Unreadable(f"`{name}` must be a number.")

    def count(self, name: str) -> int | None:
        return None if self.get(name) is None else max(int(self.number(name)), 0)

    def flag(self, name: str, default: bool = False) -> bool:
        if (value := self.get(name)) is None:
            return default
        if isinstance(value, int | float):
            return bool(value)
        if (truth := _TRUTHS.get(str(value).strip().lower())) is None:
            raise Unreadable(f"`{name}` must be true or false.")
        return truth

    def text(self, name: str) -> str:
        return tidy("\n".join(self._strings(name)))

    def texts(self, name: str) -> list[str]:
        """A list, or one text with commas."""
        value = self.get(name)
        listed = value.split(",") if isinstance(value, str) and not is_pattern(value) else self._strings(name)
        return [text for text in map(tidy, listed) if text]

    def _strings(self, name: str) -> list[str]:
        value = self.get(name)
        values = [each for each in (value if isinstance(value, list) else [value]) if each is not None]
        if any(isinstance(each, dict | list | bool) for each in values):
            raise Unreadable(f"`{name}` must be text.")
        return list(map(str, values))


def read_entry(written: object, number: int) -> Entry | None:
    """None for one that is off or empty."""
    if not isinstance(written, dict | None):
        raise Unreadable("It must be an object, in `{` and `}`.")
    own = Fields(written)
    fields = Fields(written, own.get("extensions"))
    if not own.flag("enabled", True) or own.flag("disable"):
        return None
    content, decorators = _undecorated(own.text("content"))
    forced = decorators.flag("activate")
    if not content or (decorators.flag("dont_activate") and not forced):
        return None

    matching = own.flag("case_sensitive") or fields.flag("case_sensitive"), fields.flag("match_whole_words", True)

    def keys(source: Fields, *names: str) -> tuple[Key, ...]:
        return tuple(Key(text, *matching) for name in names for text in source.texts(name))

    primary = keys(own, "keys", "key")
    # World Info is selective unless it says otherwise, and a card's book is not.
    selective = own.flag("selective", own.get("keysecondary") is not None)
    if (logic := fields.number("selectiveLogic")) not in list(Logic):
        raise Unreadable("`selectiveLogic` must be 0, 1, 2 or 3.")
    conditions = (
        Condition(Logic(int(logic)), keys(own, "secondary_keys", "keysecondary") if selective else ()),
        Condition(Logic.ANY, keys(decorators, "additional_keys")),
        Condition(Logic.NONE, keys(decorators, "exclude_keys")),
    )
    order = own.number("insertion_order", own.number("order", 100))
    depth = (decorators if decorators.get("scan_depth") else fields).count("scan_depth")
    label = own.text("comment") or own.text("name") or (primary[0].text if primary else content)
    return Entry(
        id=hashlib.blake2b(repr((content, primary)).encode(), digest_size=8).hexdigest(),
        number=number,
        label=one_line(label[:60]),
        content=content,
        keys=primary,
        conditions=tuple(condition for condition in conditions if condition.keys),
        constant=forced or own.flag("constant"),
        scan_depth=depth and min(depth, MOST_SCANNED),
        order=order,
        priority=own.number("priority", order),
        place=_place(fields, decorators),
        probability=fields.number("probability", 100) if fields.flag("useProbability", True) else 100,
        groups=frozenset(fields.texts("group")),
        group_weight=fields.number("group_weight", 100),
        group_override=fields.flag("group_override"),
        exclude_recursion=fields.flag("exclude_recursion"),
        prevent_recursion=fields.flag("prevent_recursion"),
        only_by_recursion=fields.flag("delay_until_recursion"),
        sticky=fields.count("sticky") or 0,
        cooldown=fields.count("cooldown") or 0,
        delay=decorators.count("activate_only_after") or fields.count("delay") or 0,
        speakers=_speakers(Fields(fields.get("characterFilter"))),
    )


def _undecorated(content: str) -> tuple[str, Fields]:
    found: Json = {}
    start, wants_fallback = 0, True
    while line := _DECORATOR.match(content, start):
        start, name = line.end(), line[2].lower()
        if wants_fallback or not line[1]:
            wants_fallback = name not in _HONOURED
            if name.endswith("_keys") and name in found:
                found[name] += f",{line[3]}"
            else:
                found.setdefault(name, line[3].strip() or ("true" if name.endswith("activate") else ""))
    return content[start:], Fields(found)


def _place(fields: Fields, decorators: Fields) -> tuple[int, int] | None:
    if (depth := decorators.count("depth")) is not None:
        return _PROMPT_ORDER.index(_AT_DEPTH), -depth
    named = _plain(str(fields.get("position")))
    position = int(named) if named.isdecimal() and len(named) == 1 else _PLACES.get(named, 0)
    if position == OUTLET:
        return None
    rank = _PROMPT_ORDER.index(position) if position in _PROMPT_ORDER else 0
    return rank, -int(fields.number("depth", 4)) if position == _AT_DEPTH else 0


def _speakers(fields: Fields) -> Speakers | None:
    # SillyTavern names a character by its picture's file.
    names = frozenset(name_key(name).removesuffix(".png").removeprefix("default_") for name in fields.texts("names"))
    tags = frozenset(map(name_key, fields.texts("tags")))
    return Speakers(names, tags, fields.flag("isExclude")) if names or tags else None
