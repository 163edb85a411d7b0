"""A Salon's worker: deliver what is saved, decide whose turn it is, and stop when it is the players'."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from bot.domain.line import TABLE, Line
from bot.domain.salon import Salon, State
from bot.domain.turn import CueKind
from bot.storage import salons, turns, views
from bot.turns import order
from bot.turns.order import Move

from . import company, errands, outbox, patience
from .chronicle import staff
from .confidences import private_post
from .courier import dispatching
from .delivery import Obstacle
from .house import House
from .lantern import working as lantern
from .safety import rounds
from .turn import Turn
from .workers import Interrupted

MOST_HEARD = 50
STEPS_BETWEEN_STAFF = 8
"""The staff work when the cast rests, and this often in a scene where it never does."""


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
        rounds.wake(house, salon_id)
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
    if salon.pending.missives:
        private_post.wake(house, salon_id)
    if salon.has_undelivered:
        return True
    lantern.attend(house, salon)
    if salon.pending.dispatches:
        waiting = await dispatching.still_waiting(house, salon)
        if waiting is None:
            return True
        if any(each.asked_id is None for each in waiting):
            salon = _while_carried(house, salon)
            if not (salon.cues or (salon.pending.errands and salon.state == State.OPEN)):
                return False
    if salon.pending.errands and salon.state == State.OPEN:
        await errands.run_next(house, salon)
        return True
    if salon.state != State.OPEN and not order.urgent_cue(salon):
        return False
    if salon.unattended and not order.urgent_cue(salon):
        return await house.director.step(salon)
    news = await views.latest(house.db, TABLE, salon_id, MOST_HEARD, after=salon.floor.heard_through)
    if not order.is_due(salon, news):
        return False

    sheets = await company.read_sheets(house, salon)
    table = await company.table_for(house, salon, sheets, news)
    move = order.next_move(salon, news, table, house.chance)
    if move.opens_round and await _holds_back(house, salon, news, move):
        # The Host may have had a word to say about it.
        return (await salons.get(house.db, salon_id)).has_undelivered

    seat = salon.seat_of(move.speaker)
    if seat and seat.character.id in sheets and (seat.present or move.regenerates):
        if dispatching.is_carried(house, seat, move.cue):
            await dispatching.set_down(house, salon, seat, move)
        else:
            await Turn(house, salon, seat, sheets, table, move).take()
    else:
        async with house.db.transaction() as tx:
            if move.cue:
                await turns.drop_cue(tx, move.cue.id)
            else:
                await salons.change(tx, salon_id, floor=move.floor.model_dump_json())
    return True


def _while_carried(house: House, salon: Salon) -> Salon:
    """The story stands still until the reply lands, but a model may say an earlier line anew."""
    cues = (cue for cue in salon.cues if cue.kind == CueKind.REGENERATE)
    mending = [cue for cue in cues if not dispatching.is_carried(house, salon.seat_of(cue.character_id), cue)]
    return salon.model_copy(update={"cues": tuple(mending)})


async def _holds_back(house: House, salon: Salon, news: Sequence[Line], move: Move) -> bool:
    """If so, the worker ends, and is woken by the next line or when the wait is over."""
    if wait := patience.for_typist(house, salon, news) or patience.for_repost(house, salon, news):
        wake(house, salon.id, after=wait)
    elif wait := await patience.for_quota(house, salon, move.floor.asker_ids):
        wake(house, salon.id, after=wait)
        await patience.explain_quota(house, salon, move.floor.asker_ids, wait)
    elif wait := patience.for_rate_limit(house, salon, move.floor.asker_ids):
        wake(house, salon.id, after=wait)
        await patience.explain_rate_limit(house, salon, move.floor.asker_ids, wait)
    return bool(wait)
