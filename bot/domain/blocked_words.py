"""Masking a server's blocked words, however they are cased, accented or marked up."""

import unicodedata
from functools import lru_cache

import regex
from ahocorasick_rs import AhoCorasick

from .prose import INVISIBLE
from .words import UNSPACED

MASK = "▇▇▇"
_PASSED_OVER = regex.compile(rf"[*_~|`\\\u0300-\u036f{INVISIBLE}]")
_IN_A_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]")


@lru_cache(maxsize=4096)
def _folded(sign: str) -> str:
    if sign in "‘’ʼ":
        return "'"
    return " " if sign.isspace() else _PASSED_OVER.sub("", unicodedata.normalize("NFKD", sign).casefold())


def stem(entry: str) -> str:
    """What an entry looks for. Empty if it would match nothing."""
    return "".join(map(_folded, entry)).strip()


@lru_cache(maxsize=64)
def _finder(entries: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick([stem(entry) for entry in entries])


def masked(text: str, entries: tuple[str, ...]) -> str:
    """An entry matches whole words. With `*` at an end, the word may go on there."""
    if not entries:
        return text
    pieces = [_folded(sign) for sign in text]
    last = ""
    for place, piece in enumerate(pieces):
        if piece == last == " ":
            pieces[place] = ""
        last = piece or last
    folded, origins = "".join(pieces), [place for place, piece in enumerate(pieces) for _ in piece]

    def joined(place: int) -> bool:
        return 0 < place < len(folded) and all(map(_IN_A_WORD.match, folded[place - 1 : place + 1]))

    spans = []
    for number, start, stop in _finder(entries).find_matches_as_indexes(folded, overlapping=True):
        while entries[number].startswith("*") and joined(start):
            start -= 1
        while entries[number].endswith("*") and joined(stop):
            stop += 1
        if not (joined(start) or joined(stop)):
            spans.append((origins[start], origins[stop - 1] + 1))
    kept, position = [], 0
    for start, stop in sorted(spans):
        if start >= position:
            kept += [text[position:start], MASK]
        position = max(position, stop)
    return "".join([*kept, text[position:]])
