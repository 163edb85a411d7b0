"""Keys in the form `/pattern/flags`, which are JavaScript's regular expressions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from time import thread_time

import regex

from ..limits import Unreadable

LONGEST = 2000
MOST_UNROLLED = 300
"""Beyond a few times its own length. The library writes out each repeat that must match, so `(a{999}){999}` would be
slow before any search began."""
MOST_NESTED = 30
SECONDS_EACH, SECONDS_IN_ALL = 0.05, 0.25

MACRO = re.compile(r"\{\{[^{}]*\}\}|(?<![?k])<(?:user|char|bot)>", re.IGNORECASE)

_SHAPE = re.compile(r"/((?:\\.|\[(?:\\.|[^\]\\])*+\]|[^/\\\[])++)/([dgimsuvy]*)", re.DOTALL)
_ESCAPE = r"\\(?:u\{[0-9a-fA-F]+\}|u[dD][89abAB]\w\w\\u[dD]\w{3}|u\w{4}|x\w\w|[pP]\{[\w=]+\}|k<\w+>|c[A-Za-z]|.)"
_PIECE = re.compile(
    rf"(?P<escape>{_ESCAPE})|(?P<set>\[(?:\\.|[^\]\\])*+\])|(?P<open>\((?:\?(?:[ims-]*:|[=!]|<[=!]|<\w+>))?)"
    r"|(?P<repeat>(?:[*+?]|\{(?P<least>\d+)(?:,\d*)?\})\??)|.",
    re.DOTALL,
)
_IN_SET = re.compile(rf"{_ESCAPE}|[\[\]]", re.DOTALL)
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
_SAME_LETTERS = "dDsSwWbBfnrtvxu"


def is_pattern(key: str) -> bool:
    return key.startswith("/") and _SHAPE.fullmatch(key) is not None


def pieces_of(key: str) -> Iterator[re.Match[str]]:
    return _PIECE.finditer(key[1:].rpartition("/")[0])


def with_names(key: str, fill: Callable[[str], str]) -> str:
    """What a macro gives is only ever text, whatever a player calls themself."""
    return MACRO.sub(lambda macro: re.sub(r"\W", r"\\\g<0>", fill(macro[0])), key)


def compile_pattern(key: str) -> regex.Pattern[str]:
    shape = _SHAPE.fullmatch(key)
    assert shape, "only patterns are compiled"
    source, flags = shape.groups()
    if len(source) > LONGEST:
        raise Unreadable(f"is over the limit of {LONGEST:,} characters")
    try:
        ours = _translate(source, multiline="m" in flags)
        options = sum(value for flag, value in _FLAGS.items() if flag in flags)
        return regex.compile(rf"\A(?:{ours})" if "y" in flags else ours, options | regex.V0, cache_pattern=False)
    except Unreadable:
        raise
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise Unreadable("is not a valid pattern") from error


def _translate(source: str, *, multiline: bool) -> str:
    """What JavaScript lacks, such as recursion and fuzzy matching, becomes plain text or an error."""
    pieces: list[str] = []
    sizes, last = [0], 0
    for piece in _PIECE.finditer(source):
        text = piece[0]
        if piece["open"]:
            if len(sizes) > MOST_NESTED:
                raise Unreadable("has too many brackets within brackets")
            sizes.append(0)
            last = 0
        elif piece["repeat"]:
            if not last:
                raise regex.error("nothing to repeat")
            sizes[-1] += last * int(piece["least"] or text.startswith("+"))
            last = 0
        else:
            last = sizes.pop() + 1 if text == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
            text = _atom(text, multiline=multiline)
        if sizes[-1] > MOST_UNROLLED + 4 * len(source):
            raise Unreadable("repeats too much")
        pieces.append(text)
    return "".join(pieces)


def _atom(text: str, *, multiline: bool) -> str:
    if text in (r"\b", r"\B", r"\w", r"\W", r"\d", r"\D"):
        return f"(?a:{text})"
    if text.startswith("\\"):
        return _escape(text)
    if text.startswith("["):
        inside = _IN_SET.sub(lambda found: _escape(found[0]), text[1:-1])
        return {"[]": "(?!)", "[^]": r"[\s\S]"}.get(text, f"[{inside}]")
    if text == "$" and not multiline:
        return r"\Z"
    return regex.escape(text) if text in "{}]" else text


def _escape(text: str) -> str:
    if text.startswith(r"\u{"):
        return regex.escape(chr(int(text[3:-1], 16)))
    if text.count(r"\u") == 2:
        return bytes.fromhex(text.replace(r"\u", "")).decode("utf-16-be")
    if text.startswith(r"\k<"):
        return f"(?P={text[3:-1]})"
    if text.startswith(r"\c") and len(text) > 2:
        return regex.escape(chr(ord(text[2]) % 32))
    letter = text[-1]
    return text if len(text) > 2 or letter in _SAME_LETTERS or letter.isdigit() else regex.escape(letter)


@dataclass
class Stopwatch:
    """The time that one turn has for patterns. Nothing is held against a pattern afterwards, since the text that
    made it slow may have been a whisper."""

    began: float = field(default_factory=thread_time)
    too_slow: set[regex.Pattern[str]] = field(default_factory=set)
    ran_out: bool = False

    def finds(self, pattern: regex.Pattern[str], text: str) -> bool:
        if self.ran_out or pattern in self.too_slow:
            return False
        try:
            return pattern.search(text, timeout=SECONDS_EACH) is not None
        except (TimeoutError, MemoryError):
            self.too_slow.add(pattern)
            return False
        finally:
            self.ran_out = thread_time() - self.began > SECONDS_IN_ALL
