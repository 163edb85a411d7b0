"""Which Discord messages show which lines."""

import json
from collections.abc import Collection

from bot.domain.base import Noun
from bot.domain.line import Kind, Post, Way

from .database import Reader, Transaction


class Shown(Noun):
    message_id: int
    digest: str
    salon_id: int
    line_id: int
    kind: Kind
    way: Way
    character_id: int | None
    account_id: int | None


_SHOWN = """SELECT l.message_id, l.digest, l.salon_id, l.id AS line_id, kind, way, character_id, account_id
    FROM lines l WHERE l.message_id IS NOT NULL AND NOT struck AND {0}
    UNION ALL SELECT p.message_id, p.digest, p.salon_id, line_id, kind, way, character_id, account_id
    FROM posts p CROSS JOIN lines ON lines.id = line_id WHERE {1}"""


async def _shown(db: Reader, condition: str, values: dict[str, object]) -> list[Shown]:
    sql = _SHOWN.format(condition.format("l"), condition.format("p"))
    return [Shown(**row) for row in await db.rows(sql, values)]


async def among(db: Reader, message_ids: Collection[int]) -> list[Shown]:
    ids = json.dumps(list(message_ids))
    return await _shown(db, "{0}.message_id IN (SELECT value FROM json_each(:ids))", {"ids": ids})


async def find(db: Reader, message_id: int) -> Shown | None:
    return next(iter(await _shown(db, "{0}.message_id = :id", {"id": message_id})), None)


async def line_from(db: Reader, salon_id: int, message_id: int) -> int | None:
    """The line that a player's message has been, even one that was struck."""
    rows = await db.rows("SELECT id FROM lines WHERE message_id = ? AND salon_id = ?", (message_id, salon_id))
    return int(rows[0][0]) if rows else None


async def since(db: Reader, salon_id: int, message_id: int) -> list[Shown]:
    return await _shown(db, "{0}.salon_id = :salon AND {0}.message_id >= :id", {"salon": salon_id, "id": message_id})


async def of_line(db: Reader, line_id: int) -> list[int]:
    """In the order of the line's parts."""
    rows = await db.rows(
        """SELECT message_id FROM posts WHERE line_id = :line
        UNION SELECT message_id FROM lines WHERE id = :line AND message_id IS NOT NULL ORDER BY 1""",
        {"line": line_id},
    )
    return [row[0] for row in rows]


async def last_post(db: Reader, salon_id: int) -> int:
    """A message that every post not yet recorded must come after."""
    [row] = await db.rows(
        "SELECT coalesce((SELECT max(message_id) FROM posts WHERE salon_id = :salon), "
        "(SELECT opened_after FROM salons WHERE id = :salon))",
        {"salon": salon_id},
    )
    return int(row[0])


async def record(tx: Transaction, line_id: int, post: Post) -> None:
    await tx.run(
        "INSERT OR REPLACE INTO posts SELECT ?, server_id, salon_id, id, ?, ? FROM lines WHERE id = ?",
        (post.message_id, post.webhook_id, post.digest, line_id),
    )


async def forget(tx: Transaction, message_id: int) -> None:
    await tx.run("DELETE FROM posts WHERE message_id = ?", (message_id,))
