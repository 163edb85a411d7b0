"""The macros of character cards, such as `{{char}}` and `{{random:a,b}}`."""

import random
import re
from collections import deque
from datetime import UTC, datetime, timedelta
from functools import cached_property

_MAX_NESTING = 8
_MAX_DICE = 100

_TOKEN = re.compile(r"(\{\{(?!\{)|\}\}|<(?:bot|char|user)>)", re.IGNORECASE | re.ASCII)
_TRIM = re.compile(r"\{\{trim\}\}", re.IGNORECASE)
_HEAD = re.compile(r"\s*(//|\w*)(?:\s*(::?))?")
_COMMA = re.compile(r"(?<!\\),")
_DOUBLE_COLON = re.compile("::")
_DICE = re.compile(r"(?:(\d{0,3})d)?([1-9]\d{0,8})([+-]\d{1,9})?", re.IGNORECASE)
_OFFSET = re.compile(r"[+-](?:1[0-4]|0?\d)")

_COMMENTS = ("//", "comment", "hidden_key")
_CONSTANTS = {
    "newline": "\n",
    "idle_duration": "a moment",
    "noop": "",
    "trim": "",
    # These name fields that the prompt holds already.
    **dict.fromkeys(("description", "personality", "scenario", "manifesto", "persona"), ""),
}
_MOMENTS = {
    "time": ("{hour}:{now:%M} {half}", "now"),
    "isotime": ("{now:%H:%M}", "now"),
    "date": ("{now:%B} {now.day}, {now.year}", "today"),
    "isodate": ("{now:%Y-%m-%d}", "today"),
    "weekday": ("{now:%A}", "today"),
}
"""Each one's format, and what stands in for it without a clock."""


def expand(
    text: str,
    *,
    char: str,
    user: str,
    original: str = "",
    seed: int = 0,
    now: datetime | None = None,
    group: str = "",
) -> str:
    """The same arguments always give the same text. A macro that we do not know stays as it was typed."""
    if "{{" not in text and "<" not in text:
        return text
    names = {"char": char, "bot": char, "user": user, "group": group or char}
    return _Expansion(text, names, original, seed, now).run()


class _Settled(str):
    """A macro's result, in which commas, colons and braces mean nothing."""

    __slots__ = ()


class _Expansion:
    def __init__(self, text: str, names: dict[str, str], original: str, seed: int, now: datetime | None) -> None:
        self.text, self.names, self.original, self.seed, self.now = text, names, original, seed, now

    @cached_property
    def chance(self) -> random.Random:
        return _chance(self.seed, self.text)

    def run(self) -> str:
        pieces: list[str] = []
        # Forgetting the outermost braces bounds how often one character is copied, which keeps the time linear.
        opened: deque[int] = deque(maxlen=_MAX_NESTING)
        for place, piece in enumerate(_TOKEN.split(_trimmed(self.text))):
            if place % 2 == 0:
                pieces.append(piece)
            elif piece == "{{":
                opened.append(len(pieces))
                pieces.append(piece)
            elif piece != "}}":
                pieces.append(_Settled(self.names[piece[1:-1].lower()]))
            elif opened:
                start = opened.pop()
                value = self._value(pieces[start + 1 :])
                pieces[start:] = [_Settled("".join(pieces[start:]) + piece if value is None else value)]
            else:
                pieces.append(piece)
        return "".join(pieces)

    def _value(self, inside: list[str]) -> str | None:
        head = _HEAD.match(inside[0])
        assert head, "the pattern matches the empty text"
        name, colons = head[1].lower(), head[2]
        pieces = [inside[0][head.end() :], *inside[1:]]
        argument = "".join(pieces).strip()
        if name == "//" or (name in _COMMENTS and colons):
            return ""
        if name in ("random", "pick") and colons:
            options = _options(pieces, _DOUBLE_COLON if colons == "::" else _COMMA)
            # A pick depends on its options alone, so it agrees with itself wherever it is written.
            return (self.chance if name == "random" else _chance(self.seed, "|".join(options))).choice(options)
        if name == "roll":
            return self._roll(argument)
        if name == "reverse" and colons:
            return argument[::-1]
        if name == "time_utc" and _OFFSET.fullmatch(argument or "+0"):
            return _moment("time", self.now and self.now.astimezone(UTC) + timedelta(hours=int(argument or 0)))
        return None if argument or colons else self._plain(name)

    def _plain(self, name: str) -> str | None:
        if name == "original":
            # Only once, or a short card could repeat a long prompt without end.
            original, self.original = self.original, ""
            return _Expansion(original, self.names, "", self.seed, self.now).run()
        if name in _MOMENTS:
            return _moment(name, self.now)
        return self.names.get(name, _CONSTANTS.get(name))

    def _roll(self, formula: str) -> str | None:
        dice = _DICE.fullmatch(formula.replace(" ", ""))
        if not dice or (count := int(dice[1] or 1)) > _MAX_DICE:
            return None
        return str(sum(self.chance.choices(range(1, int(dice[2]) + 1), k=count)) + int(dice[3] or 0))


def _chance(seed: int, text: str) -> random.Random:
    return random.Random(f"{seed}:{text}".encode(errors="replace"))


def _trimmed(text: str) -> str:
    parts = _TRIM.split(text)
    if len(parts) == 1:
        return text
    first, *middle, last = parts
    return "{{noop}}".join((first.rstrip("\r\n"), *(part.strip("\r\n") for part in middle), last.lstrip("\r\n")))


def _options(pieces: list[str], separator: re.Pattern[str]) -> list[str]:
    options: list[list[str]] = [[]]
    for piece in pieces:
        if isinstance(piece, _Settled):
            options[-1].append(piece)
        else:
            first, *others = (part.replace("\\,", ",") for part in separator.split(piece))
            options[-1].append(first)
            options.extend([other] for other in others)
    return ["".join(option).strip(" ") for option in options]


def _moment(name: str, now: datetime | None) -> str:
    pattern, timeless = _MOMENTS[name]
    if now is None:
        return timeless
    return pattern.format(now=now, hour=now.hour % 12 or 12, half="AM" if now.hour < 12 else "PM")
