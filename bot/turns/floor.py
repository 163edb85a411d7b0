"""What people's words and commands do to the floor. Each function gives it as it then stands."""

from collections.abc import Iterable, Sequence

from bot.domain.line import Line
from bot.domain.salon import Pace
from bot.domain.turn import Floor, Player, Question

from .table import Called, Table, who_is_called

PLAYERS_KNOWN = 25


def hear(floor: Floor, lines: Sequence[Line], table: Table) -> Floor:
    """Take up what people have said since the last turn."""
    fresh = True
    for line in lines:
        floor = floor.but(heard_through=line.id)
        if not line.speaks or line.account_id is None:
            continue
        if line.character_id is None:
            floor = _note_player(floor, Player(account_id=line.account_id, name=line.speaker, proxied=line.proxied))
        called = who_is_called(line.text, floor, table, line.character_id, line.account_id)
        replied_to = [m.character_id for m in table.members if m.character_id == line.to_character_id]
        direct = distinct(called.addressed, replied_to)
        if table.pace == Pace.ROUND and line.character_id is None:
            floor = floor.but(posted=distinct(floor.posted, [line.account_id]))
        elif not _wants_answer(line, direct, called, table.pace):
            continue
        if fresh:
            floor, fresh = _new_round(floor), False
        addressed = distinct(floor.addressed, direct)
        owed = distinct(addressed, floor.owed, () if direct else called.mentioned)
        floor = floor.but(
            asker_ids=distinct(floor.asker_ids, [line.account_id]),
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
    owed = distinct(each.character_id for each in waiting if each.character_id in floor.owed)
    questions = tuple(dict.fromkeys(each for each in waiting if each.character_id in owed))
    asker_ids = distinct(each.account_id for each in questions)
    return close(floor).but(owed=owed, addressed=owed, questions=questions, asker_ids=asker_ids)


def _wants_answer(line: Line, direct: tuple[int, ...], called: Called, pace: Pace) -> bool:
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


def nudged(floor: Floor, account_id: int, character_id: int) -> Floor:
    """A person gave the floor to one character, which also ends any wait for players."""
    asker_ids = distinct(floor.asker_ids if floor.owed or floor.draw else (), [account_id])
    floor = _end_wait(floor) if floor.posted else floor
    questions = tuple(each for each in floor.questions if each.character_id in floor.owed)
    addressed = distinct(floor.addressed, [character_id])
    return close(floor).but(asker_ids=asker_ids, owed=floor.owed, addressed=addressed, questions=questions)


def close(floor: Floor) -> Floor:
    """Hand the floor back to the players."""
    return floor.but(owed=(), addressed=(), questions=(), draw=False, answered=(), passed=())


def rest(floor: Floor) -> Floor:
    """End the round, unless it has yet to begin because players are awaited."""
    return floor if floor.posted else close(floor)


def forget(floor: Floor, account_id: int) -> Floor:
    """Stop waiting for a player who has left the table."""
    players = tuple(player for player in floor.players if player.account_id != account_id)
    if floor.posted == (account_id,):
        floor = close(floor)
    floor = floor.but(
        players=players, roster=without(floor.roster, account_id), posted=without(floor.posted, account_id)
    )
    return _end_wait(floor) if floor.posted and not awaited(floor) else floor


def start_afresh(floor: Floor) -> Floor:
    """No round runs, and nobody is waited for."""
    return close(floor).but(roster=(), posted=())


def _end_wait(floor: Floor) -> Floor:
    return floor.but(roster=floor.posted, asker_ids=floor.posted, posted=())


def _note_player(floor: Floor, latest: Player) -> Floor:
    others = [
        player.model_copy(update={"lines_ago": player.lines_ago + 1})
        for player in floor.players
        if player.account_id != latest.account_id
    ]
    return floor.but(players=(latest, *others)[:PLAYERS_KNOWN])


def distinct(*groups: Iterable[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))


def without(group: Iterable[int], unwanted: int) -> tuple[int, ...]:
    return tuple(each for each in group if each != unwanted)
