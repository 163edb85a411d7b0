"""Finds what is said out of character, by a player or by a model."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import regex

from .prose import INVISIBLE, LINE_START, stitch

_OOC = r"(?:OOC|out[ -]of[ -]character)(?: note)?"
_MARKS = r"[*_]{0,3}+"
OOC_LABEL = rf"{_MARKS}(?:{_OOC}{_MARKS} ?[:：]|[(\[]{_OOC}[)\]])"
"""Puts what follows it out of character."""

_START = regex.compile(
    rf"(?P<line>{LINE_START}{OOC_LABEL}|(?<![^\n])[^\n():.!?]{{1,40}}+\({_OOC}\){_MARKS}:|(?<!\S){_MARKS}OOC{_MARKS}:)"
    rf"|(?:{LINE_START}|(?<=\)\))[ \t]*+)(?P<slashes>//)"
    r"|(?P<double>\(\()(?P<bang>\s*+!)?"
    rf"|(?P<single>[(\[]) ?{_MARKS}(?:OOC\b|{_OOC}:)",
    regex.IGNORECASE,
)
_NARROW = str.maketrans("（）！［］【】", "()![][]")
_BRACKET = regex.compile(r"[()\[\]]")
_DOUBLE_CLOSE = regex.compile(r"\){2,}")
_SAD_FACE = regex.compile(r"(?<=[:;]['-]?)\(++(?!\S)")
_BRACKET_RUN = regex.compile(rf"[(（](?:[\s{INVISIBLE}]*+[(（])++(?P<bang>[\s{INVISIBLE}]*+[!！])?")


class Aside(NamedTuple):
    start: int
    end: int
    direction: str | None = None
    """The words within, when it has the form of a stage direction."""


def find_asides(text: str, *, slashes: bool, spared: Callable[[int], bool] = lambda position: False) -> Iterator[Aside]:
    """The asides in order. Only one in the form of a stage direction can start at a spared position."""
    narrow = text if text.isascii() else text.translate(_NARROW)
    brackets: _Brackets | None = None
    position = floor = 0
    while found := _START.search(narrow, position):
        start, position = found.span()
        if (found["slashes"] and not slashes) or (spared(start) and not found["bang"]):
            continue
        if found["line"] or found["slashes"]:
            line_end = narrow.find("\n", position)
            aside = Aside(start, line_end if line_end >= 0 else len(text))
        else:
            brackets = brackets or _Brackets(narrow)
            end = brackets.end_of_double(start, bool(found["bang"])) if found["double"] else brackets.end_of(start)
            if end is None:
                position = start + 1
                continue
            closed = narrow.endswith("))", position, end)
            direction = text[position : end - 2 if closed else end].strip() if found["bang"] else None
            aside = Aside(*_with_its_marks(text, start, end, floor), direction)
        yield aside
        position = floor = aside.end


def without(text: str, asides: Iterable[Aside]) -> str:
    """The text that is left, in which nothing can be read as a stage direction."""
    fragments, position = [], 0
    for aside in asides:
        fragments.append(text[position : aside.start])
        position = aside.end
    return defuse(stitch([*fragments, text[position:]]))


def defuse(text: str) -> str:
    """Breaks whatever looks like the start of a stage direction, as fragments may once they are joined."""
    return _BRACKET_RUN.sub(lambda run: "(!" if run["bang"] else run[0], text)


def _with_its_marks(text: str, start: int, end: int, floor: int) -> tuple[int, int]:
    """Takes in the Markdown around an aside, which would otherwise be left enclosing nothing."""
    left, right = start, end
    while left > floor and text[left - 1] in "*_~|`" and text[left - 1] == text[right : right + 1]:
        left, right = left - 1, right + 1
    return (left, right) if left == floor or text[left - 1].isspace() else (start, end)


class _Brackets:
    """Every bracket's partner, found in one pass, so that no run of unclosed ones is read twice."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._double_closes = [close.span() for close in _DOUBLE_CLOSE.finditer(text)]
        self._ends: dict[int, int] = {}
        waiting: dict[str, list[int]] = {")": [], "]": []}
        for bracket in _BRACKET.finditer(text):
            if bracket[0] not in waiting:
                waiting[")" if bracket[0] == "(" else "]"].append(bracket.start())
            elif waiting[bracket[0]]:
                self._ends[waiting[bracket[0]].pop()] = bracket.end()

    def end_of(self, start: int) -> int:
        return self._ends.get(start, len(self._text))

    def end_of_double(self, start: int, is_direction: bool) -> int | None:
        """None when the two brackets open no aside, as in `((a + b) * c)` or `:((`."""
        balanced = self._ends.get(start)
        if balanced and self._text.endswith("))", start, balanced):
            return balanced
        if _SAD_FACE.match(self._text[max(start - 2, 0) : start + 8], min(start, 2)) and not is_direction:
            return None
        # A face such as :) or :( within the aside has upset the count, or the aside was left open.
        index = bisect_left(self._double_closes, (start, start))
        if index < len(self._double_closes):
            close_start, close_end = self._double_closes[index]
            if not balanced or self._text.find("((", start + 2, close_start) < 0:
                return close_end
        return None if balanced and not is_direction else self.end_of(start)
