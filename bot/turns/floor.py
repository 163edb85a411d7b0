"""Who speaks next. Each function takes the floor as it stands and gives it as it then stands."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from bot.domain.line import Line
from bot.domain.salon import MAX_SEATS, Pace
from bot.domain.turn import Floor, Player, Question

from . import addressing

ANSWERS_IN_COMPANY = 2
PASSES = 2
PLAYERS_KNOWN = 25
STILL_PLAYING = 12
"""A player counts as at the table until the others have said this many lines."""
PLAYER_TALKATIVENESS = 0.5


class Member(NamedTuple):
    character_id: int
    names: tuple[str, ...]
    talkativeness: float


class Table(NamedTuple):
    members: tuple[Member, ...]
    """The characters who can take a turn."""
    pace: Pace
    chain_cap: int


class Pick(NamedTuple):
    character_id: int
    may_pass: bool = False


class _Called(NamedTuple):
    addressed: tuple[int, ...]
    mentioned: tuple[int, ...]
    a_player: bool


def hear(floor: Floor, lines: Sequence[Line], table: Table) -> Floor:
    """Take up what people have said since the last turn."""
    fresh = True
    for line in lines:
        floor = _with(floor, heard_through=line.id)
        if not line.speaks or line.account_id is None:
            continue
        if line.character_id is None:
            floor = _note_player(floor, line.account_id, line.speaker)
        called = _called(line.text, floor, table, line.character_id, line.account_id)
        replied_to = [m.character_id for m in table.members if m.character_id == line.to_character_id]
        direct = _distinct(called.addressed, replied_to)
        if table.pace == Pace.ROUND and line.character_id is None:
            floor = _with(floor, posted=_distinct(floor.posted, [line.account_id]))
        elif not _wants_answer(line, direct, called, table.pace):
            continue
        if fresh:
            floor, fresh = _new_round(floor), False
        addressed = _distinct(floor.addressed, direct)
        owed = _distinct(addressed, floor.owed, () if direct else called.mentioned)
        floor = _with(
            floor,
            asker_ids=_distinct(floor.asker_ids, [line.account_id]),
            addressed=addressed,
            questions=(*floor.questions, *(Question(account_id=line.account_id, character_id=each) for each in direct)),
            owed=owed,
            draw=not owed or table.pace == Pace.ROUND,
        )
    if table.pace == Pace.ROUND and floor.posted and not awaited(floor):
        floor = _end_wait(floor)
    return floor


def _new_round(floor: Floor) -> Floor:
    """The cast's talk among itself gives way, but a player who still waits for an answer keeps their place."""
    waiting = tuple(each for each in floor.questions if each.character_id not in (*floor.answered, *floor.passed))
    owed = _distinct(each.character_id for each in waiting if each.character_id in floor.owed)
    questions = tuple(dict.fromkeys(each for each in waiting if each.character_id in owed))
    asker_ids = _distinct(each.account_id for each in questions)
    return _with(close(floor), owed=owed, addressed=owed, questions=questions, asker_ids=asker_ids)


def _wants_answer(line: Line, direct: tuple[int, ...], called: _Called, pace: Pace) -> bool:
    if pace == Pace.NUDGED:
        return False
    if direct:
        return True
    if line.character_id is not None or line.to_player or called.a_player:
        return False
    return pace == Pace.LIVELY or bool(called.mentioned)


def awaited(floor: Floor) -> tuple[int, ...]:
    """By round: the players who have yet to post."""
    return tuple(account_id for account_id in floor.roster if account_id not in floor.posted)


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


def _cap(floor: Floor, table: Table) -> int:
    return min(table.chain_cap, ANSWERS_IN_COMPANY) if _company(floor) > 1 else table.chain_cap


def _unheeded(floor: Floor) -> list[int]:
    """The characters asked by players who have had no answer. The cap is on the cast's talk, not on these."""
    heeded = {each.account_id for each in floor.questions if each.character_id in floor.answered}
    return [each.character_id for each in floor.questions if each.account_id not in heeded]


def nudged(floor: Floor, account_id: int, character_id: int) -> Floor:
    """A person gave the floor to one character, which also ends any wait for players."""
    asker_ids = _distinct(floor.asker_ids if floor.owed or floor.draw else (), [account_id])
    floor = _end_wait(floor) if floor.posted else floor
    questions = tuple(each for each in floor.questions if each.character_id in floor.owed)
    addressed = _distinct(floor.addressed, [character_id])
    return _with(close(floor), asker_ids=asker_ids, owed=floor.owed, addressed=addressed, questions=questions)


def after_reply(floor: Floor, speaker: int, text: str, table: Table, chance: Random) -> Floor:
    floor = _with(
        floor,
        answered=(*floor.answered, speaker),
        owed=_without(floor.owed, speaker),
        speakers=_distinct([speaker], floor.speakers)[:MAX_SEATS],
        draw=False,
    )
    if len(table.members) == 1 or table.pace == Pace.NUDGED:
        return floor
    called = _called(text, floor, table, speaker, None)
    cast_weight = sum(member.talkativeness for member in _free(floor, table))
    if table.pace == Pace.ROUND:
        draw = cast_weight > 0
    elif table.pace == Pace.ADDRESSED or floor.addressed or called.addressed or called.a_player:
        draw = False
    else:
        # The players are in the draw too, and the more of them there are, the sooner the floor is theirs.
        draw = chance.random() * (cast_weight + PLAYER_TALKATIVENESS * max(_company(floor), 1)) < cast_weight
    return _with(
        floor,
        draw=draw,
        owed=_distinct(floor.owed, called.addressed),
        addressed=_distinct(floor.addressed, called.addressed),
    )


def after_pass(floor: Floor, speaker: int, table: Table) -> Floor:
    passed = (*floor.passed, speaker)
    unanswered = not floor.answered and len(passed) <= PASSES and table.pace in (Pace.LIVELY, Pace.ROUND)
    return _with(floor, passed=passed, owed=_without(floor.owed, speaker), draw=unanswered and not floor.addressed)


def after_failure(floor: Floor, speaker: int) -> Floor:
    """Nobody is drawn in its place, since the next would most likely fail in the same way."""
    return _with(floor, owed=_without(floor.owed, speaker), draw=False)


def close(floor: Floor) -> Floor:
    """Hand the floor back to the players."""
    return _with(floor, owed=(), addressed=(), questions=(), draw=False, answered=(), passed=())


def rest(floor: Floor) -> Floor:
    """End the round, unless it has yet to begin because players are awaited."""
    return floor if floor.posted else close(floor)


def forget(floor: Floor, account_id: int) -> Floor:
    """Stop waiting for a player who has left the table."""
    players = tuple(player for player in floor.players if player.account_id != account_id)
    if floor.posted == (account_id,):
        floor = close(floor)
    floor = _with(
        floor, players=players, roster=_without(floor.roster, account_id), posted=_without(floor.posted, account_id)
    )
    return _end_wait(floor) if floor.posted and not awaited(floor) else floor


def start_afresh(floor: Floor) -> Floor:
    """No round runs, and nobody is waited for."""
    return _with(close(floor), roster=(), posted=())


def _end_wait(floor: Floor) -> Floor:
    return _with(floor, roster=floor.posted, asker_ids=floor.posted, posted=())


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


def _note_player(floor: Floor, account_id: int, name: str) -> Floor:
    others = [
        Player(account_id=player.account_id, name=player.name, lines_ago=player.lines_ago + 1)
        for player in floor.players
        if player.account_id != account_id
    ]
    return _with(floor, players=(Player(account_id=account_id, name=name), *others)[:PLAYERS_KNOWN])


def _called(text: str, floor: Floor, table: Table, character_id: int | None, account_id: int | None) -> _Called:
    names: dict[Member | int, tuple[str, ...]] = {member: member.names for member in table.members}
    names |= {player.account_id: (player.name,) for player in sorted(floor.players, key=lambda p: p.account_id)}
    found = addressing.addressed(text, names)
    cast = [(call.key.character_id, call.direct) for call in found if isinstance(call.key, Member)]
    return _Called(
        addressed=tuple(each for each, direct in cast if direct and each != character_id),
        mentioned=tuple(each for each, direct in cast if not direct and each != character_id),
        a_player=any(call.direct and isinstance(call.key, int) and call.key != account_id for call in found),
    )


def _with(floor: Floor, **changes: Any) -> Floor:
    return floor.model_copy(update=changes)


def _distinct(*groups: Iterable[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))


def _without(group: Iterable[int], unwanted: int) -> tuple[int, ...]:
    return tuple(each for each in group if each != unwanted)
