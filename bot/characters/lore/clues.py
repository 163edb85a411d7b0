"""Sparing a turn the patterns that cannot match: most need some word, and all those words are looked for at once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick

from .keys import Key
from .patterns import pieces_of

SHORTEST = 2


class Clues:
    def __init__(self, patterns: Iterable[Key]) -> None:
        keys: defaultdict[str, list[Key]] = defaultdict(list)
        self._clueless: list[Key] = []
        for key in patterns:
            words = _needed(pieces_of(key.text))
            if _worth(words) < SHORTEST:
                self._clueless.append(key)
            else:
                for word in words:
                    keys[word].append(key)
        self._automaton, self._keys = AhoCorasick(list(keys), store_patterns=False), list(keys.values())

    def may_match(self, text: str) -> set[Key]:
        matches = self._automaton.find_matches_as_indexes(text.casefold(), overlapping=True) if self._keys else ()
        return set(self._clueless).union(*(self._keys[place] for place in {place for place, _, _ in matches}))


def _needed(pieces: Iterator[re.Match[str]]) -> list[str]:
    """Words of which any match holds at least one, up to the end of this group. It may be the empty word."""
    words: list[str] = []
    options: list[list[str]] = []
    run, after_group = "", False
    for piece in pieces:
        text = piece[0]
        if text == ")":
            break
        if piece["repeat"] and not int(piece["least"] or text.startswith("+")):
            run = run[:-1]
            options = options[:-1] if after_group else options
        if text.isalpha() or text == " ":
            run, after_group = run + text, False
            continue
        options.append([run.casefold()])
        run, after_group = "", bool(piece["open"])
        if text == "|":
            words += max(options, key=_worth)
            options = []
        elif piece["open"]:
            inside = _needed(pieces)
            options.append([""] if text.endswith(("=", "!")) else inside)
    return words + max([*options, [run.casefold()]], key=_worth)


def _worth(words: list[str]) -> int:
    return min(map(len, words))
