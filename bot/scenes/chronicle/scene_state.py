"""The state of the scene between chapters, as one character has seen it, or the table."""

import asyncio
from contextlib import suppress

from bot.domain.errors import SoireeError
from bot.domain.line import Viewer
from bot.domain.salon import Salon
from bot.domain.story import Scene
from bot.memory.librarian import CHAPTER
from bot.storage import chapters, views

from ..house import House
from ..story import backstory

PATIENCE = 20


async def fresh(house: House, salon: Salon, character_id: int | None, through: int = views.LATEST) -> Scene:
    """At most one staff call. With no staff model, no new line or no answer, it is the state as last noted."""
    viewer = Viewer(character_id=character_id)
    noted = (await backstory.story(house.db, viewer, salon, before=through + 1, through=through)).scene
    if house.librarian.clerk:
        after = max(noted.since, await chapters.written_through(house.db, viewer, salon.id, through))
        if lines := await views.latest(house.db, viewer, salon.id, 2 * CHAPTER, after=after, through=through):
            glance = house.librarian.glance(salon, lines, house.bill(salon, "chapters", character_id))
            with suppress(SoireeError, TimeoutError):
                return noted.merged(await asyncio.wait_for(glance, PATIENCE))
    return noted
