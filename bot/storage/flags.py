"""What waits for a moderator, and the lines that wait for the Concierge."""

from bot.domain.line import Line
from bot.domain.safety import Flag

from .database import Reader, Transaction
from .views import COLUMNS, parsed


async def add(tx: Transaction, server_id: int, flag: Flag) -> int:
    return await tx.insert(
        "flags", server_id=server_id, at=flag.at.timestamp(), **flag.model_dump(exclude={"id", "at"})
    )


async def is_raised(db: Reader, flag: Flag) -> bool:
    """By the same person, for the same reason, on the same words. What is withheld always needs a decision."""
    sql = "SELECT 1 FROM flags WHERE line_id = ? AND reporter_id IS ? AND text = ? AND reason = ?"
    return not flag.withheld and bool(await db.rows(sql, (flag.line_id, flag.reporter_id, flag.text, flag.reason)))


async def open_in(db: Reader, salon_id: int, *, private_too: bool) -> list[Flag]:
    sql = "SELECT * FROM flags WHERE salon_id = ? AND NOT settled AND private <= ? ORDER BY id"
    return [Flag(**row) for row in await db.rows(sql, (salon_id, private_too))]


async def get(db: Reader, flag_id: int) -> Flag | None:
    return next((Flag(**row) for row in await db.rows("SELECT * FROM flags WHERE id = ?", (flag_id,))), None)


async def settle(tx: Transaction, flag_id: int) -> bool:
    return bool(await tx.rows("UPDATE flags SET settled = 1 WHERE id = ? AND NOT settled RETURNING 1", (flag_id,)))


async def drop_withheld(tx: Transaction, line_id: int) -> None:
    """Its author has changed it, so it can no longer be let in."""
    await tx.run("UPDATE flags SET settled = 1 WHERE line_id = ? AND withheld", (line_id,))


async def blank(tx: Transaction, line_id: int) -> None:
    await tx.run("UPDATE flags SET text = '', settled = 1 WHERE line_id = ?", (line_id,))


async def drop_older(tx: Transaction, moment: float) -> None:
    await tx.run("DELETE FROM flags WHERE at < ?", (moment,))


async def set_on_duty(tx: Transaction, *, on_duty: bool) -> None:
    if on_duty:
        await tx.run("INSERT OR IGNORE INTO concierge_on_duty VALUES (1)")
    else:
        await tx.run("DELETE FROM concierge_on_duty")
        await tx.run("DELETE FROM lines_to_review")


async def salons_to_review(db: Reader) -> list[int]:
    return [row[0] for row in await db.rows("SELECT DISTINCT salon_id FROM lines_to_review")]


async def next_to_review(db: Reader, salon_id: int) -> tuple[int, Line] | None:
    """With its ticket. It goes to the classifier alone, and what comes back is only a verdict."""
    rows = await db.rows(
        f"""SELECT q.ticket, {COLUMNS} FROM lines_to_review q JOIN lines l ON l.id = q.line_id
        WHERE q.salon_id = ? ORDER BY q.ticket LIMIT 1""",
        (salon_id,),
    )
    return (rows[0][0], parsed([rows[0][1:]])[0]) if rows else None


async def reviewed(tx: Transaction, ticket: int) -> bool:
    """False if the line has changed meanwhile."""
    return bool(await tx.rows("DELETE FROM lines_to_review WHERE ticket = ? RETURNING 1", (ticket,)))
