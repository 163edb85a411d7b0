"""Campaigns' shared wardrobes, and what is worn in each Salon."""

import json
from collections.abc import Sequence
from datetime import datetime

from bot.domain.salon import Salon
from bot.domain.wardrobe import Dressing, Item

from .database import Reader, Transaction
from .views import LATEST

IN_USE = """(EXISTS (SELECT 1 FROM dressings WHERE salon_id = s.id)
    OR EXISTS (SELECT 1 FROM shared_items WHERE campaign_id = s.campaign_id))"""
"""Whether there is anything here for a Salon `s`."""

_AS_JSON = "json_object('id', d.id, 'worn', json(d.worn), 'choosing_until', d.choosing_until)"


async def shared(db: Reader, campaign_id: int) -> list[Item]:
    rows = await db.rows("SELECT item FROM shared_items WHERE campaign_id = ? ORDER BY id", (campaign_id,))
    return [Item.model_validate_json(row[0]) for row in rows]


async def share(tx: Transaction, server_id: int, campaign_id: int, item: Item) -> None:
    await tx.run(
        """INSERT INTO shared_items (server_id, campaign_id, item_id, item) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET item = excluded.item""",
        (server_id, campaign_id, item.id, item.model_dump_json()),
    )


async def unshare(tx: Transaction, campaign_id: int, item_id: str) -> None:
    await tx.run("DELETE FROM shared_items WHERE campaign_id = ? AND item_id = ?", (campaign_id, item_id))


async def dressings(db: Reader, salon_id: int, *, at_line: int = LATEST) -> dict[int, Dressing]:
    """By character, as things stood once a line had been said."""
    rows = await db.rows(
        f"""SELECT d.character_id, {_AS_JSON} FROM seats s JOIN dressings d ON d.id = (
            SELECT id FROM dressings WHERE salon_id = s.salon_id AND character_id = s.character_id
                AND (after_line < :line OR line_id = :line) ORDER BY id DESC LIMIT 1)
        WHERE s.salon_id = :salon""",
        {"salon": salon_id, "line": at_line},
    )
    return {character_id: Dressing.model_validate_json(dressing) for character_id, dressing in rows}


async def last_elsewhere(db: Reader, salon: Salon, character_id: int) -> Dressing | None:
    """In the latest other Salon of the campaign in which it had a seat."""
    rows = await db.rows(
        """SELECT salon_id FROM seats JOIN salons s ON s.id = salon_id
        WHERE character_id = ? AND s.campaign_id = ? AND s.id != ? ORDER BY seats.id DESC LIMIT 1""",
        (character_id, salon.campaign.id, salon.id),
    )
    return (await dressings(db, rows[0][0])).get(character_id, Dressing()) if rows else None


async def add(
    tx: Transaction,
    salon: Salon,
    character_id: int,
    worn: Sequence[str] | None,
    *,
    choosing_until: datetime | None = None,
    line_id: int | None = None,
    notice_id: int | None = None,
) -> int:
    [(newest,)] = await tx.rows("SELECT coalesce(max(id), 0) FROM lines")
    return await tx.insert(
        "dressings",
        server_id=salon.server.id,
        salon_id=salon.id,
        character_id=character_id,
        worn=None if worn is None else json.dumps(worn),
        choosing_until=choosing_until and choosing_until.timestamp(),
        after_line=newest,
        line_id=line_id,
        notice_id=notice_id,
    )


async def settle(tx: Transaction, dressing_id: int, worn: Sequence[str] | None) -> None:
    """End a visit to the green room."""
    await tx.update("dressings", dressing_id, worn=None if worn is None else json.dumps(worn), choosing_until=None)
