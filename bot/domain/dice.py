"""Who may roll, and a roll that is yet to be saved."""

from enum import StrEnum

from .adjustment import Adjustment
from .base import Noun
from .deeds import Deed
from .line import Audience


class Rollers(StrEnum):
    EVERYONE = "everyone"
    GAME_MASTERS = "game masters"


class CastRolls(StrEnum):
    WHEN_MENTIONED = "when dice come up"
    ALWAYS = "always"
    NEVER = "never"


class Results(StrEnum):
    CHOSEN = "roller's choice"
    PUBLIC = "always public"
    SECRET = "always secret"


class DiceRules(Noun):
    """None of them binds a game master."""

    players: Rollers = Rollers.EVERYONE
    role_id: int | None = None
    """Its holders may roll even where other players may not."""
    characters: CastRolls = CastRolls.WHEN_MENTIONED
    results: Results = Results.CHOSEN


class Hearers(Noun):
    audience: Audience | None = None
    """None for the whole table."""
    addressee: str = ""


class Roll(Deed):
    """What the Host reports of dice, a custom tool or a change of state."""

    kind: str = "roll"
    text: str
    hearers: Hearers
    adjustments: tuple[Adjustment, ...] = ()
    by_chance: bool = True
    """False where a key was simply set."""

    @property
    def is_public(self) -> bool:
        return self.hearers.audience is None
