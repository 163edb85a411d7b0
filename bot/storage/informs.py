"""Informs: what a GM has a character know from outside the story."""

import json
from collections.abc import Collection
from datetime import datetime

from bot.domain.confidence import Inform
from bot.domain.salon import Salon

from .database import Reader, Transaction

_INFORMS = """SELECT json_object(
    'id', i.id, 'account_id', i.account_id, 'addressee', i.addressee, 'text', i.text, 'standing', i.standing,
    'given_at', i.given_at, 'withdrawn', i.withdrawn, 'owed_to', json((SELECT json_group_array(c.name)
        FROM informs_owed o JOIN characters c ON c.id = o.character_id
        WHERE o.salon_id = i.salon_id AND o.inform_id = i.id)))
FROM informs i WHERE {} ORDER BY i.id"""


async def _where(db: Reader, condition: str, *values: int) -> list[Inform]:
    return [Inform.model_validate_json(row[0]) for row in await db.rows(_INFORMS.format(condition), values)]


async def of_salon(db: Reader, salon_id: int) -> list[Inform]:
    return await _where(db, "i.salon_id = ?", salon_id)


async def pending(db: Reader, salon_id: int) -> list[Inform]:
    return await _where(db, "i.id IN (SELECT inform_id FROM informs_owed WHERE salon_id = ?)", salon_id)


async def owed(db: Reader, salon_id: int, character_id: int) -> list[Inform]:
    condition = "i.id IN (SELECT inform_id FROM informs_owed WHERE salon_id = ? AND character_id = ?)"
    return await _where(db, condition, salon_id, character_id)


async def given(db: Reader, turn_id: int) -> list[Inform]:
    """What a turn was told, whether or not it has been spent or withdrawn since."""
    return await _where(db, "i.id IN (SELECT value FROM turns t, json_each(t.inform_ids) WHERE t.id = ?)", turn_id)


async def add(
    tx: Transaction,
    salon: Salon,
    account_id: int,
    addressee: str,
    character_ids: Collection[int],
    text: str,
    now: datetime,
    *,
    standing: bool,
) -> int:
    place = {"server_id": salon.server.id, "salon_id": salon.id, "given_at": now.timestamp()}
    inform_id = await tx.insert(
        "informs", account_id=account_id, addressee=addressee, text=text, standing=standing, **place
    )
    await tx.many(
        "INSERT INTO informs_owed VALUES (?, ?, ?, ?)",
        [(salon.id, character_id, inform_id, salon.server.id) for character_id in character_ids],
    )
    return inform_id


async def note_given(tx: Transaction, turn_id: int, informs: Collection[Inform]) -> None:
    await tx.update("turns", turn_id, inform_ids=json.dumps([inform.id for inform in informs]))


async def spend(tx: Transaction, turn_id: int) -> None:
    """Only what that turn was told: one that came while it was thinking is still owed."""
    await tx.run(
        """DELETE FROM informs_owed WHERE (salon_id, character_id, inform_id) IN (
            SELECT t.salon_id, t.character_id, i.id FROM turns t, json_each(t.inform_ids) told
            JOIN informs i ON i.id = told.value WHERE t.id = ? AND NOT i.standing)""",
        (turn_id,),
    )


async def owe_again(tx: Transaction, turn_id: int) -> None:
    """What a turn spent, when its line is taken back."""
    await tx.run(
        """INSERT OR IGNORE INTO informs_owed SELECT t.salon_id, t.character_id, i.id, i.server_id
        FROM turns t, json_each(t.inform_ids) told JOIN informs i ON i.id = told.value
        WHERE t.id = ? AND NOT i.withdrawn""",
        (turn_id,),
    )


async def withdraw(tx: Transaction, salon_id: int, inform_id: int) -> bool:
    sql = "DELETE FROM informs_owed WHERE salon_id = ? AND inform_id = ? RETURNING 1"
    if was_owed := bool(await tx.rows(sql, (salon_id, inform_id))):
        await tx.update("informs", inform_id, withdrawn=True)
    return was_owed


async def take_to_post(tx: Transaction, salon_id: int, inform_id: int) -> tuple[str, int] | None:
    """Its text and its author's account, the first time only."""
    sql = """UPDATE informs SET posted = 1 WHERE id = ? AND salon_id = ? AND NOT posted AND NOT withdrawn
        RETURNING text, account_id"""
    return next(((str(row[0]), int(row[1])) for row in await tx.rows(sql, (inform_id, salon_id))), None)
