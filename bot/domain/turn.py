"""A character's turn to speak, and the state from which the next one is chosen."""

from enum import StrEnum
from typing import Any, Self

from .base import Noun
from .request import Usage


class TurnState(StrEnum):
    ASKING = "asking"
    WAITING = "waiting"
    """Its packet is with a courier."""
    HELD = "held"
    SAVED = "saved"
    CANCELLED = "cancelled"


class Turn(Noun):
    id: int
    character_id: int
    state: TurnState
    input_ids: tuple[int, ...]
    asker_ids: tuple[int, ...]
    """The accounts that it answers."""
    profile: str | None
    prompt: str | None
    """Kept for recent turns only."""
    calls: int
    usage: Usage


class CueKind(StrEnum):
    REGENERATE = "regenerate"
    NUDGE = "nudge"
    QUEUE = "queue"


class Cue(Noun):
    """A turn that someone asked for."""

    id: int
    kind: CueKind
    character_id: int
    account_id: int
    line_id: int | None = None
    hint: str = ""
    by_courier: bool = False
    """Whatever the seat's profile."""


class Player(Noun):
    account_id: int
    name: str
    proxied: bool = False
    lines_ago: int = 0
    """How many lines other players have said since this one's last."""


class Question(Noun):
    """A player spoke to a character."""

    account_id: int
    character_id: int


class Floor(Noun):
    """Whose turn it is. A round runs from players' lines until the cast hands the floor back."""

    heard_through: int = 0
    """The last line that was taken up."""
    players: tuple[Player, ...] = ()
    asker_ids: tuple[int, ...] = ()
    """The players whose lines this round answers."""
    owed: tuple[int, ...] = ()
    """Characters who were named and have yet to answer."""
    addressed: tuple[int, ...] = ()
    """Who was spoken to in this round, and not merely spoken of."""
    questions: tuple[Question, ...] = ()
    draw: bool = False
    """Whether a speaker is drawn once nobody is owed a turn."""
    answered: tuple[int, ...] = ()
    passed: tuple[int, ...] = ()
    speakers: tuple[int, ...] = ()
    """The characters who have ever spoken, latest first."""
    roster: tuple[int, ...] = ()
    """By round: the players whom the cast waits for."""
    posted: tuple[int, ...] = ()
    """By round: the players who have had their say."""

    @property
    def under_way(self) -> bool:
        return bool(self.owed or self.draw) and not self.posted

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
