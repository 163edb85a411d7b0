"""Characters' documents. They are read only as one character's in one campaign."""

import json
from datetime import datetime

from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.document import Documents, Entry
from bot.domain.salon import Salon

from .database import Reader, Transaction

DELETIONS_KEPT = 20
"""How many of a character's a rewind can undo."""

_THEIRS = "campaign_id = :campaign AND character_id = :character"


async def of_character(db: Reader, campaign_id: int, character_id: int) -> Documents:
    rows = await db.rows(
        f"""SELECT path, text, written_at, account_id,
            (SELECT json_group_array(line_id) FROM document_sources WHERE entry_id = e.id) AS source_ids
        FROM document_entries e WHERE {_THEIRS} AND text != '' AND deleted_by IS NULL ORDER BY id""",
        {"campaign": campaign_id, "character": character_id},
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
