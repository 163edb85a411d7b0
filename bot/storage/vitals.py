"""The state of the database as a whole, for the operator. It gives counts, and no story."""

from .database import Reader
from .snapshots import is_damage

_MOST_REPORTS = 1_000_000


async def queues(db: Reader) -> dict[str, int]:
    [row] = await db.rows(
        """SELECT (SELECT count(*) FROM outbox) AS posts, (SELECT count(*) FROM missives) AS private_posts,
            (SELECT count(*) FROM chapters WHERE NOT done) + (SELECT count(*) FROM readings WHERE NOT done)
                AS staff_jobs"""
    )
    return dict(row)


async def spending_since(db: Reader, moment: float) -> dict[str, float]:
    [row] = await db.rows(
        "SELECT count(*) AS calls, total(tokens) AS tokens, total(usd) AS usd FROM ledger WHERE at >= ?", (moment,)
    )
    return dict(row)


async def faults(db: Reader) -> list[str]:
    """Reads the whole file."""
    reports = (row[0] for row in await db.rows(f"PRAGMA integrity_check({_MOST_REPORTS})"))
    damage = list(filter(is_damage, reports))
    orphans = await db.rows('SELECT DISTINCT "table", parent FROM pragma_foreign_key_check')
    return damage + [f"rows of {table} refer to {parent} that are gone" for table, parent in orphans]
