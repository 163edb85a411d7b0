"""The outbox of the moderators' log."""

import json
from collections.abc import Collection
from typing import NamedTuple

from .database import Reader, Transaction


class Entry(NamedTuple):
    id: int
    text: str
    flag_id: int | None
    alert_ids: list[int]


async def add(tx: Transaction, server_id: int, text: str, flag_id: int | None, alert_ids: Collection[int]) -> None:
    await tx.add("log_entries", server_id=server_id, text=text, flag_id=flag_id, alert_ids=json.dumps(list(alert_ids)))


async def waiting(db: Reader, server_id: int) -> list[Entry]:
    sql = "SELECT id, text, flag_id, alert_ids FROM log_entries WHERE server_id = ? ORDER BY id"
    return [Entry(row[0], row[1], row[2], json.loads(row[3])) for row in await db.rows(sql, (server_id,))]


async def servers_waiting(db: Reader) -> list[int]:
    return [row[0] for row in await db.rows("SELECT DISTINCT server_id FROM log_entries")]


async def done(tx: Transaction, entry: Entry) -> None:
    await tx.run("DELETE FROM log_entries WHERE id = ?", (entry.id,))
