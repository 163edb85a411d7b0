"""Keeps what a person says in character, and drops the rest."""

from dataclasses import dataclass

import regex

from bot.domain.asides import OOC_LABEL, Aside, find_asides, without
from bot.domain.prose import INVISIBLE, is_blank, stitch

_WHOLLY_OUT = regex.compile(rf"[\s{INVISIBLE}]*+(?://|{OOC_LABEL})", regex.IGNORECASE)
_ONLY_MARKS = regex.compile(rf"[\s{INVISIBLE}\p{{P}}~|`>]*+")


@dataclass(frozen=True)
class Said:
    text: str
    """What the cast may read; empty when nothing is left."""
    speaks: bool
    """Whether there is more to it than stage directions."""


def in_character(text: str, *, from_gm: bool) -> Said:
    """A message that opens with `//` or `OOC:` is out of character to its end; a later line, to the line's end."""
    if _WHOLLY_OUT.match(text):
        return Said("", speaks=False)
    asides = list(find_asides(text, slashes=True))
    speech = without(text, asides)
    # "..." is a line when it is all that was typed, but not when it merely trails an aside.
    speaks = not (_ONLY_MARKS.fullmatch(speech) if asides else is_blank(speech))
    directions = [_direction(aside) if from_gm else "" for aside in asides]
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


def _direction(aside: Aside) -> str:
    words = aside.direction or ""
    words = without(words, find_asides(words, slashes=False))
    return "" if is_blank(words) else f"((! {words}))"
