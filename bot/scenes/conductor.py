"""A Salon's worker: deliver what is saved, decide whose turn it is, and stop when it is the players'."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from itertools import count

from bot.domain.character import Sheet
from bot.domain.errors import BrokenFile
from bot.domain.line import TABLE, Line
from bot.domain.salon import Salon, State
from bot.domain.turn import Cue, CueKind, Floor
from bot.storage import salons, turns, views
from bot.turns import floor as floors
from bot.turns.floor import Member, Table

from . import host, outbox, staff
from .delivery import Obstacle
from .house import House
from .turn import Turn
from .workers import Interrupted

MOST_HEARD = 50
STEPS_BETWEEN_STAFF = 8
"""The staff work when the cast rests, and this often in a scene where it never does."""
WAIT_FOR_TYPIST = timedelta(seconds=4)
TYPING_LASTS = timedelta(seconds=10)
REMIND_AFTER = timedelta(hours=1)


def wake(house: House, salon_id: int, *, after: float = 0) -> None:
    job = partial(_conduct, house, salon_id)
    if after:
        house.workers.wake_in(after, salon_id, job)
    else:
        house.workers.wake(salon_id, job)


async def proceed(house: House, *salon_ids: int) -> None:
    """Show a change at once, even while a model is thinking, and carry on from it."""
    for salon_id in salon_ids:
        await _deliver(house, salon_id)
        wake(house, salon_id)


async def _deliver(house: House, salon_id: int) -> bool:
    obstacle = await outbox.flush(house, salon_id)
    if obstacle == Obstacle.PASSING:
        house.failed_deliveries[salon_id] += 1
        wake(house, salon_id, after=2 ** min(house.failed_deliveries[salon_id], 8))
    else:
        house.failed_deliveries.pop(salon_id, None)
    return obstacle is None


async def _conduct(house: House, salon_id: int) -> None:
    for steps in count(1):
        if steps % STEPS_BETWEEN_STAFF == 0:
            staff.wake(house, salon_id)
        try:
            if not await house.workers.interruptibly(salon_id, _step(house, salon_id)):
                staff.wake(house, salon_id)
                return
        except Interrupted:
            async with house.db.transaction() as tx:
                await turns.cancel_asking(tx, salon_id)
        # Out here, since a post that is interrupted may have been made all the same.
        if not await _deliver(house, salon_id):
            return


async def _step(house: House, salon_id: int) -> bool:
    """Take one turn if one is due. Gives whether there may be more to do."""
    salon = await salons.get(house.db, salon_id)
    if salon.has_undelivered:
        return True
    cue = _urgent_cue(salon)
    if salon.state != State.OPEN and not cue:
        return False
    news = await views.latest(house.db, TABLE, salon_id, MOST_HEARD, after=salon.floor.heard_through)
    if not (salon.cues or salon.floor.under_way or any(line.speaks for line in news)):
        return False

    loaded = await house.cast.sheets([seat.character for seat in salon.cast])
    sheets = {character_id: sheet for character_id, sheet in loaded.items() if isinstance(sheet, Sheet)}
    table = _table(salon, sheets)
    if len(table.members) < len(salon.present) or not salon.cast:
        await _explain_silence(house, salon, loaded)

    regenerating = cue and cue.kind == CueKind.REGENERATE
    floor = salon.floor if regenerating else floors.hear(salon.floor, news, table)
    pick = None if cue else floors.choose(floor, table, house.chance)
    if pick and not floor.answered and not floor.passed and any(line.speaks for line in news):
        if _someone_is_typing(house, salon, news):
            await asyncio.sleep(0.2)
            return True
        if await _held_back(house, salon, floor):
            return (await salons.get(house.db, salon_id)).has_undelivered
    if not pick and not cue and salon.cues:
        cue = salon.cues[0]

    speaker = cue.character_id if cue else pick.character_id if pick else None
    seat = salon.seat_of(speaker)
    if seat and speaker in sheets and (seat.present or regenerating):
        if cue and not regenerating:
            floor = floors.nudged(floor, cue.account_id, cue.character_id)
        await Turn(house, salon, seat, sheets, table, floor, cue, may_pass=bool(pick and pick.may_pass)).take()
        return True
    async with house.db.transaction() as tx:
        if cue:
            await turns.drop_cue(tx, cue.id)
        else:
            await salons.change(tx, salon_id, floor=(floor if floor.posted else floors.close(floor)).model_dump_json())
    return True


def _urgent_cue(salon: Salon) -> Cue | None:
    """A paused Salon still regenerates, since that is when a GM mends things."""
    kinds = {State.OPEN: (CueKind.REGENERATE, CueKind.NUDGE), State.PAUSED: (CueKind.REGENERATE,), State.CLOSED: ()}
    return next((cue for cue in salon.cues if cue.kind in kinds[salon.state]), None)


def _table(salon: Salon, sheets: Mapping[int, Sheet]) -> Table:
    members = tuple(
        Member(
            seat.character.id, sheet.names, sheet.talkativeness if seat.talkativeness is None else seat.talkativeness
        )
        for seat in salon.present
        if (sheet := sheets.get(seat.character.id))
    )
    return Table(members, salon.pace, salon.chain_cap)


async def _explain_silence(house: House, salon: Salon, loaded: Mapping[int, Sheet | BrokenFile]) -> None:
    texts = [
        f"{host.plain(seat.character.name)} sits out until the vault is mended. {fault}"
        for seat in salon.present
        if isinstance(fault := loaded[seat.character.id], BrokenFile)
    ]
    async with house.db.transaction() as tx:
        for text in texts or ["No character is seated yet. A game master can add one with `/salon seat`."]:
            await host.notice_once(house, tx, salon, text, house.clock() + REMIND_AFTER, text)


def _someone_is_typing(house: House, salon: Salon, news: Sequence[Line]) -> bool:
    now, said = house.clock(), [line for line in news if line.speaks]
    typists = house.typists[salon.id]
    for account_id in [account_id for account_id, since in typists.items() if now - since > TYPING_LASTS]:
        del typists[account_id]
    return abs(now - said[0].said_at) < WAIT_FOR_TYPIST and bool(typists.keys() - {line.account_id for line in said})


async def _held_back(house: House, salon: Salon, floor: Floor) -> bool:
    """A round waits only if every player whom it answers is over the rate limit."""
    now, limit = house.clock(), house.rate_limit
    wait = min((limit.claim(salon.server.id, account_id, now) for account_id in floor.asker_ids), default=0)
    if wait:
        wake(house, salon.id, after=wait)
        text = (
            f"The cast answers each player at most {limit.rounds_per_minute} times a minute. "
            f"It will answer {host.mentions(floor.asker_ids)} <t:{now.timestamp() + wait:.0f}:R>; nothing is lost."
        )
        async with house.db.transaction() as tx:
            await host.notice_once(house, tx, salon, "rate limit", now + timedelta(minutes=5), text)
    return bool(wait)
