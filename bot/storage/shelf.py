"""The Salons that a house has had, closed ones too, as a list to pick from."""

from datetime import datetime

from bot.domain.base import Noun
from bot.domain.salon import State

from .database import Reader

_SPINES = """SELECT s.id, s.server_id, s.channel_id, s.state, c.name AS campaign,
    coalesce(e.name, (SELECT title FROM imported_scenes WHERE salon_id = s.id AND NOT s.channel_id)) AS name,
    (SELECT said_at FROM lines WHERE salon_id = s.id AND text != '' AND kind != 'notice' AND NOT private
        ORDER BY id LIMIT 1) AS began_at
FROM salons s JOIN campaigns c ON c.id = s.campaign_id LEFT JOIN enclaves e ON e.salon_id = s.id
WHERE c.server_id = s.server_id"""
"""The campaign of an import that is under way belongs to no server yet."""


class Spine(Noun):
    """What tells one Salon from another. Nothing in it is secret from those who can view its channel."""

    id: int
    server_id: int
    channel_id: int
    state: State
    campaign: str
    name: str | None
    """An Enclave's, or that of an imported scene which has no channel yet."""
    began_at: datetime | None


async def _where(db: Reader, condition: str, *values: int) -> list[Spine]:
    return [Spine(**row) for row in await db.rows(f"{_SPINES} AND {condition} ORDER BY s.id DESC", values)]


async def everything(db: Reader) -> list[Spine]:
    return await _where(db, "true")


async def get(db: Reader, salon_id: int) -> Spine | None:
    return next(iter(await _where(db, "s.id = ?", salon_id)), None)


async def within_reach(db: Reader, server_id: int, channel_id: int, gm_id: int | None) -> list[Spine]:
    """Those of one channel, then those of a GM's campaigns. Latest first."""
    runs = "s.campaign_id IN (SELECT campaign_id FROM campaign_gms WHERE account_id = ?)"
    found = await _where(db, f"s.server_id = ? AND (s.channel_id = ? OR {runs})", server_id, channel_id, gm_id or 0)
    return sorted(found, key=lambda spine: spine.channel_id != channel_id)
