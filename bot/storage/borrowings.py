"""The lines, beyond its sources, that a memory's words came from. A trigger removes it when one of them changes."""

import json
from collections.abc import Collection, Sequence

from .database import Reader, Transaction


async def lenders_stand(db: Reader, memory_ids: Collection[int]) -> bool:
    sql = "SELECT 1 FROM json_each(?) WHERE value NOT IN (SELECT id FROM memories)"
    return not await db.rows(sql, (json.dumps(list(memory_ids)),))


async def record(
    tx: Transaction, memory_id: int, from_lines: Sequence[tuple[str, int]], from_memories: Sequence[tuple[str, int]]
) -> None:
    """A word from another memory came from where that one had borrowed it, or else from that one's sources."""
    await tx.many(
        "INSERT OR IGNORE INTO borrowings SELECT id, ?, ?, server_id FROM memories WHERE id = ?",
        [(word, line_id, memory_id) for word, line_id in from_lines],
    )
    await tx.many(
        """INSERT OR IGNORE INTO borrowings
        SELECT :memory, :word, coalesce(b.line_id, s.value), m.server_id
        FROM memories m JOIN json_each(m.source_ids) s LEFT JOIN borrowings b ON b.memory_id = m.id AND b.word = :word
        WHERE m.id = :lender AND m.reading_id IS NOT NULL""",
        [{"memory": memory_id, "word": word, "lender": lender_id} for word, lender_id in from_memories],
    )


async def clear(tx: Transaction, memory_id: int) -> None:
    await tx.run("DELETE FROM borrowings WHERE memory_id = ?", (memory_id,))
