"""Putting on record what a reply wrote or deleted."""

from bot.domain.confidence import Speech
from bot.domain.document import Deleted, Written
from bot.domain.line import Viewer
from bot.domain.salon import Salon
from bot.storage import documents, views
from bot.storage.database import Transaction

from ..house import House

LOOKED_BACK = 8
"""Other tools' lines may follow the reply."""


async def write(house: House, tx: Transaction, salon: Salon, speech: Speech, deed: Written) -> None:
    line_id = None if deed.entry.account_id else await _line_of(tx, salon, speech)
    await documents.add(tx, salon, speech.speaker.character_id or 0, deed.entry, line_id)


async def delete(house: House, tx: Transaction, salon: Salon, speech: Speech, deed: Deleted) -> None:
    character_id = speech.speaker.character_id or 0
    if not deed.by_hand and (line_id := await _line_of(tx, salon, speech)):
        await documents.set_aside(tx, salon, character_id, deed.path, line_id, house.clock())
    else:
        await documents.destroy(tx, salon.campaign.id, character_id, deed.path)


async def _line_of(tx: Transaction, salon: Salon, speech: Speech) -> int | None:
    """The line whose undoing undoes the deed: the reply, or for a silent one the last that the character heard."""
    latest = await views.latest(tx, Viewer(character_id=speech.speaker.character_id), salon.id, LOOKED_BACK)
    said = [line for line in latest if line.turn_id == speech.turn_id and line.text == speech.text]
    return (said or latest)[-1].id if latest else None
