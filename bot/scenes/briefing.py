"""Gathering what a character may know for one turn."""

import asyncio
from collections.abc import Mapping

from bot.domain.character import Sheet
from bot.domain.line import Kind, Viewer
from bot.domain.salon import Salon, Seat
from bot.prompting.assembly import MOST_PICTURES
from bot.prompting.brief import Brief
from bot.prompting.transcript import WINDOW, window
from bot.storage import chapters, players, views

from .house import House


async def gather(house: House, salon: Salon, seat: Seat, sheets: Mapping[int, Sheet], through: int) -> Brief:
    db, character_id = house.db, seat.character.id
    viewer = Viewer(character_id=character_id)
    lines = window(await views.latest(db, viewer, salon.id, 2 * WINDOW, through=through), seat.window_from)
    accounts = {line.account_id for line in lines if line.kind == Kind.PLAYER and line.account_id}
    shown = [line.id for line in lines if line.pictures][-MOST_PICTURES:]
    others = (each.character.id for each in salon.present if each is not seat)
    recollection, story, personas = await asyncio.gather(
        house.recall.for_turn(salon.campaign.id, character_id, lines, through, names=sheets[character_id].names),
        chapters.story(db, viewer, salon.id, before=lines[0].id if lines else 0, through=through),
        players.personas(db, salon.server.id, salon.campaign.id, accounts),
    )
    return Brief(
        salon=salon,
        seat=seat,
        sheet=sheets[character_id],
        lines=lines,
        others=[sheets[other] for other in others if other in sheets],
        story=story,
        recollection=recollection,
        personas=personas,
        pictures=await views.pictures(db, viewer, salon.id, shown) if shown else (),
        local_time=house.clock().astimezone(salon.server.zone) if salon.server.zone_name else None,
    )
