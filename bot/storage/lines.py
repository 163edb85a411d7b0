"""Writing and changing lines. They are read through `views`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from bot.domain.line import GAME_MASTER, Audience, Kind, Offer
from bot.domain.salon import Salon

from . import audiences, confidences, documents, flags, held, rolls, state, turns
from .database import Transaction


async def add(
    tx: Transaction, salon_id: int, kind: Kind, speaker: str, text: str, said_at: datetime, **details: Any
) -> int | None:
    """Say something in public, to those present at this moment. A message that is already a line gives None."""
    values = {"kind": kind, "speaker": speaker, "text": text, "said_at": said_at.timestamp(), **details}
    rows = await tx.rows(
        f"""INSERT INTO lines (server_id, salon_id, audience_id, {", ".join(values)})
        SELECT server_id, id, audience_id, {", ".join("?" * len(values))} FROM salons WHERE id = ?
        ON CONFLICT DO NOTHING RETURNING id""",
        (*values.values(), salon_id),
    )
    return int(rows[0][0]) if rows else None


async def add_for(
    tx: Transaction,
    salon: Salon,
    audience: Audience,
    kind: Kind,
    speaker: str,
    text: str,
    said_at: datetime,
    **details: Any,
) -> int:
    """Say something to an audience of its own."""
    return await tx.insert(
        "lines",
        server_id=salon.server.id,
        salon_id=salon.id,
        audience_id=await audiences.intern(tx, salon.server.id, salon.id, audience),
        private=not audience.public,
        kind=kind,
        speaker=speaker,
        text=text,
        said_at=said_at.timestamp(),
        **details,
    )


async def attach(tx: Transaction, line_id: int, pictures: Sequence[bytes]) -> None:
    await tx.many(
        "INSERT INTO pictures (server_id, salon_id, line_id, jpeg) "
        "SELECT server_id, salon_id, id, ? FROM lines WHERE id = ?",
        [(picture, line_id) for picture in pictures],
    )


async def revise(tx: Transaction, line_id: int, text: str, turn_id: int | None) -> None:
    """Give a character's line another wording, and keep the old one to go back to."""
    keep = """INSERT INTO versions (server_id, line_id, text, turn_id) SELECT server_id, id, text, turn_id FROM lines l
        WHERE id = ? AND NOT EXISTS (SELECT 1 FROM versions WHERE line_id = l.id AND text = l.text)"""
    await tx.run(keep, (line_id,))
    await documents.excuse_typo(tx, line_id, text)
    await tx.update("lines", line_id, text=text, turn_id=turn_id)
    await tx.run(keep, (line_id,))


async def overwrite(tx: Transaction, line_id: int, text: str, **details: Any) -> None:
    """Change a line so that nothing keeps what it said before."""
    if await tx.rows("SELECT 1 FROM lines WHERE id = ? AND text NOT IN ('', ?) AND kind != 'notice'", (line_id, text)):
        await documents.excuse_typo(tx, line_id, text)
        await held.drop_resting_on(tx, line_id)
        await turns.forget_prompts_since(tx, line_id)
    await tx.update("lines", line_id, text=text, **{"pictures": 0} | details)
    await tx.run("DELETE FROM versions WHERE line_id = ?", (line_id,))
    await tx.run("DELETE FROM pictures WHERE line_id = ?", (line_id,))
    await flags.drop_withheld(tx, line_id)


async def take_offer(tx: Transaction, salon_id: int, line_id: int) -> Offer | None:
    """Its notice is struck, so that it is taken up only once."""
    sql = "SELECT offer FROM lines WHERE id = ? AND salon_id = ? AND offer IS NOT NULL AND NOT struck"
    for [offer] in await tx.rows(sql, (line_id, salon_id)):
        await strike(tx, line_id)
        return Offer.model_validate_json(offer)
    return None


async def strike(tx: Transaction, line_id: int) -> None:
    """Take a line out of the story for good. Its row stays, so that catching up does not bring it back."""
    for roll in await rolls.behind(tx, GAME_MASTER, line_id):
        await strike(tx, roll.id)
    await state.take_back(tx, line_id)
    await overwrite(tx, line_id, "", struck=True)
    for copy_id in await confidences.copies_of(tx, line_id):
        await overwrite(tx, copy_id, "", struck=True)
    await turns.drop_cues_for(tx, line_id)
