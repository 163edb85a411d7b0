"""The pictures that are wanted, made or posted."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from bot.domain.painting import Genre, Painting, Progress
from bot.domain.salon import Salon

from .database import Reader, Transaction

_DUE = "(withdrawn OR progress IN ('wanted', 'painted'))"
_UNBEGUN = "(account_id IS NULL AND progress = 'wanted' AND NOT begun)"
ARE_DUE = f"EXISTS (SELECT 1 FROM paintings INDEXED BY paintings_due WHERE salon_id = s.id AND {_DUE})"
"""Whether the Lantern has work in a Salon `s`."""


async def _where(db: Reader, condition: str, *values: Any) -> list[Painting]:
    sql = f"SELECT {', '.join(Painting.model_fields)} FROM paintings WHERE {condition}"
    return [Painting(**row) for row in await db.rows(sql, values)]


async def add(
    tx: Transaction,
    salon: Salon,
    genre: Genre,
    subject: str,
    now: datetime,
    drawn_from: Collection[int] = (),
    **details: Any,
) -> None:
    [(newest,)] = await tx.rows("SELECT coalesce(max(id), 0) FROM lines")
    known = {"server_id": salon.server.id, "salon_id": salon.id, "asked_at": now.timestamp(), "after_line": newest}
    await tx.add("paintings", genre=genre, subject=subject, drawn_from=json.dumps(list(drawn_from)), **known, **details)


async def draw_on(tx: Transaction, painting_id: int, account_ids: Collection[int], cast_ids: Collection[int]) -> None:
    """Note more people whose words go into it. A player's own character is their words too."""
    await tx.run(
        """UPDATE paintings SET drawn_from = (SELECT json_group_array(value) FROM (
            SELECT value FROM json_each(drawn_from) UNION SELECT value FROM json_each(?)
            UNION SELECT owner_id FROM characters WHERE owner_id AND id IN (SELECT value FROM json_each(?))))
        WHERE id = ? AND NOT withdrawn""",
        (json.dumps(list(account_ids)), json.dumps(list(cast_ids)), painting_id),
    )


async def line_of(db: Reader, salon_id: int, turn_id: int) -> int | None:
    """What a turn has just said aloud."""
    sql = """SELECT id, turn_id FROM lines WHERE salon_id = ? AND text != '' AND kind != 'notice' AND NOT private
        ORDER BY id DESC LIMIT 1"""
    return next((line_id for line_id, said_in in await db.rows(sql, (salon_id,)) if said_in == turn_id), None)


async def due(db: Reader, salon_id: int) -> list[Painting]:
    return await _where(db, f"salon_id = ? AND {_DUE} ORDER BY id", salon_id)


async def salons_with_work(db: Reader) -> list[int]:
    return [row[0] for row in await db.rows(f"SELECT DISTINCT salon_id FROM paintings WHERE {_DUE}")]


async def of_motif(db: Reader, salon_id: int, motif: str, now: datetime) -> Painting | None:
    """The latest. A failure does not count if it may be tried again, or was only to replace another."""
    condition = """motif = ? AND salon_id = ? AND (retry_at IS NULL OR retry_at > ?)
        AND (progress != 'failed' OR account_id IS NULL) ORDER BY id DESC LIMIT 1"""
    return next(iter(await _where(db, condition, motif, salon_id, now.timestamp())), None)


async def last_by_cast(db: Reader, salon_id: int) -> Painting | None:
    condition = "salon_id = ? AND genre = 'picture' AND character_id IS NOT NULL ORDER BY id DESC LIMIT 1"
    return next(iter(await _where(db, condition, salon_id)), None)


async def stands(db: Reader, painting_id: int) -> bool:
    return bool(await _where(db, "id = ? AND NOT withdrawn", painting_id))


async def image(db: Reader, painting_id: int) -> bytes | None:
    return next((row[0] for row in await db.rows("SELECT jpeg FROM paintings WHERE id = ?", (painting_id,))), None)


async def image_like(db: Reader, portrait: Painting) -> bytes | None:
    """The same character with the same look, from any Salon."""
    sql = (
        "SELECT jpeg FROM paintings WHERE motif = ? AND character_id = ? AND jpeg IS NOT NULL ORDER BY id DESC LIMIT 1"
    )
    return next((row[0] for row in await db.rows(sql, (portrait.motif, portrait.character_id))), None)


async def change(tx: Transaction, painting_id: int, **values: Any) -> None:
    await tx.update("paintings", painting_id, **values)


async def keep(tx: Transaction, painting_id: int, jpeg: bytes) -> None:
    sql = "UPDATE paintings SET progress = ?, jpeg = ? WHERE id = ? AND NOT withdrawn"
    await tx.run(sql, (Progress.PAINTED, jpeg, painting_id))


async def finish(tx: Transaction, painting: Painting, progress: Progress, **values: Any) -> None:
    spent = {} if painting.genre == Genre.PORTRAIT else {"jpeg": None}
    await change(tx, painting.id, progress=progress, subject="", **spent, **values)


async def remove(tx: Transaction, painting_id: int) -> None:
    await tx.run("DELETE FROM paintings WHERE id = ?", (painting_id,))


async def start_afresh(tx: Transaction, salon_id: int) -> None:
    """Forget the backgrounds and portraits that failed or wait. Those that are still wanted are noticed again."""
    sql = f"DELETE FROM paintings WHERE salon_id = ? AND motif IS NOT NULL AND (progress = 'failed' OR {_UNBEGUN})"
    await tx.run(sql, (salon_id,))


async def withdraw_since(tx: Transaction, salon_id: int, line_id: int) -> None:
    """For a rewind. A portrait stays, since the outfit may come back."""
    sql = "UPDATE paintings SET withdrawn = 1 WHERE salon_id = ? AND genre != 'portrait' AND after_line >= ?"
    await tx.run(sql, (salon_id, line_id))


async def begin(tx: Transaction, painting_id: int) -> bool:
    """False if it is no longer wanted."""
    sql = "UPDATE paintings SET begun = 1 WHERE id = ? AND NOT withdrawn RETURNING 1"
    return bool(await tx.rows(sql, (painting_id,)))


async def drop_unasked(tx: Transaction, salon_id: int, genre: Genre, character_id: int | None) -> None:
    sql = f"DELETE FROM paintings WHERE salon_id = ? AND genre = ? AND character_id IS ? AND {_UNBEGUN}"
    await tx.run(sql, (salon_id, genre, character_id))
