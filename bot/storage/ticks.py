"""The public lines that set a story clock or move it on."""

from collections.abc import Iterable

from bot.domain.line import TABLE, Line
from bot.domain.story_time import Moment

from .database import Reader, Transaction
from .views import COLUMNS, MAY_SEE, eyes, parsed


async def since_setting(db: Reader, salon_id: int, through: int) -> tuple[int, Moment, list[Line]] | None:
    """The line with which a GM last set it, what to, and the ticks after that, as the table sees them."""
    rows = await db.rows(
        f"""SELECT t.moment, {COLUMNS} FROM ticks t CROSS JOIN lines l ON l.id = t.line_id
        CROSS JOIN audiences a ON a.id = l.audience_id
        WHERE t.salon_id = :salon AND {MAY_SEE} AND t.line_id <= :through AND t.line_id >= (
            SELECT max(line_id) FROM ticks INDEXED BY clock_settings
            WHERE salon_id = :salon AND moment IS NOT NULL AND line_id <= :through)
        ORDER BY t.line_id""",
        eyes(TABLE) | {"salon": salon_id, "through": through},
    )
    lines = parsed(row[1:] for row in rows)
    return (lines[0].id, Moment.model_validate_json(rows[0][0]), lines[1:]) if rows else None


async def add_setting(tx: Transaction, line_id: int, moment: Moment) -> None:
    await tx.run(
        "INSERT INTO ticks SELECT salon_id, id, server_id, ? FROM lines WHERE id = ?",
        (moment.model_dump_json(), line_id),
    )
    await tx.run(
        """UPDATE salons SET clocked_through = :line
        WHERE id = (SELECT salon_id FROM lines WHERE id = :line) AND clocked_through IS NULL""",
        {"line": line_id},
    )


async def add(tx: Transaction, salon_id: int, line_ids: Iterable[int], through: int) -> None:
    await tx.many(
        "INSERT OR IGNORE INTO ticks SELECT salon_id, id, server_id, NULL FROM lines WHERE id = ?",
        [(line_id,) for line_id in line_ids],
    )
    await tx.run("UPDATE salons SET clocked_through = max(clocked_through, ?) WHERE id = ?", (through, salon_id))


async def clear(tx: Transaction, salon_id: int) -> None:
    await tx.run("DELETE FROM ticks WHERE salon_id = ?", (salon_id,))
    await tx.update("salons", salon_id, clocked_through=None)
