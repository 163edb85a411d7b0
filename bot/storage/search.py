"""Searching a campaign's story, within what one viewer may see."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.domain.line import Line, Viewer

from .database import Reader
from .search_index import PASSAGES_PER_LINE, marked
from .views import MAY_SEE, eyes

_FIELDS = tuple(Line.model_fields)
_REVISION = "SELECT memory_revision FROM characters WHERE id = :character"


def _holding(words: str, audiences: str) -> str:
    return f"""SELECT json_group_array((SELECT group_concat(id) FROM (
        SELECT p.id FROM {words}(term.value) w CROSS JOIN passages p INDEXED BY passage_audiences ON p.id = w.rowid
        WHERE w.rowid < :before AND +p.audience_id IN (SELECT id FROM seen WHERE {audiences})
        ORDER BY w.rowid DESC LIMIT :most
    ))) FROM json_each(:terms) term WHERE EXISTS (SELECT 1 FROM seen WHERE {audiences})"""


# One statement, since every turn waits for it.
_LEADS = f"""WITH seen AS MATERIALIZED (
    SELECT a.id, a.public FROM salons s CROSS JOIN audiences a ON a.salon_id = s.id
    WHERE s.campaign_id = :campaign AND {MAY_SEE})
SELECT (SELECT json_group_array(id) FROM seen), ({_REVISION}),
    ({_holding("public_words", "public")}), ({_holding("private_words", "NOT public")})"""


class Leads(NamedTuple):
    audience_ids: list[int]
    """Those that the viewer belongs to."""
    memory_revision: int
    holders: list[str]
    """For each term, the ids of passages that hold it, with commas. There are too many to make objects of."""
    most: int
    """A list that is this long was cut short."""


class Found(NamedTuple):
    line: Line
    start: int
    stop: int


async def leads(
    db: Reader, viewer: Viewer, campaign_id: int, terms: Sequence[str], *, through: int, most: int
) -> Leads:
    """Only the newest `most` passages are listed for a term, so that a common word costs no more than that."""
    quoted = ['"{}"'.format(marked(campaign_id, term).replace('"', '""')) for term in terms]
    values = {
        "campaign": campaign_id,
        "terms": json.dumps(quoted, ensure_ascii=False),
        "before": min((through + 1) * PASSAGES_PER_LINE, 2**63 - 1),
        "most": most,
    }
    [(audiences, revision, public, private)] = await db.rows(_LEADS, eyes(viewer) | values)
    lists = [json.loads(each) or [None] * len(terms) for each in (public, private)]
    return Leads(
        json.loads(audiences), revision or 0, [",".join(filter(None, both)) for both in zip(*lists, strict=True)], most
    )


async def passages(db: Reader, viewer: Viewer, passage_ids: Collection[int]) -> dict[int, Found]:
    """One whose line has changed since it was indexed is not among them."""
    rows = await db.rows(
        f"""SELECT p.id, p.start, p.stop, {", ".join(f"l.{column}" for column in _FIELDS)}
        FROM passages p CROSS JOIN lines l ON l.id = p.id / {PASSAGES_PER_LINE}
        CROSS JOIN audiences a ON a.id = l.audience_id
        WHERE p.id IN (SELECT value FROM json_each(:passages)) AND {MAY_SEE}""",
        eyes(viewer) | {"passages": json.dumps(list(passage_ids))},
    )
    return {
        passage_id: Found(Line.model_validate(dict(zip(_FIELDS, line, strict=True))), start, stop)
        for passage_id, start, stop, *line in rows
    }


async def memory_revision(db: Reader, character_id: int) -> int:
    return next((int(row[0]) for row in await db.rows(_REVISION, {"character": character_id})), 0)


async def memory_vectors(db: Reader, memory_ids: Collection[int], model: str) -> dict[int, bytes]:
    rows = await db.rows(
        """SELECT memory_id, vector FROM memory_vectors
        WHERE memory_id IN (SELECT value FROM json_each(?)) AND model = ?""",
        (json.dumps(list(memory_ids)), model),
    )
    return {memory_id: vector for memory_id, vector in rows if vector}
