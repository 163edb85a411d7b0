"""What a restored database must be told, since Discord and the providers did not go back in time with it."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from bot.domain.turn import Floor

from . import missives
from .database import Reader, Transaction
from .journal import Entry
from .snapshots import read_only

Rows = Sequence[dict[str, Any]]

# In this order, since dropping a dispatch strikes its placeholder, which fills the outbox.
_QUEUES = ("cues", "errands", "dispatches", "missives", "log_entries", "outbox")
_CALL = "at = :at AND server_id IS :server_id AND model = :model AND purpose = :purpose"


class Replaced:
    """The database that is being replaced. It may be missing, older or damaged, and gives what can still be read."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def rows(self, sql: str, *values: object) -> Rows:
        found = []
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError), read_only(self._path) as connection:
            connection.row_factory = sqlite3.Row
            for row in connection.execute(sql, values):
                found.append(dict(row))  # One by one, to keep those before a damaged page.
        return found

    def erasures(self) -> set[Entry]:
        found = set()
        for row in self.rows("SELECT server_id, account_id, at FROM erasures"):
            with suppress(ValueError):
                found.add(Entry(**row))
        return found

    def calls(self, since: float) -> Rows:
        return self.rows("SELECT * FROM ledger WHERE at >= ?", since)


async def erasures_known(db: Reader) -> set[Entry]:
    return {Entry(**row) for row in await db.rows("SELECT server_id, account_id, at FROM erasures")}


async def keep_spending(tx: Transaction, calls: Rows) -> None:
    """A call that both databases know counts once, as it was settled."""
    await tx.many(f"DELETE FROM ledger WHERE {_CALL}", calls)
    await tx.many(
        """INSERT OR IGNORE INTO ledger (server_id, salon_id, character_id, turn_id, run_id, purpose, model, at, tokens,
            usd, cached_tokens, completion_tokens, settled, unattended)
        VALUES (:server_id, (SELECT id FROM salons WHERE id = :salon_id AND server_id = :server_id),
            (SELECT id FROM characters WHERE id = :character_id AND server_id = :server_id),
            (SELECT id FROM turns WHERE id = :turn_id AND server_id = :server_id),
            (SELECT id FROM runs WHERE id = :run_id AND server_id = :server_id),
            :purpose, :model, :at, :tokens, :usd, :cached_tokens, :completion_tokens, :settled, :unattended)""",
        [{"run_id": None, "unattended": 0} | call for call in calls],
    )


async def keep_choices(tx: Transaction, replaced: Replaced, since: float) -> None:
    """Who asked not to be heard or written to, and how much of their daily quota each player has used."""
    for table in ("onlookers", "closed_doors"):
        rows = replaced.rows(f"SELECT server_id, account_id FROM {table}")
        await tx.many(f"INSERT OR IGNORE INTO {table} VALUES (:server_id, :account_id)", rows)
    await tx.many(
        "INSERT OR IGNORE INTO askers VALUES (:server_id, :account_id, :at, :turn_id, :share)",
        replaced.rows("SELECT * FROM askers WHERE at >= ?", since),
    )


async def keep_numbering(tx: Transaction, replaced: Replaced) -> None:
    """Buttons in Discord still bear the ids of rows that are now lost, and must not come to mean other rows."""
    counters = replaced.rows("SELECT name, seq FROM sqlite_sequence")
    await tx.many("UPDATE sqlite_sequence SET seq = max(seq, :seq) WHERE name = :name", counters)
    await tx.many(
        """INSERT INTO sqlite_sequence SELECT name, :seq FROM sqlite_schema
        WHERE name = :name AND name NOT IN (SELECT name FROM sqlite_sequence)""",
        counters,
    )


async def floors(db: Reader) -> dict[int, Floor]:
    """By Salon, each as if it had heard all that was said."""
    rows = await db.rows("SELECT id, floor, (SELECT coalesce(max(id), 0) FROM lines) FROM salons")
    return {salon_id: Floor.model_validate_json(floor).but(heard_through=last) for salon_id, floor, last in rows}


async def let_bygones_be(tx: Transaction, message_id: int) -> None:
    """What was waiting has been done since, and no message up to this one is still to be answered."""
    for queue in _QUEUES:
        await tx.run(f"DELETE FROM {queue}")
    # Not deleted, or a background would be noticed as missing and painted again.
    await tx.run(
        """UPDATE paintings SET progress = 'failed', subject = '', jpeg = NULL, retry_at = NULL
        WHERE progress IN ('wanted', 'painted')"""
    )
    await tx.run(
        "UPDATE salons SET skip_through = max(skip_through, :id), opened_after = max(opened_after, :id)",
        {"id": message_id},
    )
    # DMs are caught up from the last one on record.
    for number, (account_id, _, _) in enumerate(await missives.correspondents(tx, 0)):
        await missives.note_message(tx, message_id + number, 0, account_id, None, from_player=True)
