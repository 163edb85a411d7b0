import json
from collections.abc import Collection
from typing import Any

from bot.domain.people import Server

from .database import Reader, Transaction


async def get(db: Reader, server_id: int) -> Server:
    rows = await db.rows("SELECT * FROM servers WHERE id = ?", (server_id,))
    return Server(**dict(rows[0]) | {"rules": json.loads(rows[0]["rules"])}) if rows else Server(id=server_id)


async def change(tx: Transaction, server_id: int, **settings: Any) -> None:
    await tx.run("INSERT OR IGNORE INTO servers (id) VALUES (?)", (server_id,))
    await tx.update("servers", server_id, **settings)


async def has_starters(db: Reader, server_id: int) -> bool:
    return bool(await db.rows("SELECT 1 FROM servers WHERE id = ? AND has_starters", (server_id,)))


async def known(db: Reader) -> list[int]:
    """All that have anything stored. The campaign of an import under way has none yet."""
    tables = ("campaigns", "characters", "personas", "onlookers", "consents", "closed_doors")
    sql = " UNION ".join(["SELECT id FROM servers", *(f"SELECT server_id FROM {table}" for table in tables)])
    return [row[0] for row in await db.rows(sql) if row[0]]


async def note_left(tx: Transaction, server_ids: Collection[int], now: float) -> None:
    await tx.many(
        "INSERT INTO servers (id, left_at) VALUES (?, ?) ON CONFLICT DO UPDATE SET left_at = coalesce(left_at, ?)",
        [(server_id, now, now) for server_id in server_ids],
    )


async def note_present(tx: Transaction, server_id: int) -> None:
    await tx.run("UPDATE servers SET left_at = NULL WHERE id = ? AND left_at IS NOT NULL", (server_id,))


async def left_before(db: Reader, moment: float) -> list[int]:
    return [row[0] for row in await db.rows("SELECT id FROM servers WHERE left_at <= ?", (moment,))]
