from typing import Any

from bot.domain.people import Server

from .database import Reader, Transaction


async def get(db: Reader, server_id: int) -> Server:
    rows = await db.rows("SELECT * FROM servers WHERE id = ?", (server_id,))
    return Server(**rows[0]) if rows else Server(id=server_id)


async def change(tx: Transaction, server_id: int, **settings: Any) -> None:
    await tx.run("INSERT OR IGNORE INTO servers (id) VALUES (?)", (server_id,))
    await tx.update("servers", server_id, **settings)


async def has_starters(db: Reader, server_id: int) -> bool:
    return bool(await db.rows("SELECT 1 FROM servers WHERE id = ? AND has_starters", (server_id,)))
