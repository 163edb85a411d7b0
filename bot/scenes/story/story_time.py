"""Reading a story clock. It is worked out from public lines alone, so it follows their edits and holds no secret."""

from collections.abc import Iterable
from datetime import timedelta

from bot.domain.line import TABLE, Kind, Line, Way
from bot.domain.salon import Salon
from bot.domain.story_time import Moment, Skip, skip_in
from bot.domain.template import FREE
from bot.storage import ticks, views
from bot.storage.database import Database, Reader

FILED_EVERY = 24
MOST_READ = 500
ECHO = timedelta(minutes=10)
"""A reply that repeats a skip so soon is telling of the same one."""


async def now(db: Reader, salon: Salon, through: int = views.LATEST) -> Moment | None:
    return (await _read(db, salon, through))[0]


async def for_turn(db: Database, salon: Salon, through: int) -> Moment | None:
    """Now and then it notes which lines moved the clock, so that the others are not read again."""
    moment, unfiled = await _read(db, salon, through)
    if len(unfiled) >= FILED_EVERY:
        async with db.transaction() as tx:
            # Once more, since one may have been edited meanwhile.
            if lines := await _unfiled(tx, salon, unfiled[-1].id):
                await ticks.add(tx, salon.id, (line.id for line in lines if _skip_of(salon, line)), lines[-1].id)
    return moment


async def _read(db: Reader, salon: Salon, through: int) -> tuple[Moment | None, list[Line]]:
    if salon.clocked_through is None or not (setting := await ticks.since_setting(db, salon.id, through)):
        return None, []
    set_at, moment, filed = setting
    unfiled = await _unfiled(db, salon, through)
    later = {line.id: line for line in (*filed, *unfiled) if line.id > set_at}
    return _moved(salon, moment, (later[line_id] for line_id in sorted(later))), unfiled


async def _unfiled(db: Reader, salon: Salon, through: int) -> list[Line]:
    return await views.latest(db, TABLE, salon.id, MOST_READ, after=salon.clocked_through or 0, through=through)


def _skip_of(salon: Salon, line: Line) -> Skip | None:
    if line.way not in (Way.ALOUD, Way.ANNOUNCEMENT) or line.is_movement:
        return None
    return skip_in(line.text, salon.template if line.way == Way.ALOUD else FREE)


def _moved(salon: Salon, moment: Moment, lines: Iterable[Line]) -> Moment:
    last: dict[Skip, Line] = {}
    for line in lines:
        if (skip := _skip_of(salon, line)) and not (skip in last and _answers(line, last[skip])):
            moment, last = moment.after(skip), {skip: line}
    return moment


def _answers(line: Line, last: Line) -> bool:
    return line.kind != Kind.HOST and line.speaker != last.speaker and line.said_at - last.said_at < ECHO
