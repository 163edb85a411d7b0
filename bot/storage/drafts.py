"""Generators' drafts. Each is read only by the GM who asked for it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.domain.draft import Commission, Draft, Work
from bot.domain.errors import SoireeError

from .database import Database, Reader, Transaction


class Gone(SoireeError):
    def __init__(self) -> None:
        super().__init__(
            "That draft is gone: it was saved or discarded, or a line that the Optimizer read has changed. "
            "`/character drafts` lists yours."
        )


async def add(tx: Transaction, server_id: int, account_id: int, title: str, commission: Commission, work: Work) -> int:
    return await tx.insert(
        "drafts",
        server_id=server_id,
        account_id=account_id,
        title=title,
        commission=commission.model_dump_json(),
        work=work.model_dump_json(),
        **(commission.span.model_dump() if commission.span else {}),
    )


async def titles(db: Reader, server_id: int, account_id: int) -> dict[int, str]:
    """Newest first."""
    rows = await db.rows(
        "SELECT id, title FROM drafts WHERE server_id = ? AND account_id = ? ORDER BY id DESC", (server_id, account_id)
    )
    return {row[0]: row[1] for row in rows}


async def get(db: Reader, server_id: int, account_id: int, draft_id: int) -> Draft:
    rows = await db.rows(
        "SELECT * FROM drafts WHERE id = ? AND server_id = ? AND account_id = ?", (draft_id, server_id, account_id)
    )
    if not rows:
        raise Gone
    commission, work = Commission.model_validate_json(rows[0]["commission"]), Work.model_validate_json(rows[0]["work"])
    return Draft(**dict(rows[0]) | {"commission": commission, "work": work})


@asynccontextmanager
async def changing(db: Database, draft_id: int) -> AsyncIterator[Work]:
    """The work as it stands now. What the block does to it is saved."""
    async with db.transaction() as tx:
        rows = await tx.rows("SELECT work FROM drafts WHERE id = ?", (draft_id,))
        if not rows:
            raise Gone
        work = Work.model_validate_json(rows[0][0])
        yield work
        await tx.update("drafts", draft_id, work=work.model_dump_json())


async def delete(tx: Transaction, draft_id: int) -> None:
    await tx.run("DELETE FROM drafts WHERE id = ?", (draft_id,))
