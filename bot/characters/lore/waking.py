"""Which entries a scene wakes. The same scene and timers always wake the same ones."""

import hashlib
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bot.domain.request import estimate_tokens

from .books import Book
from .entries import Entry
from .keys import Key
from .patterns import Stopwatch
from .scanning import Scan, Talk

SCAN_DEPTH = 2
MOST_ROUNDS = 10
MOST_MISFITS = 20
"""A book counts as full once this many of its entries have found no room."""

_HIDDEN_KEY = re.compile(r"\{\{\s*hidden_key\s*::?([^{}]*)\}\}", re.IGNORECASE)


class Cause(StrEnum):
    CONSTANT = "always on"
    STICKY = "still sticky"
    TALK = "named"
    RECURSION = "named by another entry"


class Bar(StrEnum):
    SPEAKER = "meant for other characters"
    DELAY = "delayed until the scene is longer"
    COOLDOWN = "cooling down"
    CONDITION = "its secondary keys rule it out"
    CHANCE = "lost its roll"
    GROUP = "another of its group won"
    BUDGET = "no room in the budget"


class Stirred(NamedTuple):
    book: Book
    entry: Entry
    cause: Cause
    key: Key | None = None


@dataclass(frozen=True)
class Moment:
    """All that decides what wakes."""

    lines: Sequence[str]
    """Each with its speaker's name, newest first."""
    fill: Callable[[str], str]
    budget: int
    seed: str = ""
    depth: int = SCAN_DEPTH
    """For books that set none."""
    names: Collection[str] = ()
    tags: Collection[str] = ()
    """The speaker's, as `name_key` gives them."""
    heard: int = 0
    woken: Mapping[str, int] = field(default_factory=dict)


class Waking:
    """What the talk names is served first, and each round of recursion gets the room that is left."""

    def __init__(self, books: Sequence[Book], moment: Moment) -> None:
        self._moment, self._stopwatch, talk = moment, Stopwatch(), Talk(moment.lines)
        self._scans = {book: Scan(book, talk, moment.depth, moment.fill, self._stopwatch) for book in books}
        self._rooms = {book: book.budget for book in books}
        self._misfits = dict.fromkeys(books, 0)
        self._groups: set[str] = set()
        self._texts: set[str] = set()
        self.room = moment.budget
        self.awake: dict[Stirred, str] = {}
        """With their texts."""
        self.barred: dict[Entry, tuple[Stirred, Bar]] = {}
        self._settled: set[Entry] = set()

        newly = self._admit(each for scan in self._scans.values() for each in self._by_talk(scan))
        for _ in range(MOST_ROUNDS):
            wakers = [each for each in newly if each.book.recursive and not each.entry.prevent_recursion]
            scans = [scan for book, scan in self._scans.items() if book.recursive and not self._is_full(book)]
            if not (wakers and scans):
                break
            contents = Talk([" ".join([*_HIDDEN_KEY.findall(each.entry.content), self.awake[each]]) for each in wakers])
            newly = self._admit(each for scan in scans for each in self._by_recursion(scan, contents))

    @property
    def told(self) -> list[Stirred]:
        placed = (each for each in self.awake if each.entry.place is not None and self.awake[each])
        return sorted(placed, key=lambda each: (each.entry.place, each.entry.order, each.entry.number))

    @property
    def timers(self) -> dict[str, int]:
        heard = self._moment.heard
        running = {
            entry_id: since
            for entry_id, since in self._moment.woken.items()
            for book in self._scans
            if (entry := book.timed.get(entry_id)) and heard - since <= entry.sticky + entry.cooldown
        }
        return {each.entry.id: heard for each in self.awake if each.entry.id in each.book.timed} | running

    @property
    def too_slow(self) -> list[Key]:
        return [key for scan in self._scans.values() for key in scan.too_slow]

    @property
    def ran_out_of_time(self) -> bool:
        return self._stopwatch.ran_out

    def _by_talk(self, scan: Scan) -> Iterable[Stirred]:
        book = scan.book
        for entry_id in self._moment.woken:
            if (entry := book.timed.get(entry_id)) and self._age(entry) <= entry.sticky:
                yield Stirred(book, entry, Cause.STICKY)
        yield from (Stirred(book, entry, Cause.CONSTANT) for entry in book.constants if not entry.only_by_recursion)
        for entry, key in scan.named_in_talk():
            if not entry.only_by_recursion:
                yield Stirred(book, entry, Cause.TALK, key)

    def _by_recursion(self, scan: Scan, contents: Talk) -> Iterable[Stirred]:
        book, named = scan.book, scan.recurse(contents)
        yield from (Stirred(book, entry, Cause.CONSTANT) for entry in book.constants if entry.only_by_recursion)
        yield from (Stirred(book, entry, Cause.RECURSION, key) for entry, key in named if not entry.exclude_recursion)
        # An entry that the talk named may have lacked only a secondary key.
        yield from [
            each
            for each, bar in self.barred.values()
            if bar == Bar.CONDITION and each.book is book and not each.entry.exclude_recursion
        ]

    def _admit(self, stirred: Iterable[Stirred]) -> list[Stirred]:
        passed = []
        for each in stirred:
            if each.entry not in self._settled:
                if bar := self._bar(each):
                    self.barred[each.entry] = each, bar
                else:
                    self.barred.pop(each.entry, None)
                    passed.append(each)
                if bar != Bar.CONDITION:
                    self._settled.add(each.entry)
        ranked = sorted(
            self._one_of_each_group(passed),
            key=lambda each: (
                not each.entry.constant,
                each.cause != Cause.STICKY,
                -each.entry.priority,
                each.entry.number,
            ),
        )
        return [each for each in ranked if self._make_room(each)]

    def _bar(self, each: Stirred) -> Bar | None:
        entry, moment, scan = each.entry, self._moment, self._scans[each.book]
        if only := entry.speakers:
            is_listed = not (only.names.isdisjoint(moment.names) and only.tags.isdisjoint(moment.tags))
            if is_listed == only.excluded:
                return Bar.SPEAKER
        if each.cause == Cause.STICKY:
            return None
        if moment.heard < entry.delay:
            return Bar.DELAY
        if entry.cooldown and self._age(entry) <= entry.sticky + entry.cooldown:
            return Bar.COOLDOWN
        for condition in () if entry.constant else entry.conditions:
            if not condition.holds(lambda key: key in scan.recursed or scan.in_talk(key, entry)):
                return Bar.CONDITION
        if entry.probability < 100 and 100 * self._roll("chance", entry) > entry.probability:
            return Bar.CHANCE
        return None

    def _one_of_each_group(self, passed: list[Stirred]) -> list[Stirred]:
        def claim(each: Stirred) -> tuple[int, float]:
            entry = each.entry
            if each.cause == Cause.STICKY or entry.group_override:
                return each.cause != Cause.STICKY, -entry.order
            # The shortest of such waits falls to each entry in proportion to its weight.
            return 2, -math.log(self._roll("group", entry)) / max(entry.group_weight, 1e-9)

        for each in sorted((each for each in passed if each.entry.groups), key=claim):
            if self._groups.isdisjoint(each.entry.groups):
                self._groups |= each.entry.groups
            else:
                self.barred[each.entry] = each, Bar.GROUP
        return [each for each in passed if each.entry not in self.barred]

    def _make_room(self, each: Stirred) -> bool:
        book = each.book
        if not self._is_full(book):
            text = self._moment.fill(each.entry.content)
            if text and text in self._texts:
                return False
            if (tokens := estimate_tokens(text)) <= min(self.room, self._rooms[book]):
                self.room -= tokens
                self._rooms[book] -= tokens
                self._texts.add(text)
                self.awake[each] = text
                return True
            self._misfits[book] += 1
        self.barred[each.entry] = each, Bar.BUDGET
        return False

    def _is_full(self, book: Book) -> bool:
        return self._misfits[book] >= MOST_MISFITS

    def _age(self, entry: Entry) -> float:
        return self._moment.heard - self._moment.woken.get(entry.id, -math.inf)

    def _roll(self, purpose: str, entry: Entry) -> float:
        """Above 0, and at most 1."""
        digest = hashlib.blake2b(f"{self._moment.seed} {purpose} {entry.id}".encode(), digest_size=6).digest()
        return (int.from_bytes(digest) + 1) / (1 << 48)
