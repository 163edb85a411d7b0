"""Every model call, and what it cost."""

from datetime import datetime

from bot.domain.request import Usage
from bot.domain.spending import Bill, Meter

from .database import Reader, Transaction


async def reserve(tx: Transaction, bill: Bill, model: str, worst: Usage, now: datetime) -> int:
    return await tx.insert(
        "ledger",
        **bill.model_dump(exclude={"budgets"}),
        unattended=bill.unattended,
        run_id=bill.run_id,
        model=model,
        at=now.timestamp(),
        tokens=worst.uncached_tokens,
        usd=worst.usd,
    )


async def settle(tx: Transaction, entry_id: int, usage: Usage) -> None:
    await tx.update(
        "ledger",
        entry_id,
        tokens=usage.uncached_tokens,
        usd=usage.usd,
        cached_tokens=usage.cached_tokens,
        completion_tokens=usage.completion_tokens,
        settled=True,
    )


async def reading(db: Reader, meter: Meter) -> float:
    total = f"SELECT total({meter.unit}) FROM ledger"
    if meter.run_id:
        [row] = await db.rows(f"{total} WHERE run_id = ?", (meter.run_id,))
    else:
        [row] = await db.rows(
            f"{total} WHERE at >= ? AND at < ? AND server_id IS coalesce(?, server_id) AND unattended >= ?",
            (meter.since.timestamp(), meter.until.timestamp(), meter.server_id, meter.unattended),
        )
    return float(row[0])
