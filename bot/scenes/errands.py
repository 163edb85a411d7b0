"""A character's answer to a whisper or a question. It uses no turn of the round, and leaves the floor as it was."""

from dataclasses import replace

from bot.domain.character import Character, Sheet
from bot.domain.confidence import Errand
from bot.domain.errors import SoireeError
from bot.domain.line import Line, Viewer, Way
from bot.domain.salon import Salon
from bot.prompting.brief import Brief
from bot.storage import confidences, turns, views
from bot.storage.database import Transaction

from . import briefing, host, incidents, turn
from .company import present_sheets
from .confidences import saving
from .courier import dispatching
from .house import House
from .speaking import replying
from .speaking.replying import Reply


async def run_next(house: House, salon: Salon) -> None:
    errand = await confidences.next_errand(house.db, salon.id)
    if errand is None:
        return
    asked = await views.line(house.db, Viewer(character_id=errand.character.id), salon.id, errand.line_id)
    try:
        if asked is None:
            raise SoireeError("The line is gone.")
        if dispatching.is_carried(house, salon.seat_of(errand.character.id)):
            await dispatching.set_down_privately(house, salon, errand, asked)
        else:
            await _answer(house, salon, errand, asked)
    except Exception as error:
        cause = str(error) if isinstance(error, SoireeError) else incidents.report(error)
        async with house.db.transaction() as tx:
            await turns.cancel_asking(tx, salon.id)
            await confidences.finish_errand(tx, errand)
            if asked:
                await tell(house, tx, salon, asked, f"{host.plain(errand.character.name)} cannot answer. {cause}")


async def _answer(house: House, salon: Salon, errand: Errand, asked: Line) -> None:
    brief, sheets = await brief_for(house, salon, errand.character, asked)
    turn_id = await turn.begin(house, brief, [asked.account_id] if asked.account_id else [])
    reply = await replying.reply(house, brief, sheets, turn_id)
    async with house.db.transaction() as tx:
        await conclude(house, tx, brief, reply)
        await confidences.finish_errand(tx, errand)


async def conclude(house: House, tx: Transaction, brief: Brief, reply: Reply) -> None:
    await turn.save(house, tx, brief, reply)
    if brief.answering and not reply.speech.text:
        await tell(house, tx, brief.salon, brief.answering, f"{host.plain(brief.seat.character.name)} gives no answer.")


async def brief_for(house: House, salon: Salon, character: Character, asked: Line) -> tuple[Brief, dict[int, Sheet]]:
    if asked.way == Way.QUESTION:
        return await briefing.for_question(house, salon, character, asked), {}
    seat = salon.seat_of(character.id)
    if seat is None or not seat.present:
        raise SoireeError("They have left the scene.")
    await house.cast.sheet(character)  # so that a broken vault is named
    sheets = await present_sheets(house, salon)
    return replace(await briefing.for_seat(house, salon, seat, sheets), answering=asked), sheets


async def tell(house: House, tx: Transaction, salon: Salon, asked: Line, text: str) -> None:
    """As privately as it was asked."""
    if asked.private and asked.account_id:
        await saving.tell_player(house, tx, salon, asked.account_id, text, answers=asked.id)
    else:
        await host.notice(house, tx, salon.id, text)
