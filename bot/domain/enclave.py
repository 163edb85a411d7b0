"""A Salon in which the cast talks by itself: its terms, its runs and its slots."""

from datetime import datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple

from .base import Noun

DEFAULT_TURNS = 30
SHORTEST_GAP = 2.5
"""Seconds. Discord takes about 30 posts a minute from a channel's webhooks."""
# The least, the most, and an example.
RANGES = {
    "turns": (0, 10_000, 20),
    "tokens": (0, 100_000_000, 50_000),
    "minutes": (0, 10_080, 15),
    "usd": (0, 1000, 0.5),
    "gap": (SHORTEST_GAP, 3600, 30),
    "freshness": (1, 168, 12),
}


class Cap(StrEnum):
    TURNS = "turns"
    TOKENS = "tokens"
    MINUTES = "minutes"
    USD = "usd"


class Terms(Noun):
    """A cap of 0 is none."""

    turns: int = 0
    tokens: int = 0
    minutes: int = 0
    usd: float = 0
    dear_only: bool = True
    """Whether tokens that a provider read from its cache are left out."""
    gap: float = SHORTEST_GAP
    cron: str = ""
    freshness: int = 12
    """The hours for which a missed slot may still run."""
    destructive: bool = False
    """Whether the cast may have tools that delete, with nobody there to see it."""

    @property
    def caps(self) -> dict[Cap, float]:
        return {cap: limit for cap in Cap if (limit := getattr(self, cap))} or {Cap.TURNS: DEFAULT_TURNS}


class Stage(IntEnum):
    """What the Host has told the cast."""

    OPENING = 0
    MIDPOINT = 1
    WARNED = 2
    GRACE = 3
    """A cap was reached with no warning, and one more turn is owed."""


class Ending(StrEnum):
    TURNS = "turns"
    TOKENS = "tokens"
    MINUTES = "minutes"
    USD = "usd"
    PASSES = "passes"
    FAULT = "fault"
    STOPPED = "stopped"
    CLOSED = "closed"


class Run(Noun):
    id: int
    salon_id: int
    began_at: datetime
    after_line: int
    last_line: int | None = None
    turns: int = 0
    dear_tokens: int = 0
    cached_tokens: int = 0
    seconds: float = 0
    usd: float | None = None
    """None while no call has had a price."""
    usd_held: float = 0
    """The worst case of its latest call, which the next must have room for too."""
    stage: Stage = Stage.OPENING
    speaker_id: int | None = None
    """Who last spoke."""
    passed: tuple[int, ...] = ()
    """Who has passed since."""
    failures: int = 0
    """In a row."""
    waits_until: datetime | None = None
    resting: bool = False
    """It waits for a daily cap to renew, and not after a failure."""
    ending: Ending | None = None

    def used(self, cap: Cap, terms: Terms) -> float:
        tokens = self.dear_tokens + (0 if terms.dear_only else self.cached_tokens)
        return {Cap.TURNS: self.turns, Cap.TOKENS: tokens, Cap.MINUTES: self.seconds / 60, Cap.USD: self.usd or 0}[cap]

    def reached(self, terms: Terms) -> list[Cap]:
        return [cap for cap, limit in terms.caps.items() if self.used(cap, terms) >= limit]


class Enclave(Noun):
    salon_id: int
    server_id: int
    name: str
    terms: Terms
    next_slot: datetime | None
    run: Run | None
    """The latest."""
    owes_recap: bool
    card_id: int | None
    card_run_id: int | None
    """The run for which the card was posted."""

    @property
    def live_run(self) -> Run | None:
        return self.run if self.run and not self.run.ending else None


class Fate(StrEnum):
    """What became of a slot."""

    RAN = "ran"
    CONSUMED = "consumed"
    MISSED = "missed"
    BUSY = "busy"
    PAUSED = "paused"


class Slot(NamedTuple):
    at: datetime
    fate: Fate
