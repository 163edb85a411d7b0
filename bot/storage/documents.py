"""Characters' documents. They are read only as one character's in one campaign."""

import json
from collections.abc import Collection
from datetime import datetime

from bot.domain import typos
from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.document import Documents, Entry
from bot.domain.salon import Salon

from .database import Reader, Transaction

DELETIONS_KEPT = 20
"""How many of a character's a rewind can undo."""

_THEIRS = "campaign_id = :campaign AND character_id = :character"


async def of_character(db: Reader, campaign_id: int, character_id: int, *, withheld_too: bool = False) -> Documents:
    rows = await db.rows(
        f"""SELECT id, path, text, written_at, account_id, doubts > 0 AS withheld,
            (SELECT json_group_array(line_id) FROM document_sources WHERE entry_id = e.id) AS source_ids
        FROM document_entries e WHERE {_THEIRS} AND text != '' AND deleted_by IS NULL AND (:all OR NOT doubts)
        ORDER BY id""",
        {"campaign": campaign_id, "character": character_id, "all": withheld_too},
    )
    documents = Documents()
    for row in rows:
        documents.add(Entry(**dict(row) | {"source_ids": json.loads(row["source_ids"])}))
    return documents


async def writers(db: Reader, campaign_id: int) -> list[Character]:
    rows = await db.rows(
        """SELECT * FROM characters WHERE id IN (SELECT character_id FROM document_entries
            WHERE campaign_id = ? AND text != '' AND deleted_by IS NULL) ORDER BY name_key""",
        (campaign_id,),
    )
    return [Character(**row) for row in rows]


async def add(tx: Transaction, salon: Salon, character_id: int, entry: Entry, line_id: int | None) -> None:
    """Nothing is kept if a source has been taken out of the story since the writer read it."""
    source_ids = json.dumps(sorted(entry.source_ids))
    if await tx.rows("SELECT 1 FROM lines WHERE id IN (SELECT value FROM json_each(?)) AND text = ''", (source_ids,)):
        return
    entry_id = await _insert(tx, salon, character_id, entry, line_id)
    await tx.run(
        "INSERT INTO document_sources SELECT ?, value, ? FROM json_each(?)", (entry_id, salon.server.id, source_ids)
    )


async def set_aside(tx: Transaction, salon: Salon, character_id: int, path: str, line_id: int, now: datetime) -> None:
    """Deleted for as long as that line stands."""
    deletion_id = await _insert(tx, salon, character_id, Entry(path="", text="", written_at=now), line_id)
    too_old = f"""SELECT id FROM document_entries WHERE {_THEIRS} AND path_key = ''
        ORDER BY id DESC LIMIT -1 OFFSET {DELETIONS_KEPT}"""
    values = {"campaign": salon.campaign.id, "character": character_id, "key": name_key(path), "id": deletion_id}
    for statement in (
        f"UPDATE document_entries SET deleted_by = :id WHERE {_THEIRS} AND path_key = :key AND deleted_by IS NULL",
        f"DELETE FROM document_entries WHERE deleted_by IN ({too_old})",
        f"DELETE FROM document_entries WHERE id IN ({too_old})",
    ):
        await tx.run(statement, values)


async def destroy(tx: Transaction, campaign_id: int, character_id: int, path: str) -> None:
    """For good, with whatever was set aside under that path."""
    await tx.run(
        f"DELETE FROM document_entries WHERE {_THEIRS} AND path_key = :key",
        {"campaign": campaign_id, "character": character_id, "key": name_key(path)},
    )


async def excuse_typo(tx: Transaction, line_id: int, text: str) -> None:
    """Just before a line is given this text. An entry that took up the old spelling is not excused."""
    sql = """SELECT e.id, e.text, l.text FROM document_sources s JOIN document_entries e ON e.id = s.entry_id
        JOIN lines l ON l.id = s.line_id WHERE s.line_id = ? AND l.text != ? AND l.kind != 'notice'"""
    resting = await tx.rows(sql, (line_id, text)) if text else []
    if resting and (words := typos.misspelt(resting[0][2], text)) is not None:
        excused = [(entry_id,) for entry_id, written, _ in resting if words.isdisjoint(typos.pieces(written))]
        await tx.many("UPDATE document_entries SET doubts = doubts - 1 WHERE id = ?", excused)


async def newly_withheld(tx: Transaction, now: float) -> list[tuple[int, str]]:
    """Each Salon and writer's name, once."""
    untold = "doubts AND told_at IS NULL"
    rows = await tx.rows(
        f"""SELECT DISTINCT doubted_in, (SELECT name FROM characters WHERE id = character_id)
        FROM document_entries WHERE {untold} AND deleted_by IS NULL"""
    )
    await tx.run(f"UPDATE document_entries SET told_at = ? WHERE {untold}", (now,))
    return [(salon_id, name) for salon_id, name in rows]


async def drop_withheld(tx: Transaction, told_before: float) -> None:
    await tx.run("DELETE FROM document_entries WHERE doubts AND told_at < ?", (told_before,))


async def restore(tx: Transaction, entry_ids: Collection[int]) -> None:
    """They rest no longer on lines that are gone, or nothing could be written after reading them."""
    for statement in (
        "UPDATE document_entries SET doubts = 0, told_at = NULL WHERE id = ?",
        "DELETE FROM document_sources WHERE entry_id = ? AND (SELECT text FROM lines WHERE id = line_id) = ''",
    ):
        await tx.many(statement, [(entry_id,) for entry_id in entry_ids])


async def _insert(tx: Transaction, salon: Salon, character_id: int, entry: Entry, line_id: int | None) -> int:
    return await tx.insert(
        "document_entries",
        server_id=salon.server.id,
        campaign_id=salon.campaign.id,
        character_id=character_id,
        path=entry.path,
        path_key=name_key(entry.path),
        text=entry.text,
        written_at=entry.written_at.timestamp(),
        account_id=entry.account_id,
        line_id=line_id,
    )
