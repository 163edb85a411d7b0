"""What a Salon does next: a turn that someone asked for, the floor's own choice, or nothing."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from bot.domain.line import Line
from bot.domain.salon import Salon, State
from bot.domain.turn import Cue, CueKind, Floor

from . import floor as floors
from .choice import choose
from .table import Table

# A paused Salon still regenerates, since that is when a GM mends things.
_URGENT = {State.OPEN: (CueKind.REGENERATE, CueKind.NUDGE), State.PAUSED: (CueKind.REGENERATE,), State.CLOSED: ()}


class Move(NamedTuple):
    floor: Floor
    """With the new lines taken up. It is saved only with the outcome, so that a crash repeats the turn."""
    speaker: int | None = None
    """None: the floor goes back to the players."""
    cue: Cue | None = None
    may_pass: bool = False
    opens_round: bool = False
    """It is the first answer to new lines."""

    @property
    def regenerates(self) -> bool:
        return self.cue is not None and self.cue.kind == CueKind.REGENERATE


def urgent_cue(salon: Salon) -> Cue | None:
    return next((cue for cue in salon.cues if cue.kind in _URGENT[salon.state]), None)


def is_due(salon: Salon, news: Sequence[Line]) -> bool:
    return bool(salon.cues) or salon.floor.under_way or any(line.speaks for line in news)


def next_move(salon: Salon, news: Sequence[Line], table: Table, chance: Random) -> Move:
    cue = urgent_cue(salon)
    if cue and cue.kind == CueKind.REGENERATE:
        return Move(salon.floor, cue.character_id, cue)
    floor = floors.hear(salon.floor, news, table)
    if cue:
        return _called_on(floor, cue)
    if pick := choose(floor, table, chance):
        opens_round = any(line.speaks for line in news) and not (floor.answered or floor.passed)
        return Move(floor, pick.character_id, may_pass=pick.may_pass, opens_round=opens_round)
    floor = floors.rest(floor)
    return _called_on(floor, salon.cues[0]) if salon.cues else Move(floor)


def _called_on(floor: Floor, cue: Cue) -> Move:
    return Move(floors.nudged(floor, cue.account_id, cue.character_id), cue.character_id, cue)
