"""The private outbox, and which direct messages show which lines."""

from typing import NamedTuple

from bot.domain.line import Line, Viewer

from .database import Reader, Transaction
from .views import COLUMNS, MAY_SEE, eyes, parsed

FEED = 0


class Missive(NamedTuple):
    line: Line
    account_id: int
    unsure: bool
    answers_them: bool
    """It replies to something that this player said by command."""


async def waiting(db: Reader, salon_id: int) -> list[Missive]:
    rows = await db.rows(
        f"""SELECT {COLUMNS}, m.account_id, m.unsure, EXISTS (
            SELECT 1 FROM lines asked WHERE asked.id = l.answers AND asked.account_id = m.account_id
                AND asked.digest IS NULL)
        FROM missives m JOIN lines l ON l.id = m.line_id WHERE m.salon_id = ? ORDER BY m.line_id""",
        (salon_id,),
    )
    lines = parsed([row[:-3] for row in rows])
    return [Missive(line, row[-3], bool(row[-2]), bool(row[-1])) for line, row in zip(lines, rows, strict=True)]


async def done(tx: Transaction, missive: Missive) -> None:
    await spare(tx, missive.line.salon_id, missive.line.id, missive.account_id)


async def spare(tx: Transaction, salon_id: int, line_id: int, account_id: int) -> None:
    """They need not be sent it."""
    await tx.run(
        "DELETE FROM missives WHERE salon_id = ? AND line_id = ? AND account_id = ?", (salon_id, line_id, account_id)
    )


async def doubt(tx: Transaction, salon_id: int | None = None) -> None:
    """In one Salon, or in all."""
    await tx.run("UPDATE missives SET unsure = 1 WHERE salon_id = coalesce(?, salon_id)", (salon_id,))


async def note_message(
    tx: Transaction, message_id: int, server_id: int, account_id: int, line_id: int | None, *, from_player: bool
) -> None:
    await tx.run(
        "INSERT OR IGNORE INTO direct_messages VALUES (?, ?, ?, ?, ?)",
        (message_id, server_id, account_id, line_id, from_player),
    )


async def is_noted(db: Reader, message_id: int) -> bool:
    return bool(await db.rows("SELECT 1 FROM direct_messages WHERE message_id = ?", (message_id,)))


async def written_since(db: Reader, account_id: int, message_id: int, most: int) -> list[int]:
    """The last of a player's DMs that were taken in, oldest first."""
    rows = await db.rows(
        """SELECT message_id FROM direct_messages WHERE account_id = ? AND from_player AND message_id > ?
        ORDER BY message_id DESC LIMIT ?""",
        (account_id, message_id, most),
    )
    return [row[0] for row in reversed(rows)]


async def line_of(db: Reader, message_id: int, *, from_player: bool | None = None) -> Line | None:
    """As the player in whose DMs the message stands may see it."""
    for (account_id,) in await db.rows("SELECT account_id FROM direct_messages WHERE message_id = ?", (message_id,)):
        rows = await db.rows(
            f"""SELECT {COLUMNS} FROM direct_messages d JOIN lines l ON l.id = d.line_id
            JOIN audiences a ON a.id = l.audience_id WHERE d.message_id = :message AND NOT l.struck
                AND d.from_player = coalesce(:from_player, d.from_player) AND {MAY_SEE}""",
            eyes(Viewer(account_id=account_id)) | {"message": message_id, "from_player": from_player},
        )
        return next(iter(parsed(rows)), None)
    return None


async def correspondents(db: Reader, since: float) -> list[tuple[int, int | None, float]]:
    """Who has whispered or been whispered to lately: their last DM that was taken in, and when that talk began."""
    rows = await db.rows(
        """SELECT m.account_id, (
                SELECT max(message_id) FROM direct_messages WHERE account_id = m.account_id AND from_player),
            min(l.said_at)
        FROM salons s CROSS JOIN lines l INDEXED BY private_by_salon ON l.salon_id = s.id AND l.private
        CROSS JOIN audience_members m ON m.audience_id = l.audience_id
        WHERE s.state != 'closed' AND l.way = 'whisper' AND l.said_at > ? AND m.account_id GROUP BY m.account_id""",
        (since,),
    )
    return [(account_id, last, began) for account_id, last, began in rows]
