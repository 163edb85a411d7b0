"""The guard against a narrator passing on in private, or by a tool, what it only overheard."""

from collections.abc import Sequence

from bot.domain.confidence import between
from bot.domain.deeds import Deed
from bot.domain.line import Audience
from bot.prompting.brief import Brief
from bot.storage import audiences

from ..house import House
from . import covers
from .covers import Blown
from .voice import Draft


async def check(house: House, brief: Brief, draft: Draft, deeds: Sequence[Deed]) -> Blown | None:
    """Anyone else may whisper what they like. But a narrator could be asked for every secret of the table."""
    if not (brief.overheard or brief.others_informs):
        return None
    said = [(between(each.to), each.text) for each in draft.confidences]
    if (asked := brief.answering) and asked.private and draft.text:
        said.append((await audiences.get(house.db, asked.audience_id), draft.text))
    # What a tool writes down outlasts the seat, and may be read anywhere.
    said += [(Audience(public=True), deed.words) for deed in deeds if deed.words]
    audience_ids = {line.audience_id for line in brief.overheard} if said else ()
    heard_by = {audience_id: await audiences.get(house.db, audience_id) for audience_id in audience_ids}
    overheard_ids = {line.id for line in brief.overheard}
    for hearers, text in said:
        kept = [
            line
            for line in brief.overheard
            if not (line.released or _all_heard(hearers, heard_by[line.audience_id], brief.seat.character.id))
        ]
        known = [line.text for line in brief.lines if line.id not in overheard_ids and not line.private]
        known += [line.text for line in brief.overheard if line not in kept]
        secrets = [*(line.text for line in kept), *(inform.text for inform in brief.others_informs)]
        place = await covers.first_told(house, text, secrets, known, faint=max(len(kept) - covers.FRESH, 0))
        if place is not None:
            return Blown(next((line.id for line in kept[place:]), None))
    return None


def _all_heard(hearers: Audience, audience: Audience, narrator_id: int) -> bool:
    characters = hearers.character_ids - {narrator_id}
    return not hearers.public and characters <= audience.character_ids and hearers.players <= audience.players
