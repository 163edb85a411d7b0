"""A campaign's custom tools, as their files were written."""

from bot.domain.salon import Salon

from .database import Reader, Transaction

IN_USE = "EXISTS (SELECT 1 FROM shared_tools WHERE campaign_id = s.campaign_id)"
"""For a Salon `s`."""


async def of_campaign(db: Reader, campaign_id: int) -> dict[str, str]:
    rows = await db.rows(
        "SELECT name, definition FROM shared_tools WHERE campaign_id = ? ORDER BY name", (campaign_id,)
    )
    return {row["name"]: row["definition"] for row in rows}


async def add(tx: Transaction, salon: Salon, name: str, definition: str) -> None:
    await tx.add(
        "shared_tools", server_id=salon.server.id, campaign_id=salon.campaign.id, name=name, definition=definition
    )


async def take(tx: Transaction, campaign_id: int, name: str) -> str | None:
    sql = "DELETE FROM shared_tools WHERE campaign_id = ? AND name = ? RETURNING definition"
    return next((str(row[0]) for row in await tx.rows(sql, (campaign_id, name))), None)
