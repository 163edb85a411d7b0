"""Imports: rows that are written hidden, a batch at a time, and then published or discarded."""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from bot.domain.base import name_key
from bot.domain.enclave import Terms
from bot.domain.line import Audience
from bot.domain.lore import Scope

from . import audiences
from .database import Database, Reader, Transaction
from .erasures import BATCH

Row = Mapping[str, Any]
NOWHERE = 0
"""The server of a hidden campaign, and the channel of a scene that has yet to be loaded."""
AT_ONCE = 2000

_SALONS = "SELECT id FROM salons WHERE campaign_id = :campaign"
_BY_BLOCK = {
    "memories": {"borrowings": "memory_id", "memory_vectors": "memory_id", "memories": "id"},
    "chapters": {"chapters": "id"},
    "readings": {"readings": "id"},
    "document_entries": {"document_sources": "entry_id", "document_entries": "id"},
    "informs": {"informs": "id"},
    "lines": {"lines_to_index": "line_id", "versions": "line_id", "lines": "id"},
}
_SPARED_A_SEARCH = ("lines", "memories", "ledger", "turns")
"""Large tables that hold nothing of an import's by then."""


class Import(NamedTuple):
    id: int
    server_id: int
    campaign_id: int
    workshop: str
    blocks: dict[str, list[int]]
    moves: dict[str, str] | None

    def hiding(self, scope: Scope) -> str:
        return f"{self.workshop} {scope}"


class Shelved(NamedTuple):
    salon_id: int
    campaign_id: int
    title: str
    terms: Terms | None
    """If it is an Enclave."""


async def begin(tx: Transaction, server_id: int, workshop: str, counts: Mapping[str, int]) -> Import:
    """Ids are set aside, so that rows can refer to those that are yet to be written while live Salons go on."""
    blocks = {}
    for table, count in counts.items():
        unused = "INSERT INTO sqlite_sequence SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)"
        await tx.run(unused, (table,))
        [(last,)] = await tx.rows(
            "UPDATE sqlite_sequence SET seq = seq + ? WHERE name = ? RETURNING seq", (count, table)
        )
        blocks[table] = [last - count + 1, last]
    campaign_id = await tx.insert("campaigns", server_id=NOWHERE, name="", name_key=workshop, age_restricted=False)
    import_id = await tx.insert(
        "imports", server_id=server_id, campaign_id=campaign_id, workshop=workshop, blocks=json.dumps(blocks)
    )
    return Import(import_id, server_id, campaign_id, workshop, blocks, None)


async def unsettled(db: Reader) -> list[Import]:
    rows = await db.rows("SELECT id, server_id, campaign_id, workshop, blocks, coalesce(moves, 'null') FROM imports")
    return [Import(row[0], row[1], row[2], row[3], json.loads(row[4]), json.loads(row[5])) for row in rows]


async def add_character(tx: Transaction, into: Import, name: str) -> int:
    return await tx.insert(
        "characters", server_id=into.server_id, name=name, name_key=name_key(name), folder=into.workshop, deleted=True
    )


async def add_salon(tx: Transaction, into: Import, title: str, terms: Terms | None, **settings: Any) -> int:
    salon_id = await tx.insert(
        "salons",
        server_id=into.server_id,
        campaign_id=into.campaign_id,
        channel_id=NOWHERE,
        state="closed",
        private_thread=False,
        opened_after=0,
        skip_through=0,
        **settings,
    )
    kept = terms and terms.model_dump_json()
    await tx.add("imported_scenes", salon_id=salon_id, server_id=into.server_id, title=title, terms=kept)
    return salon_id


async def add_audience(
    tx: Transaction, into: Import, salon_id: int, audience: Audience, parties: Collection[int], chaptered_through: int
) -> int:
    """The parties do not become its members, but keep it apart from one of the same characters alone."""
    if parties:
        audience_id = await audiences.create(tx, into.server_id, salon_id, audience, "")
        await tx.update("audiences", audience_id, members=f"imported {audience_id}")
    else:
        audience_id = await audiences.intern(tx, into.server_id, salon_id, audience)
    await tx.update("audiences", audience_id, after_line=0, chaptered_through=chaptered_through)
    rows = [{"audience_id": audience_id, "account_id": each, "salon_id": salon_id} for each in parties]
    await add_rows(tx, into, "imported_parties", rows)
    return audience_id


async def add_rows(tx: Transaction, into: Import, table: str, rows: Sequence[Row]) -> None:
    """The table and the column names come from code. Of two rows that a table cannot both hold, the first stays."""
    if rows:
        columns = [*rows[0], "server_id"]
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        await tx.many(f"{sql} ON CONFLICT DO NOTHING", [(*row.values(), into.server_id) for row in rows])
    if table == "lines":
        # History is neither posted nor reviewed, so what the triggers have queued is taken back.
        for queue in ("outbox", "missives", "lines_to_review"):
            await tx.many(f"DELETE FROM {queue} WHERE salon_id = ?", {(row["salon_id"],) for row in rows})


async def erased(db: Reader, server_id: int) -> dict[int, float]:
    """When each account last had its words erased."""
    rows = await db.rows("SELECT account_id, max(at) FROM erasures WHERE server_id = ? GROUP BY 1", (server_id,))
    return {row[0]: row[1] for row in rows}


async def lines_by(db: Reader, into: Import, account_id: int, before: float) -> list[int]:
    """The next few."""
    rows = await db.rows(
        f"""SELECT id FROM lines INDEXED BY lines_by_account
        WHERE account_id = :account AND salon_id IN ({_SALONS}) AND said_at <= :before LIMIT {BATCH}""",
        {"account": account_id, "campaign": into.campaign_id, "before": before},
    )
    return [row[0] for row in rows]


async def drop_entries_after(tx: Transaction, into: Import, line_ids: Collection[int]) -> None:
    """Whatever a character wrote once it had heard these lines may tell of them."""
    await tx.run(
        """DELETE FROM document_entries AS e WHERE campaign_id = ? AND account_id IS NULL AND EXISTS (
            SELECT 1 FROM json_each(?) j JOIN lines l ON l.id = j.value JOIN audience_members m USING (audience_id)
            WHERE m.character_id = e.character_id AND l.said_at <= e.written_at)""",
        (into.campaign_id, json.dumps(list(line_ids))),
    )


async def hold_staff_work(tx: Transaction, into: Import) -> None:
    """Until a GM has seen its price."""
    for desk in ("chapters", "readings"):
        sql = f"UPDATE {desk} SET due_at = NULL WHERE NOT done AND due_at IS NOT NULL AND salon_id IN ({_SALONS})"
        await tx.run(sql, {"campaign": into.campaign_id})


async def following_texts(db: Reader, character_id: int) -> set[str]:
    sql = "SELECT text FROM memories WHERE character_id = ? AND campaign_id IS NULL AND behind IS NULL"
    return {row[0] for row in await db.rows(sql, (character_id,))}


async def publish(
    tx: Transaction, into: Import, moves: Mapping[str, str], following_ids: Collection[int], campaign_id: int | None
) -> None:
    """Into the hidden campaign itself, into another, or into none if there are no scenes. `finish` must follow."""
    values = {"campaign": into.campaign_id, "target": campaign_id, "ids": json.dumps(list(following_ids))}
    await tx.run("UPDATE memories SET campaign_id = NULL WHERE id IN (SELECT value FROM json_each(:ids))", values)
    await tx.many(
        "UPDATE OR REPLACE lore SET scope = ? WHERE scope = ?", [(scope, into.hiding(scope)) for scope in Scope]
    )
    await tx.run("UPDATE characters SET folder = '' WHERE folder = ?", (into.workshop,))
    if campaign_id == into.campaign_id:
        await tx.update("campaigns", campaign_id, server_id=into.server_id)
    else:
        for table in ("salons", "letters", "state_changes", "document_entries"):
            sql = f"UPDATE {table} SET campaign_id = :target WHERE server_id = :server AND campaign_id = :campaign"
            await tx.run(sql, values | {"server": into.server_id})
        await tx.run(
            """UPDATE campaigns SET has_whispers = 1
            WHERE id = :target AND (SELECT has_whispers FROM campaigns WHERE id = :campaign)""",
            values,
        )
    await tx.update("imports", into.id, moves=json.dumps(moves), target_id=campaign_id)


async def finish(db: Database, into: Import) -> None:
    """What grows with the story joins its campaign in short steps, any of which may be taken twice."""
    values = {"import": into.id, "campaign": into.campaign_id}
    if await db.rows("SELECT 1 FROM imports WHERE id = :import AND target_id IS NOT campaign_id", values):
        for block, table, key in (("memories", "memories", "id"), ("lines", "lines_to_index", "line_id")):
            sql = f"""UPDATE {table} SET campaign_id = (SELECT target_id FROM imports WHERE id = :import)
                WHERE {key} BETWEEN :a AND :z AND +campaign_id = :campaign"""
            for span in _spans(into, block):
                await db.maintain(partial(_unchecked, [sql], values | span))
    last = ["DELETE FROM campaigns WHERE id = :campaign AND NOT server_id", "DELETE FROM imports WHERE id = :import"]
    await db.maintain(partial(_unchecked, last, values))


def _spans(into: Import, block: str) -> list[dict[str, int]]:
    first, last = into.blocks[block]
    return [{"a": start, "z": min(start + AT_ONCE - 1, last)} for start in range(first, last + 1, AT_ONCE)]


async def discard(db: Database, into: Import) -> None:
    """In short steps, any of which may be taken twice."""
    for block in into.blocks:
        statements = [f"DELETE FROM {table} WHERE {key} BETWEEN :a AND :z" for table, key in _BY_BLOCK[block].items()]
        for span in _spans(into, block):
            await db.maintain(partial(_unchecked, statements, span))
    owned = await db.rows(
        """SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name IN ('salon_id', 'campaign_id') ORDER BY c.name DESC, t.name = 'salons'"""
    )
    conditions = {"salon_id": f"salon_id IN ({_SALONS})", "campaign_id": "campaign_id = :campaign"}
    statements = [
        f"DELETE FROM audience_members WHERE audience_id IN (SELECT id FROM audiences WHERE salon_id IN ({_SALONS}))",
        *(f"DELETE FROM {table} WHERE {conditions[key]}" for table, key in owned if table not in _SPARED_A_SEARCH),
        "DELETE FROM lore WHERE scope GLOB :workshop || ' *'",
        "DELETE FROM characters WHERE folder = :workshop",
        "DELETE FROM campaigns WHERE id = :campaign",
    ]
    await db.maintain(partial(_unchecked, statements, {"campaign": into.campaign_id, "workshop": into.workshop}))


def _unchecked(statements: Sequence[str], values: Row, connection: sqlite3.Connection) -> None:
    # Nothing else refers to hidden rows, and to make sure of it SQLite would read whole tables for each.
    connection.execute("PRAGMA foreign_keys = OFF")
    try:
        with connection:
            for statement in statements:
                connection.execute(statement, values)
    finally:
        connection.execute("PRAGMA foreign_keys = ON")


async def shelved(db: Reader, server_id: int) -> list[Shelved]:
    """The scenes that wait for a channel, latest first."""
    rows = await db.rows(
        f"""SELECT s.id, s.campaign_id, i.title, i.terms FROM imported_scenes i JOIN salons s ON s.id = i.salon_id
        JOIN campaigns c ON c.id = s.campaign_id AND c.server_id = i.server_id
        WHERE i.server_id = ? AND s.channel_id = {NOWHERE} ORDER BY s.id DESC""",
        (server_id,),
    )
    return [Shelved(row[0], row[1], row[2], row[3] and Terms.model_validate_json(row[3])) for row in rows]


async def was_played(db: Reader, campaign_id: int) -> bool:
    return bool(await db.rows("SELECT 1 FROM salons WHERE campaign_id = ? AND channel_id LIMIT 1", (campaign_id,)))
