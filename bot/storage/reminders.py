"""Who wants to be reminded that a scene waits for them."""

from typing import NamedTuple

from .database import Reader, Transaction

_COLUMNS = "salon_id, account_id, hours, sent_after"
_ONE = "salon_id = ? AND account_id = ?"


class Reminder(NamedTuple):
    salon_id: int
    account_id: int
    hours: int
    sent_after: int | None


async def ask(tx: Transaction, server_id: int, salon_id: int, account_id: int, hours: int, look_at: float) -> None:
    await tx.run(
        """INSERT INTO reminders VALUES (?, ?, ?, ?, ?, NULL)
        ON CONFLICT DO UPDATE SET hours = excluded.hours, look_at = excluded.look_at""",
        (salon_id, account_id, server_id, hours, look_at),
    )


async def drop(tx: Transaction, salon_id: int, account_id: int) -> bool:
    return bool(await tx.rows(f"DELETE FROM reminders WHERE {_ONE} RETURNING 1", (salon_id, account_id)))


async def drop_all(tx: Transaction, server_id: int, account_id: int) -> bool:
    sql = "DELETE FROM reminders WHERE server_id = ? AND account_id = ? RETURNING 1"
    return bool(await tx.rows(sql, (server_id, account_id)))


async def of_account(db: Reader, server_id: int, account_id: int) -> list[Reminder]:
    sql = f"SELECT {_COLUMNS} FROM reminders WHERE server_id = ? AND account_id = ?"
    return [Reminder(*row) for row in await db.rows(sql, (server_id, account_id))]


async def salons_due(db: Reader, now: float) -> list[int]:
    return [row[0] for row in await db.rows("SELECT DISTINCT salon_id FROM reminders WHERE look_at <= ?", (now,))]


async def due(db: Reader, salon_id: int, now: float) -> list[Reminder]:
    sql = f"SELECT {_COLUMNS} FROM reminders WHERE salon_id = ? AND look_at <= ?"
    return [Reminder(*row) for row in await db.rows(sql, (salon_id, now))]


async def put_off(tx: Transaction, reminder: Reminder, until: float) -> None:
    await tx.run(
        f"UPDATE reminders SET look_at = ?, sent_after = ? WHERE {_ONE}",
        (until, reminder.sent_after, reminder.salon_id, reminder.account_id),
    )


async def last_line(db: Reader, salon_id: int, account_id: int) -> int:
    """Their latest in public, or 0. A whisper must not show in whether they are pinged."""
    rows = await db.rows(
        f"""SELECT id FROM lines INDEXED BY lines_by_account
        WHERE {_ONE} AND kind != 'notice' AND NOT private AND text != '' ORDER BY id DESC LIMIT 1""",
        (salon_id, account_id),
    )
    return int(rows[0][0]) if rows else 0
