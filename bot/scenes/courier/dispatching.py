"""Setting a turn down for its courier, and taking it away when it can no longer be answered."""

from bot.domain.confidence import Errand
from bot.domain.courier import Dispatch
from bot.domain.errors import SoireeError
from bot.domain.line import Line, Offer, Viewer, Way
from bot.domain.salon import Salon, Seat, State
from bot.domain.turn import Cue, CueKind
from bot.storage import confidences, dispatches, salons, turns, views
from bot.storage.database import Transaction
from bot.turns.order import Move

from .. import host
from ..confidences import saving
from ..house import House


def is_carried(house: House, seat: Seat | None, cue: Cue | None = None) -> bool:
    """With no seat, as for one who answers Carina from afar, the default profile decides."""
    return bool(cue and cue.by_courier) or house.profiles.is_courier(seat.profile if seat else None)


def couriers(salon: Salon, character_id: int, cue: Cue | None = None) -> tuple[int, ...]:
    """Who is asked to carry it. Any of the campaign's GMs may."""
    seat, gm_ids = salon.seat_of(character_id), salon.campaign.gm_ids
    if cue and cue.by_courier:
        return (cue.account_id,)
    if seat and seat.courier_id:
        return (seat.courier_id,)
    return (seat.seated_by,) if seat and seat.seated_by in gm_ids else gm_ids


async def set_down(house: House, salon: Salon, seat: Seat, move: Move) -> None:
    character, cue = seat.character, move.cue
    carriers = couriers(salon, character.id, cue)
    text = (
        f"{host.plain(character.name)}'s turn waits for the Courier. "
        f"{host.mentions(carriers)}: carry the packet to a model of your choice, and paste its reply."
    )
    async with house.db.transaction() as tx:
        details = {"cue": cue and cue.model_dump_json(), "may_pass": move.may_pass}
        dispatch_id = await dispatches.add(tx, salon, character.id, house.clock(), **details)
        offer = Offer(kind="dispatch", subject_id=dispatch_id, ping_ids=carriers)
        await dispatches.change(tx, dispatch_id, placeholder_id=await host.notice(house, tx, salon.id, text, offer))
        await salons.change(tx, salon.id, floor=move.floor.model_dump_json())
        if cue:
            await turns.drop_cue(tx, cue.id)


async def set_down_privately(house: House, salon: Salon, errand: Errand, asked: Line) -> None:
    name, carriers = host.plain(errand.character.name), couriers(salon, errand.character.id)
    async with house.db.transaction() as tx:
        await confidences.finish_errand(tx, errand)
        if await dispatches.move_on_to(tx, errand.character.id, asked.id):
            return
        await dispatches.add(tx, salon, errand.character.id, house.clock(), asked_id=asked.id)
        for account_id in carriers:
            text = f"{name}'s answer waits for you to carry it: use `/courier`."
            answers = asked.id if account_id == asked.account_id else None
            await saving.tell_player(house, tx, salon, account_id, text, answers=answers)
        if asked.account_id and asked.account_id not in carriers:
            text = f"{name}'s answer comes by Courier, so it may take a while."
            await saving.tell_player(house, tx, salon, asked.account_id, text, answers=asked.id)


async def still_waiting(house: House, salon: Salon) -> list[Dispatch] | None:
    """None if any had to be taken away, so that the Salon is no longer as it was read."""
    waiting, changed = await dispatches.of_salon(house.db, salon.id), False
    for dispatch in waiting:
        is_moot = await _is_moot(house, salon, dispatch)
        if is_moot or not is_carried(house, salon.seat_of(dispatch.character.id), dispatch.cue):
            changed = True
            async with house.db.transaction() as tx:
                if not is_moot and await dispatches.get(tx, salon.server.id, dispatch.id):
                    await _hand_to_model(tx, salon, dispatch)
                await dispatches.remove(tx, dispatch.id)
    return None if changed else waiting


async def subject(house: House, dispatch: Dispatch) -> Line | None:
    """The line that it answers in private, or says anew."""
    line_id = dispatch.asked_id or dispatch.replaces
    if line_id is None:
        return None
    if line := await views.line(house.db, Viewer(character_id=dispatch.character.id), dispatch.salon_id, line_id):
        return line
    raise SoireeError("The line that this turn was for is no longer in the story.")


async def _is_moot(house: House, salon: Salon, dispatch: Dispatch) -> bool:
    try:
        line = await subject(house, dispatch)
    except SoireeError:
        return True
    seat = salon.seat_of(dispatch.character.id)
    can_speak = (line and line.way == Way.QUESTION) or (seat and (seat.present or dispatch.replaces))
    return salon.state == State.CLOSED or not can_speak


async def _hand_to_model(tx: Transaction, salon: Salon, dispatch: Dispatch) -> None:
    """A turn that the floor gave is still owed there, and needs nothing."""
    if dispatch.asked_id:
        await confidences.add_errand(tx, dispatch.asked_id, dispatch.character.id)
    elif cue := dispatch.cue:
        kind = CueKind.REGENERATE if cue.line_id else CueKind.NUDGE
        await turns.add_cue(tx, salon, kind, cue.character_id, cue.account_id, cue.line_id, cue.hint)
