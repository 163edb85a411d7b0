"""The Commonplace Book: what one character takes from its own view of a chapter."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.domain.character import Sheet
from bot.domain.line import Line
from bot.domain.memory import Memory, Nature
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.domain.spending import Bill
from bot.prompting.brief import fill
from bot.prompting.wording import render
from bot.storage import memories
from bot.storage.database import Transaction

from . import agreements
from .clerk import Clerk
from .form import Entry
from .record import Record

MOST_NOTES = 6
IMPORTANCE = {1: 0.2, 2: 0.4, 3: 0.6, 4: 0.75, 5: 0.9}
AGREED, DECLINED, PROPOSED = 0.85, 0.6, 0.45
CANON_TOKENS = 120
"""Of each field of a sheet."""
STALE_AFTER_READINGS = 40
MOST_MEMORIES = 2000


class Impression(NamedTuple):
    about: str
    nature: Nature
    text: str
    importance: float
    sources: Sequence[Line]
    repeats: Memory | None
    replaces: Memory | None
    answered: bool = False


def canon(own: Sheet, others: Sequence[Sheet]) -> list[str]:
    """All of itself, and of others only what a stranger knows."""
    fields = [(own, text) for text in (own.identity, own.manifesto, own.personality, own.description)]
    fields += [(other, other.identity) for other in others]
    return [
        f"{sheet.name}: {clip(' '.join(fill(text, sheet).split()), CANON_TOKENS)}" for sheet, text in fields if text
    ]


async def read(
    clerk: Clerk, name: str, known: Sequence[str], established: Sequence[Memory], lines: Sequence[Line], bill: Bill
) -> list[Impression]:
    record = Record(lines)
    task = render("reading", name=name, canon=known, established=established, most=MOST_NOTES)
    form = await clerk.fill(record.texts, task, bill)

    def older(entry: Entry) -> tuple[Memory | None, Memory | None]:
        numbered = dict(enumerate(established, 1))
        return numbered.get(entry.repeats), numbered.get(entry.replaces)

    impressions = [
        Impression(
            finding.dealing.party,
            Nature.AGREEMENT if finding.dealing.agreed else Nature.PROPOSAL,
            finding.dealing.text,
            AGREED if finding.dealing.agreed else DECLINED if finding.answered else PROPOSED,
            finding.sources or lines,
            *older(finding.deal),
            finding.answered,
        )
        for finding in agreements.findings(form.deals, record)
    ]
    for note in sorted(form.notes, key=lambda note: -note.importance)[:MOST_NOTES]:
        if text := agreements.without_claims(note.text, record):
            about, sources = record.speaker(note.about) or note.about or name, record.at(note.lines) or lines
            impressions.append(Impression(about, Nature.FACT, text, IMPORTANCE[note.importance], sources, *older(note)))
    return sorted(impressions, key=lambda impression: impression.sources[-1].id)


async def file(
    tx: Transaction, salon: Salon, character_id: int, reading_id: int, impressions: Sequence[Impression]
) -> None:
    campaign_id = salon.campaign.id
    await memories.clear_reading(tx, reading_id)
    for new in impressions:
        twin = await memories.worded(tx, campaign_id, character_id, new.text)
        # It may have been changed or deleted while the model was reading.
        named = new.replaces or new.repeats
        old = twin or (named and await memories.get(tx, salon.server.id, campaign_id, named.id))
        new_id = await memories.add(
            tx,
            server_id=salon.server.id,
            character_id=character_id,
            campaign_id=campaign_id,
            reading_id=reading_id,
            about=new.about,
            nature=new.nature,
            text=new.text,
            importance=new.importance,
            noted_at=new.sources[-1].said_at.timestamp(),
            source_ids=tuple(line.id for line in new.sources),
        )
        if old and (twin or _only_repeats(new, old)):
            await memories.put_behind(tx, new_id, old.id, is_repeat=True)
        elif old and not (old.manual or old.pinned):
            # A chapter that is read again is older than what came after it.
            is_newer = new.sources[-1].id >= max(old.source_ids, default=0)
            await memories.put_behind(tx, *((old.id, new_id) if is_newer else (new_id, old.id)), is_repeat=False)
    await _tidy(tx, campaign_id, character_id)


def _only_repeats(new: Impression, old: Memory) -> bool:
    if new.nature == Nature.PROPOSAL and not new.answered and old.nature == Nature.AGREEMENT:
        return True  # Talking of an agreement again does not undo it.
    answers_it = new.answered and not (new.nature == old.nature == Nature.AGREEMENT)
    return new.replaces is None and not answers_it


async def _tidy(tx: Transaction, campaign_id: int, character_id: int) -> None:
    for memory_id in await memories.least_needed(
        tx, campaign_id, character_id, trivial=IMPORTANCE[1], stale_after=STALE_AFTER_READINGS, most=MOST_MEMORIES
    ):
        await memories.delete(tx, memory_id)
