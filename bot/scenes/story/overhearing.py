"""A narrator reads its scene as a GM does, for one turn at a time.

It joins no audience. Its memories and recall come from its own view, so they hold nothing that it overheard."""

from dataclasses import replace

from bot.domain.line import Line
from bot.prompting.brief import Brief
from bot.storage import informs, narration
from bot.storage.database import Reader

MOST_OVERHEARD = 200


async def with_secrets(db: Reader, brief: Brief, through: int) -> Brief:
    salon, character_id = brief.salon, brief.seat.character.id
    overheard: list[Line] = []
    for salon_id in (salon.id, *(each.salon_id for each in reversed(salon.sources) if not each.merged)):
        if room := MOST_OVERHEARD - len(overheard):
            overheard[:0] = await narration.unheard(db, character_id, salon_id, room, through)
    own = {inform.id for inform in brief.informs}
    pending = await informs.pending(db, salon.id) if salon.pending.informs else []
    others = [inform for inform in pending if inform.id not in own]
    return replace(brief, overheard=overheard, others_informs=others)
