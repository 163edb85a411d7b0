"""Characters' memories. Each is read only as its own character's, within one campaign."""

import json
from typing import Any

from bot.domain.memory import Memory

from .database import Reader, Transaction

_STANDING = """SELECT json_object(
    'id', m.id, 'character_id', m.character_id, 'campaign_id', m.campaign_id, 'about', m.about, 'nature', m.nature,
    'text', m.text, 'importance', m.importance, 'manual', m.reading_id IS NULL, 'pinned', m.pinned,
    'noted_at', m.noted_at, 'source_ids', json(m.source_ids), 'read_through', coalesce(r.last_line, 0),
    'repeats', (SELECT count(*) FROM memories WHERE behind = m.id AND is_repeat))
FROM memories m LEFT JOIN readings r ON r.id = m.reading_id
WHERE m.behind IS NULL AND (m.campaign_id = :campaign OR m.campaign_id IS NULL)"""


async def of_character(db: Reader, campaign_id: int, character_id: int) -> list[Memory]:
    """Oldest first. Those that a newer one has replaced, and repeats, are left out."""
    rows = await db.rows(
        f"{_STANDING} AND m.character_id = :character ORDER BY m.id",
        {"campaign": campaign_id, "character": character_id},
    )
    return [Memory.model_validate_json(row[0]) for row in rows]


async def get(db: Reader, server_id: int, campaign_id: int, memory_id: int) -> Memory | None:
    rows = await db.rows(
        f"{_STANDING} AND m.id = :id AND m.server_id = :server",
        {"campaign": campaign_id, "id": memory_id, "server": server_id},
    )
    return Memory.model_validate_json(rows[0][0]) if rows else None


async def add(tx: Transaction, *, source_ids: tuple[int, ...] = (), **values: Any) -> int:
    return await tx.insert("memories", source_ids=json.dumps(source_ids), **values)


async def put_behind(tx: Transaction, memory_id: int, standing_id: int, *, is_repeat: bool) -> None:
    await tx.update("memories", memory_id, behind=standing_id, is_repeat=is_repeat)


async def change(tx: Transaction, memory_id: int, **values: Any) -> None:
    await tx.update("memories", memory_id, **values)


async def delete(tx: Transaction, memory_id: int) -> None:
    """With all that stands behind it, which would otherwise step forward."""
    await tx.run(
        """DELETE FROM memories WHERE id IN (
            WITH RECURSIVE line(id) AS (SELECT ? UNION SELECT m.id FROM memories m JOIN line ON m.behind = line.id)
            SELECT id FROM line)""",
        (memory_id,),
    )
