import json
from collections.abc import Collection
from typing import NamedTuple

from .database import Reader, Transaction


class Hung(NamedTuple):
    url: str
    channel_id: int
    message_id: int


async def find(db: Reader, server_id: int, digest: str) -> Hung | None:
    sql = "SELECT url, channel_id, message_id FROM portraits WHERE server_id = ? AND digest = ?"
    return next((Hung(*row) for row in await db.rows(sql, (server_id, digest))), None)


async def keep(tx: Transaction, server_id: int, digest: str, url: str, channel_id: int, message_id: int) -> None:
    await tx.run(
        "INSERT OR REPLACE INTO portraits VALUES (?, ?, ?, ?, ?)", (server_id, digest, url, channel_id, message_id)
    )


async def kept_in(db: Reader, channel_id: int) -> set[int]:
    return {row[0] for row in await db.rows("SELECT message_id FROM portraits WHERE channel_id = ?", (channel_id,))}


async def forget(tx: Transaction, message_ids: Collection[int]) -> None:
    await tx.run(
        "DELETE FROM portraits WHERE message_id IN (SELECT value FROM json_each(?))", (json.dumps(list(message_ids)),)
    )
