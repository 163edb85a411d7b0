"""The guard against saying aloud what was only whispered."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from bot.domain.line import Line, Viewer, Way
from bot.llm.discretion import blown, words_of
from bot.prompting.brief import Brief
from bot.storage import confidences, views

from ..house import House
from ..story import backstory
from .voice import Draft

MOST_SECRETS = 200
FRESH = 5
"""The latest whispers that a character was told, which are the ones that models blurt out."""
LOOKED_BACK = 2000
"""Lines in which a secret may since have been told aloud."""


class Blown(NamedTuple):
    secret_id: int | None
    """None for a whisper of the same reply."""


async def check(house: House, brief: Brief, draft: Draft) -> Blown | None:
    """Only against whispers that the speaker knows, so that no other can sway what becomes of its reply."""
    salon, character_id = brief.salon, brief.seat.character.id
    just_now = [each.text for each in draft.confidences if each.way == Way.WHISPER]
    just_now += [inform.text for inform in brief.others_informs]
    if not draft.text or not (just_now or salon.campaign.has_whispers or brief.overheard):
        return None
    viewer = Viewer(character_id=character_id)
    known = await confidences.whispers(house.db, viewer, salon.campaign.id, MOST_SECRETS, views.LATEST)
    known = sorted((*known, *brief.overheard), key=lambda line: line.id)
    kept = [line for line in known if not line.released]
    fresh = [line for line in kept if line.character_id != character_id][-FRESH:]
    faint = [line for line in kept if line not in fresh]
    secrets = [*map(_confided, (*faint, *fresh)), *map(words_of, just_now)]
    public = [*_common_knowledge(brief), *(line.text for line in known if line.released)]

    place = await first_told(house, draft.text, secrets, public, faint=len(faint))
    if place is not None and brief.lines:
        # Only now, since reading so far back would slow every turn.
        earlier = await backstory.latest(house.db, viewer, salon, LOOKED_BACK, through=brief.lines[0].id - 1)
        if aloud := [line.text for line in earlier if not line.private]:
            place = await first_told(house, draft.text, secrets, [*aloud, *public], faint=len(faint))
    return None if place is None else Blown(next((line.id for line in [*faint, *fresh][place:]), None))


def _confided(line: Line) -> str:
    return words_of(line.text) if line.character_id else line.text


def _common_knowledge(brief: Brief) -> list[str]:
    """What the speaker could say without having heard any whisper."""
    salon, sheet = brief.salon, brief.sheet
    heard = (*brief.lines, *(quote.line for quote in brief.recollection.quotes))
    own = (sheet.identity, sheet.description, sheet.personality, sheet.appearance, sheet.example_dialogues)
    return [
        *(line.text for line in heard if not line.private),
        # A GM who has a character know something may mean it to be said.
        *(inform.text for inform in brief.informs),
        *map(brief.fill, (salon.scenario, salon.campaign.instructions, *own)),
        *(other.identity for other in brief.others),
        *(persona.description for persona in brief.personas.values()),
    ]


async def first_told(
    house: House, reply: str, secrets: Sequence[str], public: Sequence[str], *, faint: int = 0
) -> int | None:
    if not secrets:
        return None
    embed = house.embedder.embed if house.embedder and house.embedder.ready else None
    return await asyncio.to_thread(blown, reply, secrets, public, embed, faint=faint)
