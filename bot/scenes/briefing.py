"""Gathering what a character may know for one turn."""

import asyncio
from collections.abc import Mapping

from bot.domain.character import Character, Sheet
from bot.domain.line import Kind, Line, Viewer
from bot.domain.salon import Salon, Seat
from bot.prompting.assembly import MOST_PICTURES
from bot.prompting.brief import Brief
from bot.prompting.transcript import WINDOW, window
from bot.storage import confidences, informs, players, rolls, views

from .confidences import letters
from .house import House
from .lore.telling import with_lore
from .pascal import roster
from .story import backstory, overhearing, story_time
from .wardrobe import figures

EARLIER_QUESTIONS = 12


async def for_seat(
    house: House, salon: Salon, seat: Seat, sheets: Mapping[int, Sheet], replaced: Line | None = None
) -> Brief:
    """To say a line anew, it is told what it knew then, and what it rolled."""
    db, character_id = house.db, seat.character.id
    through = (replaced.follows or replaced.id - 1) if replaced else views.LATEST
    if replaced:
        told = await informs.given(db, replaced.turn_id) if replaced.turn_id else []
    else:
        told = await informs.owed(db, salon.id, character_id) if salon.pending.informs else []
        if salon.pending.letters:
            await letters.read_out(house, salon, character_id)
    viewer = Viewer(character_id=character_id, reads_secrets=seat.narrates)
    lines = window(await backstory.latest(db, viewer, salon, 2 * WINDOW, through=through), seat.window_from)
    if replaced:
        lines = [*lines, *(each for each in await rolls.behind(db, viewer, replaced.id) if each.id > through)]
    accounts = {line.account_id for line in lines if line.kind == Kind.PLAYER and line.account_id}
    strangers = accounts - {line.account_id for line in lines if not line.imported}
    shown = [line for line in lines if line.pictures][-MOST_PICTURES:]
    others = (each.character.id for each in salon.present if each is not seat)
    recollection, story, personas = await asyncio.gather(
        house.recall.for_turn(salon.campaign.id, character_id, lines, through, names=sheets[character_id].names),
        backstory.story(db, viewer, salon, before=lines[0].id if lines else 0, through=through),
        players.personas(db, salon.server.id, salon.campaign.id, accounts, strangers),
    )
    figure, outfits = await figures.for_turn(house, salon, character_id, sheets, replaced)
    brief = Brief(
        salon=salon,
        seat=seat,
        sheet=sheets[character_id],
        lines=lines,
        others=[sheets[other] for other in others if other in sheets],
        informs=told,
        story=story,
        outfits=outfits,
        figure=figure,
        custom_tools=await roster.of_character(house, salon, character_id, sheets),
        recollection=recollection,
        personas=personas,
        pictures=await backstory.pictures(db, viewer, shown) if shown else (),
        local_time=house.clock().astimezone(salon.server.zone) if salon.server.zone_name else None,
        story_time=str(await story_time.for_turn(db, salon, through) or ""),
    )
    if seat.narrates:
        brief = await overhearing.with_secrets(db, brief, through)
    return await with_lore(house, brief)


async def for_question(house: House, salon: Salon, character: Character, question: Line) -> Brief:
    """Its own sheet and memories, and what it was asked before. Nothing of the scene: no line, scenario or inform."""
    sheet = await house.cast.sheet(character)
    earlier = await confidences.questions(house.db, character.id, salon.id, question.audience_id, EARLIER_QUESTIONS)
    lines = [*(line for line in earlier if line.id < question.id or not question.id), question]
    recollection = await house.recall.for_turn(salon.campaign.id, character.id, [question])
    accounts = [question.account_id] if question.account_id else []
    seat = salon.seat_of(character.id)
    brief = Brief(
        salon=salon.model_copy(update={"scenario": ""}),
        seat=Seat(character=character, profile=seat.profile if seat else None, prompt=seat.prompt if seat else None),
        sheet=sheet,
        lines=lines,
        recollection=recollection._replace(quotes=()),
        personas=await players.personas(house.db, salon.server.id, salon.campaign.id, accounts),
        answering=question,
    )
    return await with_lore(house, brief)
