"""Telling a mended typo from a change to the story. In doubt, it is a change."""

from itertools import zip_longest

import regex

from .words import UNSPACED

MOST_RESPELT = 3
SHORTEST_RESPELT = 4
"""In a shorter word one letter is the meaning: “now” and “not”, “can” and “can't”."""

_WORD = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]+"
_PIECE = regex.compile(rf"(?V1){_WORD}|[-+]?\p{{N}}+(?:[.,:]\p{{N}}+)*|[\p{{L}}\p{{M}}\p{{So}}\p{{Sc}}]|~~")
_APOSTROPHE = regex.compile("['’]")


def pieces(text: str) -> list[str]:
    """Words, numbers and signs, without letter case, spacing or punctuation."""
    return _PIECE.findall(_APOSTROPHE.sub("", text.casefold()))


def misspelt(before: str, after: str) -> set[str] | None:
    """The words that an edit respells, if it does no more than that."""
    old, new = pieces(before), pieces(after)
    if not new or len(old) != len(new):
        return None
    changed = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    if len(changed) > MOST_RESPELT or not all(_is_slip(*pair) for pair in changed):
        return None
    return {was for was, _ in changed}


def _is_slip(was: str, now: str) -> bool:
    """Two neighbouring letters swapped, or one added, dropped or mistaken."""
    if any(sign.isnumeric() for sign in was + now):
        return False
    alike = next(place for place, (one, other) in enumerate(zip_longest(was, now)) if one != other)
    old, new = was[alike:], now[alike:]
    if len(was) > 2 and old[:2] == new[1::-1] and old[2:] == new[2:]:
        return True
    return min(len(was), len(now)) >= SHORTEST_RESPELT and (old[1:] in (new, new[1:]) or old == new[1:])
