"""The guard against saying aloud what was only whispered."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from bot.domain.line import Viewer, Way
from bot.llm.discretion import blown
from bot.prompting.brief import Brief
from bot.storage import confidences, views

from ..house import House
from .voice import Draft

MOST_SECRETS = 200


class Blown(NamedTuple):
    secret_id: int | None
    """None for a whisper of the same reply."""


async def check(house: House, brief: Brief, draft: Draft) -> Blown | None:
    """Only against whispers that the speaker knows, so that no other can sway what becomes of its reply."""
    secrets: list[tuple[int | None, str]] = [(None, each.text) for each in draft.confidences if each.way == Way.WHISPER]
    salon, sheet = brief.salon, brief.sheet
    if not draft.text or not (secrets or salon.campaign.has_whispers):
        return None
    viewer = Viewer(character_id=brief.seat.character.id)
    known = await confidences.whispers(house.db, viewer, salon.campaign.id, MOST_SECRETS, views.LATEST)
    secrets += [(line.id, line.text) for line in known if not line.released]
    heard = (*brief.lines, *(quote.line for quote in brief.recollection.quotes))
    public = [
        *(line.text for line in heard if not line.private),
        *(line.text for line in known if line.released),
        # A GM who has a character know something may mean it to be said.
        *(inform.text for inform in brief.informs),
        *map(brief.fill, (salon.scenario, sheet.identity, sheet.description, sheet.example_dialogues)),
    ]
    place = await first_told(house, draft.text, [text for _, text in secrets], public)
    return None if place is None else Blown(secrets[place][0])


async def first_told(house: House, reply: str, secrets: Sequence[str], public: Sequence[str]) -> int | None:
    if not secrets:
        return None
    embed = house.embedder.embed if house.embedder and house.embedder.ready else None
    return await asyncio.to_thread(blown, reply, secrets, public, embed)
