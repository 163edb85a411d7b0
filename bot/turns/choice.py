"""Who speaks next, and how the floor stands after each outcome of a turn."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from bot.domain.salon import MAX_SEATS, Pace
from bot.domain.turn import Floor

from .floor import distinct, without
from .table import Member, Table, who_is_called

ANSWERS_IN_COMPANY = 2
PASSES = 2
STILL_PLAYING = 12
"""A player counts as at the table until the others have said this many lines."""
PLAYER_TALKATIVENESS = 0.5


class Pick(NamedTuple):
    character_id: int
    may_pass: bool = False


def choose(floor: Floor, table: Table, chance: Random) -> Pick | None:
    if not floor.under_way:
        return None
    owed = [each for each in floor.owed if any(member.character_id == each for member in table.members)]
    if len(floor.answered) >= _cap(floor, table):
        return next((Pick(each) for each in _unheeded(floor) if each in owed), None)
    free = _free(floor, table)
    speaker = next(iter(owed), None)
    if speaker is None:
        if not (floor.draw and free):
            return None
        speaker = _draw(floor, free, chance)
    # The stall guard: someone must answer, so the last one asked may not pass.
    others_remain = len(floor.passed) < PASSES and any(member.character_id != speaker for member in free)
    may_pass = bool(floor.answered) or (others_remain and table.pace != Pace.ADDRESSED)
    return Pick(speaker, may_pass and speaker not in floor.addressed)


def after_reply(floor: Floor, speaker: int, text: str, table: Table, chance: Random) -> Floor:
    floor = floor.but(
        answered=(*floor.answered, speaker),
        owed=without(floor.owed, speaker),
        speakers=distinct([speaker], floor.speakers)[:MAX_SEATS],
        draw=False,
    )
    if len(table.members) == 1 or table.pace == Pace.NUDGED:
        return floor
    called = who_is_called(text, floor, table, speaker, None)
    cast_weight = sum(member.talkativeness for member in _free(floor, table))
    if table.pace == Pace.ROUND:
        draw = cast_weight > 0
    elif table.pace == Pace.ADDRESSED or floor.addressed or called.addressed or called.a_player:
        draw = False
    else:
        # The players are in the draw too, and the more of them there are, the sooner the floor is theirs.
        draw = chance.random() * (cast_weight + PLAYER_TALKATIVENESS * max(_company(floor), 1)) < cast_weight
    return floor.but(
        draw=draw,
        owed=distinct(floor.owed, called.addressed),
        addressed=distinct(floor.addressed, called.addressed),
    )


def after_pass(floor: Floor, speaker: int, table: Table) -> Floor:
    passed = (*floor.passed, speaker)
    unanswered = not floor.answered and len(passed) <= PASSES and table.pace in (Pace.LIVELY, Pace.ROUND)
    return floor.but(passed=passed, owed=without(floor.owed, speaker), draw=unanswered and not floor.addressed)


def after_failure(floor: Floor, speaker: int) -> Floor:
    """Nobody is drawn in its place, since the next would most likely fail in the same way."""
    return floor.but(owed=without(floor.owed, speaker), draw=False)


def _cap(floor: Floor, table: Table) -> int:
    return min(table.chain_cap, ANSWERS_IN_COMPANY) if _company(floor) > 1 else table.chain_cap


def _unheeded(floor: Floor) -> list[int]:
    """The characters asked by players who have had no answer. The cap is on the cast's talk, not on these."""
    heeded = {each.account_id for each in floor.questions if each.character_id in floor.answered}
    return [each.character_id for each in floor.questions if each.account_id not in heeded]


def _draw(floor: Floor, free: Sequence[Member], chance: Random) -> int:
    """By talkativeness, which grows with each of the others who has spoken since."""
    ids = [member.character_id for member in free]
    latest_first = [each for each in floor.speakers if each in ids]
    weights = [
        (member.talkativeness or 1) * (1 + (latest_first.index(each) if each in latest_first else len(latest_first)))
        for each, member in zip(ids, free, strict=True)
    ]
    return chance.choices(ids, weights)[0]


def _free(floor: Floor, table: Table) -> list[Member]:
    """Who may be drawn. One of no talkativeness speaks only when called on, unless all are like that."""
    willing = [member for member in table.members if member.talkativeness] or table.members
    return [member for member in willing if member.character_id not in (*floor.answered, *floor.passed)]


def _company(floor: Floor) -> int:
    return sum(player.lines_ago < STILL_PLAYING for player in floor.players)
