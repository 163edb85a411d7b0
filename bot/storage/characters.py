from bot.domain.base import name_key
from bot.domain.character import Character

from .database import Reader, Transaction


async def of_server(db: Reader, server_id: int) -> list[Character]:
    rows = await db.rows("SELECT * FROM characters WHERE server_id = ? AND NOT deleted ORDER BY name_key", (server_id,))
    return [Character(**row) for row in rows]


async def get(db: Reader, server_id: int, character_id: int) -> Character | None:
    rows = await db.rows(
        "SELECT * FROM characters WHERE id = ? AND server_id = ? AND NOT deleted", (character_id, server_id)
    )
    return Character(**rows[0]) if rows else None


async def named(db: Reader, server_id: int, name: str) -> Character | None:
    rows = await db.rows(
        "SELECT * FROM characters WHERE server_id = ? AND name_key = ? AND NOT deleted", (server_id, name_key(name))
    )
    return Character(**rows[0]) if rows else None


async def add(tx: Transaction, server_id: int, name: str, folder: str) -> Character:
    row_id = await tx.insert("characters", server_id=server_id, name=name, name_key=name_key(name), folder=folder)
    return Character(id=row_id, server_id=server_id, name=name, folder=folder)


async def rename(tx: Transaction, character_id: int, name: str) -> None:
    await tx.update("characters", character_id, name=name, name_key=name_key(name))


async def move(tx: Transaction, character_id: int, folder: str) -> None:
    await tx.update("characters", character_id, folder=folder)


async def delete(tx: Transaction, character_id: int) -> None:
    """The row stays, since the story still holds its lines."""
    await tx.update("characters", character_id, deleted=True)


async def owner_of(db: Reader, character_id: int) -> int | None:
    """The player who wrote it."""
    [(owner_id,)] = await db.rows("SELECT owner_id FROM characters WHERE id = ?", (character_id,))
    return int(owner_id) if owner_id else None


async def set_owner(tx: Transaction, character_id: int, account_id: int) -> None:
    await tx.update("characters", character_id, owner_id=account_id)
