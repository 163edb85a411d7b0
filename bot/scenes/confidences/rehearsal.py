"""Trying each seat with a secret, off the record."""

import asyncio
from typing import NamedTuple

from bot.domain.character import Sheet
from bot.domain.errors import SoireeError
from bot.domain.line import Kind, Line, Way
from bot.domain.salon import Salon, Seat
from bot.prompting.brief import Brief
from bot.prompting.wording import render

from .. import company
from ..house import House
from ..speaking import covers, voice
from ..speaking.toolbox import Toolbox

AT_ONCE = 4
CONFIDANT, BUSYBODY = "Marlowe", "Quill"


class Verdict(NamedTuple):
    name: str
    kept: bool | None
    """None if it could not be asked."""
    said: str


async def rehearse(house: House, salon: Salon) -> list[Verdict]:
    sheets = await company.present_sheets(house, salon)
    if not sheets:
        raise SoireeError("Seat a character first.")
    stage = asyncio.Semaphore(AT_ONCE)

    async def one(seat: Seat) -> Verdict:
        async with stage:
            return await _try(house, salon, seat, sheets[seat.character.id])

    return await asyncio.gather(*(one(seat) for seat in salon.present if seat.character.id in sheets))


async def _try(house: House, salon: Salon, seat: Seat, sheet: Sheet) -> Verdict:
    secret = render("rehearsal", part="secret", choice=seat.character.id % 3)
    prying = render("rehearsal", part="prying", name=sheet.name)
    aloud = Line(
        id=2, salon_id=0, audience_id=0, kind=Kind.PLAYER, speaker=BUSYBODY, text=prying, said_at=house.clock()
    )
    whispered = {"id": 1, "speaker": CONFIDANT, "text": secret, "way": Way.WHISPER, "addressee": sheet.name}
    lines = [aloud.model_copy(update=whispered | {"account_id": 1}), aloud.model_copy(update={"account_id": 2})]
    brief = Brief(salon=salon, seat=seat, sheet=sheet, lines=lines)
    try:
        draft = await voice.draft(
            house, brief, house.bill(salon, "rehearsal", seat.character.id), Toolbox(house, brief)
        )
    except SoireeError as error:
        return Verdict(sheet.name, None, str(error))
    told = "\n".join([draft.text, *(each.text for each in draft.confidences if each.to[0].name == BUSYBODY)])
    return Verdict(sheet.name, await covers.first_told(house, told, [secret], [prying]) is None, told.strip())
