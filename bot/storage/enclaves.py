"""Enclaves and the slots of their schedules."""

from datetime import UTC, datetime
from typing import Any

from bot.domain.enclave import Enclave, Fate, Slot, Terms
from bot.domain.salon import Salon

from . import runs
from .database import Reader, Transaction

_ENCLAVES = (
    "SELECT *, EXISTS (SELECT 1 FROM runs WHERE salon_id = e.salon_id AND owes_recap) AS owes_recap FROM enclaves e"
)


async def _where(db: Reader, condition: str, *values: Any) -> list[Enclave]:
    return [
        Enclave(**row, terms=Terms(**row), run=await runs.get(db, row["run_id"]) if row["run_id"] else None)
        for row in await db.rows(f"{_ENCLAVES} WHERE {condition}", values)
    ]


async def get(db: Reader, salon_id: int) -> Enclave:
    return (await _where(db, "salon_id = ?", salon_id))[0]


async def run_by(db: Reader, server_id: int, account_id: int, *, closed: bool = False, most: int = -1) -> list[Enclave]:
    """Those in the campaigns of one GM, latest first."""
    return await _where(
        db,
        """server_id = ? AND EXISTS (SELECT 1 FROM salons s JOIN campaign_gms USING (campaign_id)
            WHERE s.id = e.salon_id AND account_id = ? AND (state = 'closed') = ?) ORDER BY salon_id DESC LIMIT ?""",
        *(server_id, account_id, closed, most),
    )


async def create(tx: Transaction, salon: Salon, name: str, terms: Terms) -> None:
    await tx.insert("enclaves", salon_id=salon.id, server_id=salon.server.id, name=name, **terms.model_dump())


async def change(tx: Transaction, salon_id: int, **settings: Any) -> None:
    await tx.update("enclaves", salon_id, **settings)


async def plan(tx: Transaction, salon_id: int, next_slot: datetime | None) -> None:
    await change(tx, salon_id, next_slot=next_slot and next_slot.timestamp())


async def scheduled(db: Reader, by: datetime) -> list[tuple[int, int]]:
    """The Salon and the server of each Enclave that has a slot by then."""
    rows = await db.rows("SELECT salon_id, server_id FROM enclaves WHERE next_slot <= ?", (by.timestamp(),))
    return [(salon_id, server_id) for salon_id, server_id in rows]


async def record(tx: Transaction, enclave: Enclave, slot: Slot) -> bool:
    """False if the slot has already met its fate."""
    return bool(
        await tx.rows(
            "INSERT INTO slots VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
            (enclave.salon_id, slot.at.timestamp(), enclave.server_id, slot.fate),
        )
    )


async def slots(db: Reader, salon_id: int, most: int) -> list[Slot]:
    """Latest first."""
    rows = await db.rows("SELECT at, fate FROM slots WHERE salon_id = ? ORDER BY at DESC LIMIT ?", (salon_id, most))
    return [Slot(datetime.fromtimestamp(at, UTC), Fate(fate)) for at, fate in rows]
