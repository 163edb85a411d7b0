"""Turns that wait for a courier, and the packets that were fetched for them."""

from datetime import datetime
from typing import Any

from bot.domain.courier import Dispatch, Holding, Packet
from bot.domain.salon import Salon

from .database import Reader, Transaction

_DISPATCHES = """SELECT json_object(
    'id', d.id, 'salon_id', salon_id, 'asked_id', asked_id, 'cue', json(cue), 'may_pass', may_pass,
    'let_slip', let_slip, 'opened_at', opened_at,
    'character', json_object('id', c.id, 'server_id', c.server_id, 'name', name, 'folder', folder))
FROM dispatches d JOIN characters c ON c.id = character_id WHERE {} ORDER BY d.id"""


async def _where(db: Reader, condition: str, *values: int) -> list[Dispatch]:
    return [Dispatch.model_validate_json(row[0]) for row in await db.rows(_DISPATCHES.format(condition), values)]


async def get(db: Reader, server_id: int, dispatch_id: int) -> Dispatch | None:
    return next(iter(await _where(db, "d.id = ? AND d.server_id = ?", dispatch_id, server_id)), None)


async def of_salon(db: Reader, salon_id: int) -> list[Dispatch]:
    return await _where(db, "salon_id = ?", salon_id)


async def of_server(db: Reader, server_id: int) -> list[Dispatch]:
    return await _where(db, "d.server_id = ?", server_id)


async def add(tx: Transaction, salon: Salon, character_id: int, now: datetime, **details: Any) -> int:
    place = {"server_id": salon.server.id, "salon_id": salon.id, "character_id": character_id}
    return await tx.insert("dispatches", opened_at=now.timestamp(), **place, **details)


async def change(tx: Transaction, dispatch_id: int, **details: Any) -> None:
    await tx.update("dispatches", dispatch_id, **details)


async def move_on_to(tx: Transaction, character_id: int, line_id: int) -> bool:
    """Have a later whisper answered together with the one before, unless its packet has already gone out."""
    return bool(
        await tx.rows(
            """UPDATE dispatches SET asked_id = :line WHERE character_id = :character
                AND NOT EXISTS (SELECT 1 FROM packets WHERE dispatch_id = dispatches.id) AND EXISTS (
                SELECT 1 FROM lines l JOIN lines last USING (audience_id, way) WHERE l.id = asked_id AND last.id = :line
            ) RETURNING 1""",
            {"line": line_id, "character": character_id},
        )
    )


async def remove(tx: Transaction, dispatch_id: int) -> None:
    """Its placeholder and unanswered packets go with it."""
    await tx.run("DELETE FROM dispatches WHERE id = ?", (dispatch_id,))


async def remove_public(tx: Transaction, salon_id: int) -> None:
    await tx.run("DELETE FROM dispatches WHERE salon_id = ? AND asked_id IS NULL", (salon_id,))


async def note_fetched(tx: Transaction, dispatch: Dispatch, packet: Packet) -> None:
    await tx.run("DELETE FROM packets WHERE dispatch_id = ? AND account_id = ?", (dispatch.id, packet.account_id))
    await tx.insert(
        "packets",
        server_id=dispatch.character.server_id,
        salon_id=dispatch.salon_id,
        character_id=dispatch.character.id,
        dispatch_id=dispatch.id,
        **packet.model_dump() | {"holding": packet.holding.model_dump_json()},
    )


async def _packet(db: Reader, rest: str, *values: int) -> Packet | None:
    rows = await db.rows(f"SELECT * FROM packets WHERE {rest} LIMIT 1", values)
    return next((Packet(**dict(row) | {"holding": Holding.model_validate_json(row["holding"])}) for row in rows), None)


async def fetched(db: Reader, dispatch_id: int, account_id: int) -> Packet | None:
    """Their own; else the last that anyone fetched, since it may have been passed on."""
    return await _packet(db, "dispatch_id = ? ORDER BY account_id = ? DESC, turn_id DESC", dispatch_id, account_id)


_ANSWERED = "dispatch_id IS NULL AND salon_id = ? AND character_id = ? AND account_id = ?"


async def last_answered(db: Reader, dispatch: Dispatch, account_id: int) -> Packet | None:
    return await _packet(db, _ANSWERED, dispatch.salon_id, dispatch.character.id, account_id)


async def note_answered(tx: Transaction, dispatch: Dispatch, packet: Packet, *, outdated: bool) -> None:
    await tx.run(
        f"DELETE FROM packets WHERE {_ANSWERED}", (dispatch.salon_id, dispatch.character.id, packet.account_id)
    )
    await tx.run(
        "UPDATE packets SET dispatch_id = NULL, outdated = outdated OR ? WHERE turn_id = ?", (outdated, packet.turn_id)
    )
