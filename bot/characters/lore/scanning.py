"""Which of a book's keys are in the last lines, or in the entries that have woken."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import regex

from ..limits import Unreadable
from .books import MOST_WITH_MACROS, Book
from .entries import Entry
from .keys import Finder, Key, Scanned
from .patterns import Stopwatch, compile_pattern, is_pattern, with_names

LONGEST_SCANNED = 12_000
"""Of one line or entry: three of Discord's longest messages."""
_BEFORE_EACH = "\x01"
"""As in SillyTavern, whose patterns use it to tell one message from the next."""


class Talk:
    """Lines with their speakers' names, newest first."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = [line[:LONGEST_SCANNED] for line in lines]
        self.scanned = list(map(Scanned.of, self._lines))
        self._joined: dict[int, str] = {}

    def joined(self, depth: int) -> str:
        if depth not in self._joined:
            self._joined[depth] = "\n".join(_BEFORE_EACH + line for line in self._lines[:depth])
        return self._joined[depth]


class Scan:
    """One book in one turn."""

    def __init__(self, book: Book, talk: Talk, depth: int, fill: Callable[[str], str], stopwatch: Stopwatch) -> None:
        self.book, self._talk, self._stopwatch = book, talk, stopwatch
        self._depth = depth if book.scan_depth is None else book.scan_depth
        self._filled: dict[Key, regex.Pattern[str]] = {}
        self._spelled: dict[Key, list[Key]] = {}
        for key in book.with_macros:
            if not is_pattern(key.text):
                self._spelled.setdefault(key._replace(text=fill(key.text)), []).append(key)
            elif key in book.patterns and is_pattern(filled := with_names(key.text, fill)):
                with suppress(Unreadable):
                    self._filled[key] = _pattern_of(filled)
        self._finder = _finder_of(tuple(self._spelled))
        self._lines_back: dict[Key, int] = {}
        deepest = max(self._depth, book.deepest)
        for back, line in enumerate(talk.scanned[:deepest]):
            for key in self._literals(line):
                self._lines_back.setdefault(key, back)
        self._patterns = self._worth_trying(talk.joined(deepest))
        self._searched: dict[tuple[Key, int], bool] = {}
        self.recursed: set[Key] = set()

    def _worth_trying(self, text: str) -> dict[Key, regex.Pattern[str]]:
        return {key: self.book.patterns[key] for key in sorted(self.book.clues.may_match(text))} | self._filled

    def _literals(self, text: Scanned) -> set[Key]:
        filled = (key for spelled in self._finder.found_in(text) for key in self._spelled[spelled])
        return self.book.finder.found_in(text).union(filled)

    def in_talk(self, key: Key, entry: Entry) -> bool:
        depth = self._depth if entry.scan_depth is None else entry.scan_depth
        if key not in self._patterns:
            return self._lines_back.get(key, sys.maxsize) < depth
        if (key, depth) not in self._searched:
            found = depth > 0 and self._stopwatch.finds(self._patterns[key], self._talk.joined(depth))
            self._searched[key, depth] = found
        return self._searched[key, depth]

    def named_in_talk(self) -> Iterator[tuple[Entry, Key]]:
        for key in (*sorted(self._lines_back), *self._patterns):
            yield from ((entry, key) for entry in self.book.woken_by.get(key, ()) if self.in_talk(key, entry))

    def recurse(self, contents: Talk) -> Iterator[tuple[Entry, Key]]:
        """Take in more woken entries, and give those that any so far have named."""
        for text in contents.scanned:
            self.recursed |= self._literals(text)
        whole = contents.joined(len(contents.scanned))
        patterns = self._worth_trying(whole)
        self.recursed |= {key for key, pattern in patterns.items() if self._stopwatch.finds(pattern, whole)}
        return ((entry, key) for key in sorted(self.recursed) for entry in self.book.woken_by.get(key, ()))

    @property
    def too_slow(self) -> list[Key]:
        patterns = self.book.patterns | self._filled
        return [key for key, pattern in patterns.items() if pattern in self._stopwatch.too_slow]


@lru_cache(maxsize=64)
def _finder_of(keys: tuple[Key, ...]) -> Finder:
    return Finder(keys)


@lru_cache(maxsize=4 * MOST_WITH_MACROS)
def _pattern_of(key: str) -> regex.Pattern[str]:
    return compile_pattern(key)
