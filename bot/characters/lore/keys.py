"""Finding thousands of keys in a text at once."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import regex
from ahocorasick_rs import AhoCorasick

from bot.domain.words import UNSPACED

# Arabic and Hebrew have spaces, but join their articles and prepositions to the word.
_JOINED = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}\p{{Arabic}}\p{{Hebrew}}]]{{2}}")


class Key(NamedTuple):
    text: str
    case_sensitive: bool = False
    whole_words: bool = True


class Scanned(NamedTuple):
    """A text in the two forms in which keys are compared."""

    exact: str
    folded: str

    @classmethod
    def of(cls, text: str) -> "Scanned":
        exact = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
        return cls(exact, exact.casefold())


class Finder:
    def __init__(self, keys: Iterable[Key]) -> None:
        spellings: tuple[defaultdict[str, list[Key]], ...] = (defaultdict(list), defaultdict(list))
        for key in keys:
            form = 0 if key.case_sensitive else 1
            if spelling := Scanned.of(key.text)[form]:
                spellings[form][spelling].append(key)
        self._searches = [
            (form, AhoCorasick(list(known), store_patterns=False), list(known.values()))
            for form, known in enumerate(spellings)
            if known
        ]

    def found_in(self, scanned: Scanned) -> set[Key]:
        found: set[Key] = set()
        for form, automaton, keys in self._searches:
            text = scanned[form]
            for place, start, end in automaton.find_matches_as_indexes(text, overlapping=True):
                for key in keys[place]:
                    if key not in found and (not key.whole_words or _stands_alone(text, start, end)):
                        found.add(key)
        return found


def _stands_alone(text: str, start: int, end: int) -> bool:
    """A phrase needs no edges. An underscore is one, since Discord makes italics of it."""
    return " " in text[start:end] or not ((start and _JOINED.match(text, start - 1)) or _JOINED.match(text, end - 1))
