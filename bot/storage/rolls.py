"""The rolls that a character made for a reply, and those that it will make next."""

from bot.domain.line import Line, Viewer

from .database import Reader, Transaction
from .views import COLUMNS, MAY_SEE, eyes, parsed


async def behind(db: Reader, viewer: Viewer, line_id: int) -> list[Line]:
    """In any of the reply's versions. A whisper that merely came with the reply has none."""
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM lines reply CROSS JOIN lines l INDEXED BY rolls_by_turn ON l.way = 'roll'
            AND l.turn_id IN (SELECT reply.turn_id UNION SELECT turn_id FROM versions WHERE line_id = reply.id)
        CROSS JOIN audiences a ON a.id = l.audience_id
        WHERE reply.id = :line AND reply.kind = 'character' AND (reply.way = 'aloud' OR reply.answers)
            AND l.text != '' AND {MAY_SEE} ORDER BY l.id""",
        eyes(viewer) | {"line": line_id},
    )
    return parsed(rows)


async def luck(tx: Transaction, salon_id: int, character_id: int, fresh: str) -> str:
    """The seed of its next rolls. It stays until they are on record, so that a second attempt rolls the same."""
    sql = "UPDATE seats SET luck = coalesce(luck, ?) WHERE salon_id = ? AND character_id = ? RETURNING luck"
    return next((str(row[0]) for row in await tx.rows(sql, (fresh, salon_id, character_id))), fresh)


async def spend_luck(tx: Transaction, salon_id: int, character_id: int | None) -> None:
    await tx.run("UPDATE seats SET luck = NULL WHERE salon_id = ? AND character_id = ?", (salon_id, character_id))
