"""The runs of Enclaves."""

import json
from datetime import datetime
from typing import Any

from bot.domain.enclave import Ending, Run
from bot.domain.line import TABLE
from bot.domain.salon import Salon
from bot.domain.spending import NEVER
from bot.domain.story import Minutes

from .database import Reader, Transaction
from .views import MAY_SEE, eyes

_LAST_LINE = "(SELECT coalesce(max(id), 0) FROM lines)"


async def _where(db: Reader, condition: str, *values: Any) -> list[Run]:
    rows = await db.rows(f"SELECT * FROM runs WHERE {condition}", values)
    return [Run(**dict(row) | {"passed": json.loads(row["passed"])}) for row in rows]


async def get(db: Reader, run_id: int) -> Run:
    return (await _where(db, "id = ?", run_id))[0]


async def latest(db: Reader, salon_id: int, most: int) -> list[Run]:
    return await _where(db, "salon_id = ? ORDER BY id DESC LIMIT ?", salon_id, most)


async def owing_recaps(db: Reader, salon_id: int) -> list[Run]:
    return await _where(db, "salon_id = ? AND owes_recap ORDER BY id", salon_id)


async def begin(tx: Transaction, salon: Salon, now: datetime) -> None:
    [(run_id,)] = await tx.rows(
        f"INSERT INTO runs (server_id, salon_id, began_at, after_line) VALUES (?, ?, ?, {_LAST_LINE}) RETURNING id",
        (salon.server.id, salon.id, now.timestamp()),
    )
    await tx.update("enclaves", salon.id, run_id=run_id)


async def change(tx: Transaction, run_id: int, **values: Any) -> None:
    await tx.update("runs", run_id, **values)


async def end(tx: Transaction, run_id: int, ending: Ending) -> None:
    sql = f"UPDATE runs SET ending = ?, last_line = {_LAST_LINE}, owes_recap = turns > 0 WHERE id = ?"
    await tx.run(sql, (ending, run_id))


async def recount(tx: Transaction, run_id: int, seconds: float = 0, *, staff_at_rest: bool = False) -> Run:
    """From the ledger, between turns. While the staff may be at work, their open reservations are not yet costs."""
    await tx.run(
        """UPDATE runs SET seconds = seconds + :seconds, (dear_tokens, cached_tokens, usd) = (
            SELECT total(tokens) FILTER (WHERE purpose IN ('voice', 'picture')),
                total(g.cached_tokens) FILTER (WHERE purpose = 'voice'),
                sum(g.usd) FILTER (WHERE settled OR purpose = 'voice' OR :all)
            FROM ledger g WHERE run_id = :run
        ) WHERE id = :run""",
        {"run": run_id, "seconds": seconds, "all": staff_at_rest},
    )
    return await get(tx, run_id)


async def cut_rests_short(tx: Transaction, server_id: int, now: datetime) -> list[int]:
    """Gives the Salons of the runs that were waiting for a daily cap."""
    sql = "UPDATE runs SET waits_until = ? WHERE ending IS NULL AND resting AND server_id = ? RETURNING salon_id"
    return [row[0] for row in await tx.rows(sql, (now.timestamp(), server_id))]


async def release_staff(tx: Transaction, salon_id: int) -> None:
    """Make the work due that a run's dollars could not pay for."""
    for desk in ("chapters", "readings"):
        sql = f"UPDATE {desk} SET due_at = 0 WHERE salon_id = ? AND NOT done AND due_at >= ?"
        await tx.run(sql, (salon_id, NEVER.timestamp()))


async def summaries(db: Reader, run: Run) -> list[str]:
    """Of its chapters, as anyone in the thread may see them. One that is not written is empty."""
    rows = await db.rows(
        f"""SELECT iif(done, minutes, '{{}}') FROM audiences a JOIN chapters c ON c.audience_id = a.id
        WHERE a.salon_id = :salon AND {MAY_SEE} AND NOT level AND last_line > :after AND first_line <= :last
        ORDER BY last_line, told_after""",
        eyes(TABLE) | {"salon": run.salon_id, "after": run.after_line, "last": run.last_line},
    )
    return [Minutes.model_validate_json(row[0] or "{}").summary for row in rows]
