"""Keeping the search index. What is read here goes only into the index; story is found through `search`."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from .database import Reader, Transaction

PASSAGES_PER_LINE = 1024
"""A passage's id is its line's id times this, plus its place, so ids run in story order. The triggers know it too."""

# Two ranges, which an index can serve, as it cannot `!=`.
_OTHER_MODEL = ("model < :model", "model > :model")


class Unindexed(NamedTuple):
    ticket: int
    line_id: int
    audience_id: int
    speaker: str
    text: str


class Passage(NamedTuple):
    line: Unindexed
    place: int
    start: int
    stop: int
    terms: Sequence[str]
    vector: bytes | None

    @property
    def id(self) -> int:
        return self.line.line_id * PASSAGES_PER_LINE + self.place


class Card(NamedTuple):
    """What ranking needs to know of a passage."""

    id: int
    audience_id: int
    speaker: str
    vector: bytes | None


class Unembedded(NamedTuple):
    is_memory: bool
    id: int
    text: str


def marked(campaign_id: int, term: str) -> str:
    return f"{campaign_id}x{term}"


async def campaign_of(db: Reader, salon_id: int) -> int:
    return int((await db.rows("SELECT campaign_id FROM salons WHERE id = ?", (salon_id,)))[0][0])


async def salons_behind(db: Reader) -> list[int]:
    """One for each campaign that has lines waiting."""
    rows = await db.rows(
        """SELECT min(id) FROM salons WHERE campaign_id IN (SELECT campaign_id FROM lines_to_index)
        AND campaign_id NOT IN (SELECT campaign_id FROM imports WHERE moves IS NULL) GROUP BY campaign_id"""
    )
    return [salon_id for (salon_id,) in rows]


async def unindexed(db: Reader, campaign_id: int, count: int) -> list[Unindexed]:
    rows = await db.rows(
        """SELECT q.ticket, l.id, l.audience_id, l.speaker, l.text
        FROM lines_to_index q CROSS JOIN lines l ON l.id = q.line_id
        WHERE q.campaign_id = ? ORDER BY q.ticket LIMIT ?""",
        (campaign_id, count),
    )
    return [Unindexed(*row) for row in rows]


async def file(
    tx: Transaction, campaign_id: int, lines: Sequence[Unindexed], passages: Sequence[Passage], model: str
) -> list[Card]:
    """Gives what was filed. A line that has changed since it was read waits for its new ticket."""
    redeemed = await tx.rows(
        "DELETE FROM lines_to_index WHERE ticket IN (SELECT value FROM json_each(?)) RETURNING ticket",
        (json.dumps([line.ticket for line in lines]),),
    )
    tickets = {ticket for (ticket,) in redeemed}
    current = [passage for passage in passages if passage.line.ticket in tickets]
    await tx.many(
        """INSERT INTO passages
        SELECT :id, server_id, :campaign, id, public, :speaker, :start, :stop, :words, :model, :vector
        FROM audiences WHERE id = :audience""",
        [
            {
                "id": each.id,
                "campaign": campaign_id,
                "audience": each.line.audience_id,
                "speaker": each.line.speaker,
                "start": each.start,
                "stop": each.stop,
                "words": " ".join(marked(campaign_id, term) for term in each.terms),
                "model": model if each.vector else "",
                "vector": each.vector,
            }
            for each in current
        ],
    )
    return [Card(each.id, each.line.audience_id, each.line.speaker, each.vector) for each in current]


async def cards(db: Reader, campaign_id: int, model: str, after: int, count: int) -> list[Card]:
    rows = await db.rows(
        """SELECT id, audience_id, speaker, iif(model = ?, vector, NULL)
        FROM passages WHERE campaign_id = ? AND id > ? ORDER BY id LIMIT ?""",
        (model, campaign_id, after, count),
    )
    return [Card(*row) for row in rows]


async def unembedded(db: Reader, campaign_id: int, model: str, count: int) -> list[Unembedded]:
    """Memories go by the server, since those that a GM wrote belong to no campaign."""
    memories = """SELECT 1, m.id, m.text, 0, NULL FROM memory_vectors v CROSS JOIN memories m ON m.id = v.memory_id
        WHERE v.server_id = (SELECT server_id FROM campaigns WHERE id = :campaign)"""
    passages = f"""SELECT 0, p.id, l.text, p.start, p.stop
        FROM passages p CROSS JOIN lines l ON l.id = p.id / {PASSAGES_PER_LINE} WHERE p.campaign_id = :campaign"""
    either = " UNION ALL ".join(f"{kind} AND {other}" for kind in (memories, passages) for other in _OTHER_MODEL)
    rows = await db.rows(f"{either} LIMIT :count", {"campaign": campaign_id, "model": model, "count": count})
    return [Unembedded(bool(is_memory), row_id, text[start:stop]) for is_memory, row_id, text, start, stop in rows]


async def set_vectors(tx: Transaction, model: str, embedded: Sequence[tuple[Unembedded, bytes]]) -> None:
    await tx.many(
        "UPDATE passages SET model = ?, vector = ? WHERE id = ?",
        [(model, vector, each.id) for each, vector in embedded if not each.is_memory],
    )
    await tx.many(
        """UPDATE memory_vectors SET model = ?, vector = ?
        WHERE memory_id = (SELECT id FROM memories WHERE id = ? AND text = ?)""",
        [(model, vector, each.id, each.text) for each, vector in embedded if each.is_memory],
    )
