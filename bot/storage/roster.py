"""Who plays in a campaign, whether or not they have spoken in the lines at hand."""

from .database import Reader

LINES_BACK = 500


async def player_names(db: Reader, server_id: int, campaign_id: int) -> list[str]:
    """Its personas, and whoever has lately spoken aloud in one of its Salons."""
    rows = await db.rows(
        """SELECT l.speaker FROM salons s CROSS JOIN lines l ON l.id IN (
            SELECT id FROM lines WHERE salon_id = s.id AND text != '' AND kind != 'notice' AND NOT private
            ORDER BY id DESC LIMIT :count)
        WHERE s.campaign_id = :campaign AND NOT s.unattended AND l.kind = 'player'
        UNION SELECT name FROM personas WHERE server_id = :server AND campaign_id IN (0, :campaign)""",
        {"server": server_id, "campaign": campaign_id, "count": LINES_BACK},
    )
    return [row[0] for row in rows]
