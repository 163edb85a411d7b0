"""Mutes and bans. One counts for as long as its row is there."""

from typing import NamedTuple

from .database import Reader, Transaction


class Sanction(NamedTuple):
    account_id: int
    campaign_id: int
    until: float | None


async def impose(tx: Transaction, server_id: int, sanction: Sanction) -> None:
    await tx.run("INSERT OR REPLACE INTO sanctions VALUES (?, ?, ?, ?)", (server_id, *sanction))


async def lift(tx: Transaction, server_id: int, account_id: int, campaign_id: int) -> bool:
    sql = "DELETE FROM sanctions WHERE server_id = ? AND account_id = ? AND campaign_id = ? RETURNING 1"
    return bool(await tx.rows(sql, (server_id, account_id, campaign_id)))


async def in_force(db: Reader, server_id: int, campaign_id: int) -> list[Sanction]:
    sql = "SELECT account_id, campaign_id, until FROM sanctions WHERE server_id = ? AND campaign_id IN (0, ?)"
    return [Sanction(*row) for row in await db.rows(sql, (server_id, campaign_id))]


async def expire(tx: Transaction, now: float) -> None:
    await tx.run("DELETE FROM sanctions WHERE until <= ?", (now,))
