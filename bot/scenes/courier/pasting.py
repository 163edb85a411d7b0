"""How a dispatch ends: with a reply that takes the ordinary way from there, or with none."""

from collections.abc import Mapping
from dataclasses import replace

from bot.domain.character import Sheet
from bot.domain.courier import LONGEST_PASTE, Packet
from bot.domain.dice import Roll
from bot.domain.errors import SoireeError
from bot.domain.line import TABLE, Viewer
from bot.domain.people import Person
from bot.domain.prose import is_blank
from bot.domain.salon import Salon, State
from bot.domain.turn import CueKind
from bot.prompting.brief import Brief
from bot.prompting.packet import TITLE
from bot.storage import dispatches, informs, lines, salons, turns, views
from bot.turns import choice
from bot.turns import floor as floors
from bot.turns.order import Move

from .. import company, conductor, errands, host, turn
from ..house import House
from ..speaking import deeds, replying
from ..speaking.replying import Reply
from ..story import backstory
from . import carrying, dispatching
from .carrying import Carriage


async def paste(carriage: Carriage, text: str) -> Reply:
    house, dispatch = carriage.house, carriage.dispatch
    _check(text)
    _check_not_paused(carriage, carriage.salon)
    packet = await dispatches.fetched(house.db, dispatch.id, carriage.account_id)
    brief, sheets = await carriage.brief()
    brief = await _as_carried(carriage, brief, packet)
    _check_not_the_packet(text, brief)
    turn_id = packet.turn_id if packet else await turn.begin(house, brief, await carriage.askers(brief))
    reply = await replying.carried(house, brief, sheets, turn_id, carriage.profile, text, replaces=dispatch.replaces)
    if reply.blown and not dispatch.let_slip:
        async with house.db.transaction() as tx:
            await dispatches.change(tx, dispatch.id, let_slip=True)
        raise SoireeError(
            "That reply seems to say aloud what was only whispered. Get the packet again, which now says so, "
            "and paste the new reply. If that gives the secret away too, a game master decides."
        )
    if not reply.is_held and any(isinstance(deed, Roll) and deed.by_chance for deed in reply.speech.deeds):
        await _save_rolls(carriage, reply, packet)
        raise SoireeError(
            "That reply rolled, and the roll stands. Its line is still to come: get the packet again, "
            "which has the result, and paste what the model then writes."
        )
    await _save(carriage, brief, sheets, reply, packet)
    await conductor.proceed(house, dispatch.salon_id)
    return reply


async def cancel(carriage: Carriage) -> None:
    house, dispatch = carriage.house, carriage.dispatch
    asked = await dispatching.subject(house, dispatch) if dispatch.asked_id else None
    async with house.db.transaction() as tx:
        salon = await carriage.check_waiting(tx)
        await dispatches.remove(tx, dispatch.id)
        if asked:
            await errands.tell(house, tx, salon, asked, f"{host.plain(dispatch.character.name)} gives no answer.")
        elif not dispatch.replaces:
            floor = choice.after_failure(salon.floor, dispatch.character.id)
            await salons.change(tx, salon.id, floor=floor.model_dump_json())
    await conductor.proceed(house, salon.id)


def _check(text: str) -> None:
    if is_blank(text):
        raise SoireeError("The paste is empty. Put the model's reply in the box, or attach it as a text file.")
    if len(text) > LONGEST_PASTE:
        raise SoireeError(f"A reply may have at most {LONGEST_PASTE:,} characters. Shorten it.")


def _check_not_the_packet(text: str, brief: Brief) -> None:
    """By its first line or by its notes, since a copy may have lost either end."""
    if f"{TITLE}:" in text or f"[Notes for {brief.sheet.name}," in text:
        raise SoireeError("That is the packet itself. Give it to a model, and paste only what the model answers.")


def _check_not_paused(carriage: Carriage, salon: Salon) -> None:
    if salon.state == State.PAUSED and not carriage.dispatch.replaces:
        raise SoireeError("The Salon is paused. Paste the reply again after `/salon resume`.")


async def _as_carried(carriage: Carriage, brief: Brief, packet: Packet | None) -> Brief:
    """Only what its reader was given counts as delivered. A reply written with no packet was told no inform."""
    db, salon = carriage.house.db, carriage.salon
    told = await informs.given(db, packet.turn_id) if packet else []
    if carrying.stands_alone(carriage.dispatch, brief.answering):
        return replace(brief, informs=told)
    through = packet.through if packet else carriage.dispatch.asked_id or salon.floor.heard_through
    read = brief.lines
    if read and read[-1].id > through:
        viewer = Viewer(character_id=brief.seat.character.id, reads_secrets=brief.seat.narrates)
        read = await backstory.latest(db, viewer, salon, len(read), through=through)
    return replace(brief, lines=read, informs=told)


async def _save(
    carriage: Carriage, brief: Brief, sheets: Mapping[int, Sheet], reply: Reply, packet: Packet | None
) -> None:
    house, dispatch, before = carriage.house, carriage.dispatch, carriage.salon
    span = {"after": before.floor.heard_through, "through": packet.through if packet else 0}
    is_next_line = not (dispatch.asked_id or dispatch.replaces)
    news = await views.latest(house.db, TABLE, before.id, conductor.MOST_HEARD, **span) if is_next_line else []
    table = await company.table_for(house, before, sheets, news)
    # A line said anew makes any turn in flight out of date.
    async with house.overruling(before.id) if dispatch.replaces else house.db.transaction() as tx:
        salon = await carriage.check_waiting(tx)
        _check_not_paused(carriage, salon)
        brief = replace(brief, salon=salon)
        if packet and not carrying.stands_alone(dispatch, brief.answering):
            await dispatches.note_answered(tx, dispatch, packet, outdated=reply.is_held)
        await dispatches.remove(tx, dispatch.id)
        if brief.answering:
            await errands.conclude(house, tx, brief, reply)
        else:
            move = Move(floors.hear(salon.floor, news, table), dispatch.character.id, dispatch.cue)
            await turn.Turn(house, salon, brief.seat, sheets, table, move).conclude(tx, brief, reply)


async def _save_rolls(carriage: Carriage, reply: Reply, packet: Packet | None) -> None:
    """All that its tools did, but not its words, which were written without the result. The turn goes on waiting."""
    house, dispatch = carriage.house, carriage.dispatch
    async with house.db.transaction() as tx:
        salon = await carriage.check_waiting(tx)
        _check_not_paused(carriage, salon)
        await turns.save(tx, reply.speech.turn_id, carriage.profile.name)
        if packet:
            await dispatches.note_answered(tx, dispatch, packet, outdated=False)
        await deeds.save(house, tx, salon, reply.speech.model_copy(update={"text": ""}))
    await conductor.proceed(house, salon.id)


async def fall_back(house: House, salon: Salon, gm: Person, notice_id: int) -> None:
    """Have the turn that a provider failed carried by hand. The seat keeps its profile."""
    async with house.db.transaction() as tx:
        offer = await lines.take_offer(tx, salon.id, notice_id)
        seat = salon.seat_of(offer.subject_id) if offer else None
        if offer is None or seat is None or not (seat.present or offer.line_id):
            raise SoireeError("That turn has been taken up, or its character has left. `/nudge` asks for another.")
        kind = CueKind.REGENERATE if offer.line_id else CueKind.NUDGE
        await turns.add_cue(tx, salon, kind, seat.character.id, gm.account_id, offer.line_id, "", by_courier=True)
    await conductor.proceed(house, salon.id)
