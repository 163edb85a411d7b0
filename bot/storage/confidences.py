"""Views of private lines, and who is still to answer or read one."""

from bot.domain.character import Character
from bot.domain.confidence import Errand
from bot.domain.line import Line, Viewer

from .database import Reader, Transaction
from .views import COLUMNS, MAY_SEE, eyes, parsed

_PRIVATE = f"""SELECT {COLUMNS} FROM salons s CROSS JOIN audiences a ON a.salon_id = s.id AND NOT a.public
    CROSS JOIN lines l INDEXED BY private_by_audience ON l.audience_id = a.id AND l.private
    WHERE l.text != '' AND {MAY_SEE}"""


async def _private(db: Reader, viewer: Viewer, condition: str, count: int, **values: object) -> list[Line]:
    sql = f"{_PRIVATE} AND {condition} ORDER BY l.id DESC LIMIT :count"
    return parsed(await db.rows(sql, eyes(viewer) | values | {"count": count}))[::-1]


async def in_salon(db: Reader, viewer: Viewer, salon_id: int, count: int = -1, *, after: int = 0) -> list[Line]:
    """The newest private lines of the story, oldest first."""
    condition = "s.id = :salon AND l.kind != 'notice' AND l.id > :after"
    return await _private(db, viewer, condition, count, salon=salon_id, after=after)


async def whispers(db: Reader, viewer: Viewer, campaign_id: int, count: int, through: int) -> list[Line]:
    condition = "s.campaign_id = :campaign AND l.way = 'whisper' AND l.id <= :through"
    return await _private(db, viewer, condition, count, campaign=campaign_id, through=through)


async def inbox(
    db: Reader, account_id: int, server_id: int, *, proxy: str | None = None, mature_too: bool = True
) -> list[Line]:
    """All that a player was told in private or told others, the Host's notices included."""
    condition = "s.server_id = :server AND (SELECT mature FROM campaigns WHERE id = s.campaign_id) <= :mature"
    return await _private(
        db, Viewer(account_id=account_id, proxy=proxy), condition, -1, server=server_id, mature=mature_too
    )


async def last_whisper(db: Reader, account_id: int, *, own: bool = False) -> Line | None:
    """The latest that a player gave or got. One that is struck, or whose Salon has closed, counts too: otherwise
    what was meant for its hearers would go to some earlier confidant."""
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM lines l WHERE l.id = (
            SELECT max(w.id) FROM audience_members m
            CROSS JOIN lines w INDEXED BY private_by_audience ON w.audience_id = m.audience_id AND w.private
            WHERE m.account_id = ? AND w.way = 'whisper' AND (NOT ? OR w.account_id = m.account_id))""",
        (account_id, own),
    )
    return next(iter(parsed(rows)), None)


async def questions(db: Reader, character_id: int, salon_id: int, audience_id: int, count: int) -> list[Line]:
    """What a character was asked through Carina, and answered: in public, or to this one audience."""
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM lines l INDEXED BY questions_by_salon CROSS JOIN audiences a ON a.id = l.audience_id
        WHERE l.salon_id = :salon AND l.way = 'question' AND l.text != '' AND {MAY_SEE}
            AND (a.public OR a.id = :audience) AND coalesce(l.to_character_id, l.character_id) = :character
        ORDER BY l.id DESC LIMIT :count""",
        eyes(Viewer(character_id=character_id)) | {"salon": salon_id, "audience": audience_id, "count": count},
    )
    return parsed(rows)[::-1]


async def came_with(db: Reader, line_id: int) -> list[int]:
    """The private lines that were said with a reply, in any of its versions."""
    rows = await db.rows(
        """SELECT w.id FROM lines l CROSS JOIN lines w INDEXED BY private_by_salon
            ON w.salon_id = l.salon_id AND w.private AND w.id > coalesce(l.follows, 0)
        WHERE l.id = ? AND w.text != ''
            AND w.turn_id IN (SELECT l.turn_id UNION SELECT turn_id FROM versions WHERE line_id = l.id)""",
        (line_id,),
    )
    return [row[0] for row in rows]


async def release(tx: Transaction, line_id: int) -> None:
    """The answers to it too, since they tend to repeat it."""
    await tx.run(
        """UPDATE lines SET released = 1 WHERE private AND id >= :line AND :line IN (id, answers)
            AND audience_id = (SELECT audience_id FROM lines WHERE id = :line)""",
        {"line": line_id},
    )


async def add_errand(tx: Transaction, line_id: int, character_id: int) -> None:
    await tx.run(
        """INSERT INTO errands (server_id, salon_id, character_id, line_id)
        SELECT server_id, salon_id, ?, id FROM lines WHERE id = ?""",
        (character_id, line_id),
    )


async def next_errand(db: Reader, salon_id: int) -> Errand | None:
    """Several whispers in a row are answered together, so this is the latest of the first that waits.

    Each question gets an answer of its own, since public ones may come from different players.
    """
    rows = await db.rows(
        """WITH waiting AS (
            SELECT e.*, l.audience_id, l.way FROM errands e JOIN lines l ON l.id = e.line_id WHERE e.salon_id = ?
        ), first AS (SELECT * FROM waiting ORDER BY id LIMIT 1)
        SELECT w.id AS errand_id, w.line_id, c.* FROM waiting w JOIN first f USING (character_id, audience_id, way)
        JOIN characters c ON c.id = w.character_id WHERE w.way = 'whisper' OR w.id = f.id
        ORDER BY w.id DESC LIMIT 1""",
        (salon_id,),
    )
    return next((Errand(id=row["errand_id"], line_id=row["line_id"], character=Character(**row)) for row in rows), None)


async def has_errand(db: Reader, salon_id: int, line_id: int) -> bool:
    return bool(await db.rows("SELECT 1 FROM errands WHERE salon_id = ? AND line_id = ?", (salon_id, line_id)))


async def finish_errand(tx: Transaction, errand: Errand) -> None:
    await tx.run(
        """DELETE FROM errands WHERE id <= :errand AND character_id = :character AND EXISTS (
            SELECT 1 FROM lines l JOIN lines last USING (audience_id, way) WHERE l.id = line_id AND last.id = :line)""",
        {"errand": errand.id, "character": errand.character.id, "line": errand.line_id},
    )


async def post_letter(tx: Transaction, campaign_id: int, line_id: int, character_id: int) -> None:
    await tx.run(
        """INSERT INTO letters (server_id, campaign_id, character_id, line_id)
        SELECT server_id, ?, ?, id FROM lines WHERE id = ?""",
        (campaign_id, character_id, line_id),
    )


async def unread_letters(db: Reader, campaign_id: int, character_id: int) -> list[Line]:
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM letters t JOIN lines l ON l.id = t.line_id
        WHERE t.campaign_id = ? AND t.character_id = ? AND t.copy_id IS NULL ORDER BY l.id""",
        (campaign_id, character_id),
    )
    return parsed(rows)


async def mark_read(tx: Transaction, line_id: int, character_id: int, copy_id: int) -> None:
    await tx.run(
        "UPDATE letters SET copy_id = ? WHERE line_id = ? AND character_id = ?", (copy_id, line_id, character_id)
    )


async def mark_unread(tx: Transaction, copy_id: int) -> None:
    """If that line read out a letter which still stands, the letter waits again."""
    await tx.run(
        "UPDATE letters SET copy_id = NULL WHERE copy_id = ? AND (SELECT text FROM lines WHERE id = line_id) != ''",
        (copy_id,),
    )


async def copies_of(db: Reader, line_id: int) -> list[int]:
    """Where a letter was read out, or the Host showed a question to the table."""
    sql = """SELECT copy_id FROM letters WHERE line_id = :line AND copy_id
        UNION ALL SELECT id FROM lines WHERE id = :line + 1 AND answers = :line AND kind = 'notice' AND NOT private"""
    return [row[0] for row in await db.rows(sql, {"line": line_id})]
