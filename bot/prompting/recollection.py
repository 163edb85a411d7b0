"""What a character recalls on one turn, and as much of it as there is room to tell."""

from collections.abc import Iterable, Sequence
from datetime import tzinfo
from itertools import groupby
from typing import NamedTuple

from bot.domain.line import Line
from bot.domain.memory import Memory, Nature
from bot.domain.request import estimate_tokens

from .transcript import Labels
from .wording import render

RECALL_TOKENS = 600
"""As estimated; about 450 real ones in English. No provider caches them, so they are paid in full on every turn."""
PINNED_TOKENS = RECALL_TOKENS * 2 // 3
DATE_TOKENS = 5


class Quote(NamedTuple):
    line: Line
    start: int
    stop: int

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.stop]


class Recollection(NamedTuple):
    """Both best first."""

    memories: Sequence[Memory] = ()
    quotes: Sequence[Quote] = ()

    @property
    def source_ids(self) -> set[int]:
        return {quote.line.id for quote in self.quotes}.union(*(memory.source_ids for memory in self.memories))


def recalled(
    recollection: Recollection, window: Sequence[Line], cast_names: Iterable[str], zone: tzinfo, room: int
) -> str:
    """Each thing is told whole or not at all: half of an agreement may have lost its limit."""
    memories, quotes = _chosen(recollection, zone, min(room, RECALL_TOKENS))
    if not memories and not quotes:
        return ""
    quotes.sort(key=lambda quote: (quote.line.id, quote.start))
    # With the window first, so that a player has the same label in both.
    labels = Labels([*window, *(quote.line for quote in quotes)], cast_names)
    days = [
        (day, [(labels.heading(quote.line), _excerpt(quote)) for quote in group])
        for day, group in groupby(quotes, lambda quote: _day(quote, zone))
    ]
    return render("recall", memories=[_one_line(memory.text) for memory in memories], days=days)


def _chosen(recollection: Recollection, zone: tzinfo, room: int) -> tuple[list[Memory], list[Quote]]:
    """Memories have a share, quotes the rest, and then memories whatever quotes did not need."""
    memories: dict[int, Memory] = {}
    quotes: list[Quote] = []
    spent = 0

    def remember(wanted: Iterable[Memory], limit: int) -> None:
        nonlocal spent
        for memory in wanted:
            if memory.id not in memories and spent + (cost := estimate_tokens(memory.text)) <= limit:
                memories[memory.id] = memory
                spent += cost

    remember((memory for memory in recollection.memories if memory.pinned), room * PINNED_TOKENS // RECALL_TOKENS)
    remember(
        (memory for memory in recollection.memories if memory.nature != Nature.FACT), min(spent + room * 2 // 3, room)
    )
    remember(recollection.memories, max(room // 3, min(spent + room // 8, room * 3 // 4)))
    days: set[str] = set()
    for quote in recollection.quotes:
        day = _day(quote, zone)
        cost = estimate_tokens(quote.line.speaker + quote.text) + DATE_TOKENS * (day not in days)
        if spent + cost <= room:
            quotes.append(quote)
            days.add(day)
            spent += cost
    remember(recollection.memories, room)
    return sorted(memories.values(), key=lambda memory: (not memory.pinned, memory.id)), quotes


def _day(quote: Quote, zone: tzinfo) -> str:
    said = quote.line.said_at.astimezone(zone)
    return f"{said.day} {said:%b %Y}"


def _excerpt(quote: Quote) -> str:
    return "… " * (quote.start > 0) + _one_line(quote.text) + " …" * bool(quote.line.text[quote.stop :].strip())


def _one_line(text: str) -> str:
    """So that nothing in it can start a line, as another speaker or as one of our notes."""
    return " ".join(text.split())
