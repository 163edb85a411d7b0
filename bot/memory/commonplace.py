"""The Commonplace Book: what one character takes from its own view of a chapter."""

import asyncio
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.domain.base import name_key
from bot.domain.character import Sheet
from bot.domain.line import Line
from bot.domain.memory import Memory, Nature, Provenance
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.domain.spending import Bill
from bot.prompting.brief import fill
from bot.prompting.wording import render
from bot.storage import borrowings, memories
from bot.storage.database import Transaction

from . import agreements
from .absence import names_absentee
from .borrowing import Borrowed, Lenders
from .clerk import Clerk
from .form import Deal, Entry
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
    borrowed: Borrowed
    answered: bool = False
    limit: str = ""


def canon(own: Sheet, others: Sequence[Sheet]) -> list[str]:
    """All of itself, and of others only what a stranger knows."""
    fields = [(own, text) for text in (own.identity, own.manifesto, own.personality, own.description)]
    fields += [(other, other.identity) for other in others]
    return [
        f"{sheet.name}: {clip(' '.join(fill(text, sheet).split()), CANON_TOKENS)}" for sheet, text in fields if text
    ]


async def read(
    clerk: Clerk, name: str, known: Sequence[str], established: Sequence[Memory], record: Record, bill: Bill
) -> list[Impression]:
    unattended, numbered = record.roster.unattended, dict(enumerate(established, 1))
    task = render("reading", name=name, canon=known, established=established, most=MOST_NOTES, unattended=unattended)
    form = await clerk.fill(record.texts, task, bill)
    lenders = await asyncio.to_thread(Lenders, record, known, established)

    def older(entry: Entry) -> tuple[Memory | None, Memory | None]:
        return numbered.get(entry.repeats), numbered.get(entry.replaces)

    def with_its_limit(deal: Deal) -> Deal:
        """An answer to an earlier proposal takes it as it was made."""
        earlier = None if deal.limit or deal.proposed_in else numbered.get(deal.replaces or deal.repeats)
        return deal.model_copy(update={"limit": earlier.stated_limit}) if earlier else deal

    def marked(text: str, cited: Sequence[Line]) -> str:
        private = any(line.private for line in cited) or all(line.private for line in record.lines)
        return f"{render('in_private')} {text}" if private else text

    impressions = []
    for deal, dealing, answered, cited, limit in agreements.findings(map(with_its_limit, form.deals), record):
        impressions.append(
            Impression(
                dealing.party,
                Nature.AGREEMENT if dealing.agreed else Nature.PROPOSAL,
                marked(dealing.text, cited),
                AGREED if dealing.agreed else DECLINED if answered else PROPOSED,
                cited or record.lines,
                *older(deal),
                lenders.to(f"{deal.proposer} {deal.party} {deal.terms} {limit}", cited or record.lines),
                answered,
                limit,
            )
        )
    for note in sorted(form.notes, key=lambda note: -note.importance)[:MOST_NOTES]:
        text, about = agreements.without_claims(note.text, record), record.speaker(note.about) or note.about or name
        if text and not names_absentee(f"{about}: {text}", record):
            sources, importance = record.at(note.lines) or record.lines, IMPORTANCE[note.importance]
            borrowed, text = lenders.to(f"{about} {text}", sources), marked(text, record.at(note.lines))
            impressions.append(Impression(about, Nature.FACT, text, importance, sources, *older(note), borrowed))
    return sorted(impressions, key=lambda impression: impression.sources[-1].id)


async def still_sound(tx: Transaction, impressions: Sequence[Impression]) -> bool:
    """False if a memory that they took words from has gone while the model was reading."""
    return await borrowings.lenders_stand(tx, {each for new in impressions for _, each in new.borrowed.from_memories})


async def file(
    tx: Transaction, salon: Salon, character_id: int, reading_id: int, impressions: Sequence[Impression]
) -> None:
    campaign_id = salon.campaign.id
    await memories.clear_reading(tx, reading_id)
    outdated = await memories.awaiting_rereading(tx, character_id)
    for new in impressions:
        source_ids = tuple(line.id for line in new.sources)
        twin = await memories.worded(tx, campaign_id, character_id, new.text, but=outdated)
        # It may have been changed or deleted while the model was reading.
        named = new.replaces or new.repeats
        old = twin or (named and await memories.get(tx, salon.server.id, campaign_id, named.id))
        bearing = "repeats" if twin else _bearing(new, old) if old else None
        if old and bearing == "repeats" and source_ids == old.source_ids:
            continue  # Reading a line again does not say it again.
        new_id = await memories.add(
            tx,
            server_id=salon.server.id,
            character_id=character_id,
            campaign_id=campaign_id,
            reading_id=reading_id,
            about=new.about,
            nature=new.nature,
            text=new.text,
            stated_limit=new.limit,
            provenance=Provenance.AUTONOMOUS_ROOM if salon.unattended else Provenance.SALON,
            importance=new.importance,
            noted_at=new.sources[-1].said_at.timestamp(),
            source_ids=source_ids,
        )
        await borrowings.record(tx, new_id, *new.borrowed)
        if old and bearing == "repeats":
            await memories.put_behind(tx, new_id, old.id, is_repeat=True)
        elif old and bearing == "replaces" and not (old.manual or old.pinned):
            # A chapter that is read again is older than what came after it.
            is_newer = source_ids[-1] >= max(old.source_ids, default=0)
            await memories.put_behind(tx, *((old.id, new_id) if is_newer else (new_id, old.id)), is_repeat=False)
    await _tidy(tx, campaign_id, character_id)


def _bearing(new: Impression, old: Memory) -> Literal["repeats", "replaces"] | None:
    """The model's word for it, unless that would lose what someone really said."""
    if new.nature != Nature.FACT and old.nature == Nature.AGREEMENT:
        if name_key(new.about) != name_key(old.about):
            return None  # Each party's word stands by itself.
        if not new.answered:
            # Talking of an agreement again does not undo it, and nor does asking for a change.
            is_later = new.sources[-1].id > max(old.source_ids, default=0)
            return None if new.replaces and is_later else "repeats"
        same_terms = new.nature == Nature.AGREEMENT and name_key(new.limit) in name_key(old.text)
        return "repeats" if same_terms and not new.replaces else "replaces"
    return "replaces" if new.replaces or new.answered else "repeats"


async def _tidy(tx: Transaction, campaign_id: int, character_id: int) -> None:
    for memory_id in await memories.least_needed(
        tx, campaign_id, character_id, trivial=IMPORTANCE[1], stale_after=STALE_AFTER_READINGS, most=MOST_MEMORIES
    ):
        await memories.delete(tx, memory_id)
