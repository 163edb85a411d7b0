"""When a room may take its next turn, and how long it has been talking."""

from datetime import datetime
from typing import NamedTuple

from bot.domain.base import Clock
from bot.domain.enclave import SHORTEST_GAP
from bot.domain.salon import Salon

SLACK = 10
"""Seconds that a post may take. A longer silence is an outage, and is not charged to the run."""


class Pacer:
    """The threads of a channel share its webhook, so their rooms take turns in the order in which they ask."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._latest = clock, 0.0
        self._began: dict[int, tuple[float, int]] = {}
        """By Salon: when its last turn began, and how many posts it made."""
        self._booked: dict[int, float] = {}
        self._free_at: dict[int | None, float] = {}
        """By channel."""

    def wait(self, salon: Salon, gap: float) -> float:
        """The seconds after which to ask again. At 0, the room keeps its place until its turn begins."""
        now, channel_id = self._now(), salon.place.parent_id
        if salon.id not in self._booked:
            began, posts = self._began.get(salon.id, (0, 0))
            if (ready := began + gap * posts) > now:
                return ready - now
            self._booked[salon.id] = max(now, self._free_at.get(channel_id, 0))
            self._free_at[channel_id] = self._booked[salon.id] + SHORTEST_GAP
        return max(self._booked[salon.id] - now, 0)

    def begin(self, salon_id: int) -> None:
        self._began[salon_id] = self._now(), 1
        self._booked.pop(salon_id, None)

    def posted(self, salon: Salon, posts: int) -> None:
        """A long reply is several posts."""
        if posts > 1 and salon.id in self._began:
            self._began[salon.id] = self._began[salon.id][0], posts
            channel_id = salon.place.parent_id
            self._free_at[channel_id] = self._free_at.get(channel_id, 0) + SHORTEST_GAP * (posts - 1)

    def forget(self, salon_id: int) -> None:
        self._began.pop(salon_id, None)
        self._booked.pop(salon_id, None)

    def _now(self) -> float:
        now = self._clock().timestamp()
        if now < self._latest:  # The clock was set back, and every room would wait for it.
            for times in (self._began, self._booked, self._free_at):
                times.clear()
        self._latest = now
        return now


class _Lap(NamedTuple):
    run_id: int
    since: datetime
    longest: float


class Stopwatch:
    """In memory only, so that the time for which the bot is down is never counted."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._laps: dict[int, _Lap] = {}

    def start(self, salon_id: int, run_id: int, expected: float) -> None:
        self._laps[salon_id] = _Lap(run_id, self._clock(), expected + SLACK)

    def stop(self, salon_id: int, run_id: int | None) -> float:
        """The seconds to charge."""
        lap = self._laps.pop(salon_id, None)
        if lap is None or lap.run_id != run_id:
            return 0
        return min(max((self._clock() - lap.since).total_seconds(), 0), lap.longest)
