"""Players' own characters: those that wait for a GM, and those in the cast."""

from typing import NamedTuple

from bot.domain.character import Character

from .database import Reader, Transaction


class Submission(NamedTuple):
    id: int
    account_id: int
    name: str


async def add(tx: Transaction, server_id: int, account_id: int, name: str, filename: str, content: bytes) -> None:
    await tx.add(
        "submissions", server_id=server_id, account_id=account_id, name=name, filename=filename, content=content
    )


async def waiting(db: Reader, server_id: int, account_id: int | None = None) -> list[Submission]:
    rows = await db.rows(
        """SELECT id, account_id, name FROM submissions WHERE server_id = ? AND account_id = coalesce(?, account_id)
        ORDER BY id""",
        (server_id, account_id),
    )
    return [Submission(*row) for row in rows]


async def file_of(db: Reader, submission_id: int) -> tuple[bytes, str]:
    [(content, filename)] = await db.rows("SELECT content, filename FROM submissions WHERE id = ?", (submission_id,))
    return content, filename


async def remove(tx: Transaction, submission_id: int) -> None:
    await tx.run("DELETE FROM submissions WHERE id = ?", (submission_id,))


async def owned_by(db: Reader, server_id: int, account_id: int) -> list[Character]:
    sql = "SELECT * FROM characters WHERE server_id = ? AND owner_id = ? AND NOT deleted ORDER BY name_key"
    return [Character(**row) for row in await db.rows(sql, (server_id, account_id))]


async def open_to_chat(db: Reader, server_id: int, account_id: int) -> list[Character]:
    sql = "SELECT * FROM characters WHERE server_id = ? AND (chats OR owner_id = ?) AND NOT deleted ORDER BY name_key"
    return [Character(**row) for row in await db.rows(sql, (server_id, account_id))]


async def set_chats(tx: Transaction, character_id: int, *, chats: bool) -> None:
    await tx.update("characters", character_id, chats=chats)
