"""Keeps what a person says in character, and drops the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from bot.domain.asides import OOC_LABEL, Aside, find_asides, without
from bot.domain.prose import INVISIBLE, is_blank, stitch
from bot.domain.template import Marks

_WHOLLY_OUT = regex.compile(rf"[\s{INVISIBLE}]*+(?://|{OOC_LABEL})", regex.IGNORECASE)
_ONLY_MARKS = regex.compile(rf"[\s{INVISIBLE}\p{{P}}~|`>]*+")
_DOUBLE_BRACKETS = Marks("((", "))")
"""`find_asides` knows these, and more of the ways in which people mistype them."""


@dataclass(frozen=True)
class Said:
    text: str
    """What the cast may read; empty when nothing is left."""
    speaks: bool
    """Whether there is more to it than stage directions."""


def in_character(text: str, *, from_gm: bool, marks: Marks | None = None) -> Said:
    """A message that opens with `//` or `OOC:` is out of character to its end; a later line, to the line's end.

    `marks` are the template's. Where they are themselves `//` or `OOC:`, the first line is like any other.
    """
    if _WHOLLY_OUT.match(text) and not (marks and _line_start(marks).match(text)):
        return Said("", speaks=False)
    asides = _merged([*_marked(text, marks), *find_asides(text, slashes=True)])
    speech = without(text, asides)
    # "..." is a line when it is all that was typed, but not when it merely trails an aside.
    speaks = not (_ONLY_MARKS.fullmatch(speech) if asides else is_blank(speech))
    directions = [_direction(aside, marks) if from_gm else "" for aside in asides]
    if not any(directions):
        return Said(speech if speaks else "", speaks)

    fragments: list[list[str]] = [[]]
    position = 0
    for aside, direction in zip(asides, directions, strict=True):
        fragments[-1] += [text[position : aside.start], direction]
        if not direction:
            fragments.append([])
        position = aside.end
    fragments[-1].append(text[position:])
    return Said(stitch(map("".join, fragments)), speaks)


def unmarked(reply: str, marks: Marks | None) -> str:
    """A model's reply, less what it wrote in the template's marks."""
    asides = list(_marked(reply, marks))
    return without(reply, asides) if asides else reply


def _direction(aside: Aside, marks: Marks | None) -> str:
    words = aside.direction or ""
    words = without(words, _merged([*_marked(words, marks), *find_asides(words, slashes=False)]))
    return "" if is_blank(words) else f"((! {words}))"


def _marked(text: str, marks: Marks | None) -> Iterator[Aside]:
    if marks is None or marks == _DOUBLE_BRACKETS:
        return
    spans = _wrapped(text, marks) if marks.closing else _prefixed(text, marks)
    for start, end, words in spans:
        inside = words.strip()
        yield Aside(start, end, inside[1:].strip() if inside.startswith(("!", "！")) else None)


def _line_start(marks: Marks) -> regex.Pattern[str]:
    return regex.compile(rf"(?im)^[ \t{INVISIBLE}]*+{regex.escape(marks.opening)}(?P<words>.*)")


def _prefixed(text: str, marks: Marks) -> Iterator[tuple[int, int, str]]:
    return ((*line.span(), line["words"]) for line in _line_start(marks).finditer(text))


def _wrapped(text: str, marks: Marks) -> Iterator[tuple[int, int, str]]:
    """Marks may nest, and one that is left open holds to the end. The mouth of `:)` or `:(` is no mark."""
    opening, closing = ("(?<![:;]-?)" * (mark in "()") + regex.escape(mark) for mark in marks)
    depth = start = inside = 0
    for mark in regex.finditer(rf"(?i)(?P<opens>{opening})|{closing}", text):
        if mark["opens"] and not (depth and marks.opening == marks.closing):
            if not depth:
                start, inside = mark.span()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, mark.end(), text[inside : mark.start()]
    if depth:
        yield start, len(text), text[inside:]


def _merged(asides: list[Aside]) -> list[Aside]:
    """Of two that overlap, the first takes in the other."""
    merged: list[Aside] = []
    for aside in sorted(asides, key=lambda each: each.start):
        if merged and aside.start < merged[-1].end:
            first = merged[-1]
            direction = first.direction or (aside.direction if aside.start == first.start else None)
            merged[-1] = Aside(first.start, max(first.end, aside.end), direction)
        else:
            merged.append(aside)
    return merged
