"""Characters' memories. Each is read only as its own character's, within one campaign."""

import json
from collections.abc import Collection
from typing import Any

from bot.domain.memory import Memory

from .database import Reader, Transaction

_STANDING = """SELECT json_object(
    'id', m.id, 'character_id', m.character_id, 'campaign_id', m.campaign_id, 'about', m.about, 'nature', m.nature,
    'text', m.text, 'importance', m.importance, 'manual', m.reading_id IS NULL, 'pinned', m.pinned,
    'noted_at', m.noted_at, 'source_ids', json(m.source_ids),
    'stated_limit', m.stated_limit, 'provenance', m.provenance, 'read_through', max(
        coalesce(r.last_line, 0), (SELECT coalesce(max(line_id), 0) FROM borrowings WHERE memory_id = m.id)),
    'repeats', (SELECT count(*) FROM memories WHERE behind = m.id AND is_repeat AND campaign_id = :campaign))
FROM memories m LEFT JOIN readings r ON r.id = m.reading_id
WHERE m.behind IS NULL AND (m.campaign_id = :campaign OR m.campaign_id IS NULL)"""


async def of_character(db: Reader, campaign_id: int, character_id: int) -> list[Memory]:
    """Oldest first. Those that a newer one has replaced, and repeats, are left out."""
    rows = await db.rows(
        f"{_STANDING} AND m.character_id = :character ORDER BY m.id",
        {"campaign": campaign_id, "character": character_id},
    )
    return [Memory.model_validate_json(row[0]) for row in rows]


async def wordings(db: Reader, campaign_id: int, character_id: int) -> dict[int, str]:
    """The same memories by id, newest first, and nothing else of them."""
    [(found,)] = await db.rows(
        """SELECT json_group_array(json_array(id, text)) FROM memories
        WHERE behind IS NULL AND character_id = ? AND (campaign_id = ? OR campaign_id IS NULL)""",
        (character_id, campaign_id),
    )
    return dict(sorted(json.loads(found), reverse=True))


async def pinned(db: Reader, campaign_id: int, character_id: int) -> list[Memory]:
    rows = await db.rows(
        f"{_STANDING} AND m.character_id = :character AND m.pinned",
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


async def awaiting_rereading(db: Reader, character_id: int) -> set[int]:
    """They still serve, until their reading has been done anew."""
    rows = await db.rows(
        """SELECT m.id FROM readings r JOIN memories m ON m.reading_id = r.id
        WHERE r.character_id = ? AND NOT r.done AND NOT m.pinned""",
        (character_id,),
    )
    return {row[0] for row in rows}


async def open_proposals(db: Reader, campaign_id: int, character_id: int, count: int) -> list[Memory]:
    rows = await db.rows(
        f"{_STANDING} AND m.character_id = :character AND m.nature = 'proposal' ORDER BY m.id DESC LIMIT :count",
        {"campaign": campaign_id, "character": character_id, "count": count},
    )
    return [Memory.model_validate_json(row[0]) for row in rows]


async def worded(
    db: Reader, campaign_id: int, character_id: int, text: str, *, but: Collection[int] = ()
) -> Memory | None:
    rows = await db.rows(
        f"{_STANDING} AND m.character_id = :character AND m.text = :text COLLATE NOCASE",
        {"campaign": campaign_id, "character": character_id, "text": text},
    )
    return next((memory for row in rows if (memory := Memory.model_validate_json(row[0])).id not in but), None)


async def clear_reading(tx: Transaction, reading_id: int) -> None:
    await tx.run("DELETE FROM memories WHERE reading_id = ? AND NOT pinned", (reading_id,))


async def least_needed(
    db: Reader, campaign_id: int, character_id: int, *, trivial: float, stale_after: int, most: int
) -> list[int]:
    """Trivia that has not come up again for `stale_after` readings, and the least of what is over `most`."""
    rows = await db.rows(
        """WITH loose AS (
            SELECT id, importance, reading_id,
                (SELECT count(*) FROM memories WHERE behind = m.id AND is_repeat) AS repeats
            FROM memories m WHERE character_id = :character AND campaign_id = :campaign AND behind IS NULL
                AND reading_id IS NOT NULL AND NOT pinned AND nature != 'agreement')
        SELECT id FROM loose WHERE importance <= :trivial AND NOT repeats AND reading_id <= (
            SELECT r.id FROM readings r JOIN salons s ON s.id = r.salon_id
            WHERE r.character_id = :character AND s.campaign_id = :campaign ORDER BY r.id DESC LIMIT 1 OFFSET :stale)
        UNION SELECT id FROM (
            SELECT id FROM loose ORDER BY importance + 0.1 * repeats DESC, id DESC LIMIT -1 OFFSET :most)
        """,
        {"campaign": campaign_id, "character": character_id, "trivial": trivial, "stale": stale_after, "most": most},
    )
    return [row[0] for row in rows]


async def source_messages(db: Reader, line_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """The channel and message of each line that Discord shows."""
    rows = await db.rows(
        """SELECT l.id, s.channel_id, coalesce(l.message_id, (SELECT min(message_id) FROM posts WHERE line_id = l.id))
        FROM lines l JOIN salons s ON s.id = l.salon_id WHERE l.id IN (SELECT value FROM json_each(?))""",
        (json.dumps(list(line_ids)),),
    )
    return {line_id: (channel_id, message_id) for line_id, channel_id, message_id in rows if message_id}
