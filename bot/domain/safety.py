"""What a table will not have, and what is done about it."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum

from .base import Noun


class Concern(StrEnum):
    SEXUAL = "sexual"
    GORE = "gore"
    HATE = "hate"
    THREATS = "threats"
    SELF_HARM = "self-harm"
    MINORS = "minors"
    """Sexual content that involves one."""


FOR_ADULTS = frozenset({Concern.SEXUAL, Concern.GORE})


def objectionable(found: Iterable[Concern], *, mature: bool) -> frozenset[Concern]:
    return frozenset(found) - FOR_ADULTS if mature else frozenset(found)


class Mode(StrEnum):
    FLAG = "flag"
    HOLD = "hold"
    ROUTE = "route"


class Rules(Noun):
    """A server's own. A number that is 0 sets no limit, but for `own_characters`."""

    log_channel_id: int = 0
    concierge: Mode = Mode.FLAG
    only_gms_resume: bool = False
    blocked_words: tuple[str, ...] = ()
    daily_answers: int = 0
    """For each player."""
    join_by_click: bool = False
    keep_days: int = 0
    own_characters: int = 0
    """For each player."""
    chats: bool = False


class Boundary(Noun):
    """A line is never in the story. What is behind a veil may happen, and is never shown."""

    id: int
    is_veil: bool
    topic: str


class Standing(StrEnum):
    PLAYER = "player"
    ONLOOKER = "onlooker"
    UNJOINED = "unjoined"
    """The server asks for a click that is yet to come."""
    BARRED = "barred"


class Flag(Noun):
    id: int = 0
    salon_id: int
    at: datetime
    reporter_id: int | None = None
    """None for the Concierge."""
    reason: str
    line_id: int | None = None
    turn_id: int | None = None
    account_id: int | None = None
    speaker: str
    text: str
    private: bool = False
    withheld: bool = False
    settled: bool = False
