"""The channels in which campaigns have been played."""

from collections import defaultdict

from .database import Reader, Transaction


async def of_server(db: Reader, server_id: int) -> dict[int, dict[int, int]]:
    """By campaign: each Salon's channel, or its thread's. Closed ones too, since the cast remembers them."""
    rows = await db.rows(
        "SELECT campaign_id, id, coalesce(parent_id, channel_id) FROM salons WHERE server_id = ? ORDER BY id",
        (server_id,),
    )
    found: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for campaign_id, salon_id, channel_id in rows:
        found[campaign_id][salon_id] = channel_id
    return found


async def restrict(tx: Transaction, campaign_id: int) -> None:
    await tx.update("campaigns", campaign_id, age_restricted=True)
