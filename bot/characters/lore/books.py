"""A lorebook: embedded in a card, bare, or a World Info file."""

from collections import defaultdict
from collections.abc import Sequence

import regex

from ..limits import MAX_LORE_ENTRIES, OverLimit, Unreadable
from ..parsing import Json
from ..writings import clean_name
from .clues import Clues
from .entries import MOST_SCANNED, Entry, Fields, read_entry
from .keys import Finder, Key
from .patterns import MACRO, compile_pattern, is_pattern

BOOK_TOKENS = 4000
"""For a book that sets no budget. Lore is never cached, so a share of a large context would be dear."""
MOST_KEYS = 200_000
MOST_PATTERNS, MOST_PATTERN_TEXT = 5000, 250_000
MOST_WITH_MACROS = 1000
LONGEST_KEY = 2100


class Book:
    """Its entries, arranged so that a turn touches only those that its text may wake."""

    def __init__(self, name: str, settings: Fields, entries: Sequence[Entry], warnings: Sequence[str] = ()) -> None:
        self.name, self.entries, self.warnings = name, entries, list(warnings)
        depth = settings.count("scan_depth")
        self.scan_depth = depth and min(depth, MOST_SCANNED)
        self.deepest = max([self.scan_depth or 0, *(entry.scan_depth or 0 for entry in entries)])
        self.budget = settings.count("token_budget") or BOOK_TOKENS
        self.recursive = settings.flag("recursive_scanning", True)
        self.constants = [entry for entry in entries if entry.constant]
        self.timed = {entry.id: entry for entry in entries if entry.sticky or entry.cooldown}
        self.counts_lines = bool(self.timed) or any(entry.delay for entry in entries)
        self.reads_tags = any(entry.speakers and entry.speakers.tags for entry in entries)
        self.woken_by: dict[Key, list[Entry]] = defaultdict(list)
        for entry in entries:
            for key in entry.keys:
                self.woken_by[key].append(entry)

        keys = {key: entry for entry in entries for key in entry.all_keys}
        if len(keys) > MOST_KEYS:
            raise OverLimit(f"{MOST_KEYS:,} keys")
        if any(len(key.text) > LONGEST_KEY for key in keys):
            raise OverLimit(f"{LONGEST_KEY:,} characters in a key")
        shaped = dict.fromkeys(key for key in keys if is_pattern(key.text))
        self.with_macros = dict.fromkeys(key for key in keys if MACRO.search(key.text))
        if len(shaped) > MOST_PATTERNS or sum(len(key.text) for key in shaped) > MOST_PATTERN_TEXT:
            raise OverLimit(f"{MOST_PATTERNS:,} keys that are patterns, with {MOST_PATTERN_TEXT:,} characters in all")
        if len(self.with_macros) > MOST_WITH_MACROS:
            raise OverLimit(f"{MOST_WITH_MACROS:,} keys that hold macros")
        self.finder = Finder(key for key in keys if key not in shaped and key not in self.with_macros)
        self.patterns: dict[Key, regex.Pattern[str]] = {}
        for key in shaped:
            try:
                self.patterns[key] = compile_pattern(key.text)
            except Unreadable as cause:
                self.warnings.append(f"A key of “{keys[key].label}” {cause}, so it never matches.")
        self.clues = Clues(key for key in self.patterns if key not in self.with_macros)


def book_in(document: Json) -> Json | None:
    """The object that holds the entries, if there is one."""
    for each in (document, Fields(document).get("data")):
        if isinstance(Fields(each).get("entries"), list | dict):
            return dict(each)
    return None


def read_book(document: Json) -> Book:
    """An entry that cannot be read is left out with a warning, since a card's other entries are still good."""
    if (found := book_in(document)) is None:
        raise Unreadable("It has no `entries`. Use a lorebook, a World Info file or a card that holds a book.")
    settings = Fields(found)
    listed = settings.get("entries")
    if len(listed) > MAX_LORE_ENTRIES:
        raise OverLimit(f"{MAX_LORE_ENTRIES:,} lorebook entries")
    entries, warnings, keyless = [], [], 0
    for number, written in enumerate(listed.values() if isinstance(listed, dict) else listed, 1):
        try:
            entry = read_entry(written, number)
        except Unreadable as cause:
            warnings.append(f"Entry {number} is left out. {cause}")
            continue
        if entry and (entry.keys or entry.constant):
            entries.append(entry)
        elif entry:
            keyless += 1
    if keyless:
        warnings.append(f"Entries with no key that are not constant never wake. It has {keyless:,}.")
    if outlets := sum(entry.place is None for entry in entries):
        warnings.append(f"Entries at an outlet can wake others, but are not told. It has {outlets:,}.")
    return Book(clean_name(settings.text("name")), settings, entries, warnings)
