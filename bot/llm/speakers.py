"""Models copy the `Name: text` form of their history, for themselves and then for everyone else."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from bot.domain.markup import code_finder
from bot.domain.naming import EVERYDAY, TITLES, any_of, short_forms
from bot.domain.prose import LINE_START


def own_part(text: str, own_names: Sequence[str], other_names: Sequence[str]) -> tuple[str, bool]:
    """The text up to another speaker's label, without the speaker's own labels; and whether another did start."""
    labels = _labels(tuple(own_names), tuple(other_names))
    in_code = code_finder(text)
    kept: list[str] = []
    position = 0
    for label in labels.finditer(text):
        if in_code(label.start()):
            continue
        kept.append(text[position : label.start()])
        if label["other"]:
            return "".join(kept).strip(), True
        kept.append(label["unclosed"] or "")
        position = label.end()
        # A label on a line of its own takes that line with it.
        while text[position : position + 1] == "\n":
            position += 1
    return "".join([*kept, text[position:]]).strip(), False


@lru_cache(maxsize=512)
def _labels(own_names: tuple[str, ...], other_names: tuple[str, ...]) -> regex.Pattern[str]:
    own = frozenset(own_names) | (_short(own_names) - {name.lower() for name in other_names})
    other = frozenset(other_names) | _short(other_names)
    mine, theirs = _label(own), _label(other)
    return regex.compile(
        rf"{LINE_START}(?:(?:{mine}){{1,8}}+(?P<other>{theirs})?|(?P<other>{theirs}))", regex.IGNORECASE
    )


def _short(names: Sequence[str]) -> set[str]:
    return {word.lower() for name in names for word in short_forms(name)} - EVERYDAY - TITLES


def _label(names: frozenset[str]) -> str:
    name = any_of(names)
    manner = r"(?: ?\([^()\n]{1,60}+\))?"
    speaker = rf"(?:{name}|[\[<【]{name}[\]>】]){manner}"
    colon = r" ?[:：](?!(?<=\d:)\d)"
    forms = (
        rf"(?P<marks>[*_]{{1,3}}+){speaker}(?:{colon}(?P=marks)|(?P=marks){manner}{colon})",
        # In "*Mira: nods*" the mark belongs to what follows.
        rf"(?P<unclosed>[*_]{{0,3}}+){speaker}{colon}",
        rf"(?:\*\*)?[\[【]{name}:?[\]】](?:\*\*)?(?!\()",
        # A heading: the name alone on its line, with text below.
        rf"(?:\*\*{name}\*\*|(?<=# ){name})(?=[ \r]*+\n)",
    )
    return rf"(?:#{{1,4}} )?(?:{'|'.join(forms)})[^\S\n]*+"
