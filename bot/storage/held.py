"""Replies that wait for a GM, since they would give a secret away."""

from typing import NamedTuple

from bot.domain.confidence import Speech
from bot.domain.salon import Salon
from bot.domain.turn import TurnState

from .database import Reader, Transaction


class Held(NamedTuple):
    speech: Speech
    secret_id: int | None
    """None for a whisper of the same reply."""


async def add(tx: Transaction, salon: Salon, speech: Speech, secret_id: int | None) -> None:
    values = {"server_id": salon.server.id, "salon_id": salon.id, "secret_id": secret_id}
    await tx.insert("held_replies", turn_id=speech.turn_id, speech=speech.model_dump_json(), **values)
    await tx.update("turns", speech.turn_id, state=TurnState.HELD)


async def of_salon(db: Reader, salon_id: int) -> list[Held]:
    rows = await db.rows("SELECT speech, secret_id FROM held_replies WHERE salon_id = ? ORDER BY turn_id", (salon_id,))
    return [Held(Speech.model_validate_json(speech), secret_id) for speech, secret_id in rows]


async def take(tx: Transaction, salon_id: int, turn_id: int, state: TurnState) -> Held | None:
    sql = "DELETE FROM held_replies WHERE salon_id = ? AND turn_id = ? RETURNING speech, secret_id"
    for speech, secret_id in await tx.rows(sql, (salon_id, turn_id)):
        await tx.update("turns", turn_id, state=state)
        return Held(Speech.model_validate_json(speech), secret_id)
    return None


async def drop_resting_on(tx: Transaction, line_id: int) -> None:
    """A held reply may quote a line that it was shown, so it goes when that line changes."""
    await tx.run(
        """DELETE FROM held_replies WHERE secret_id = :line OR json_extract(speech, '$.replaces') = :line
            OR EXISTS (SELECT 1 FROM turns t, json_each(t.input_ids) WHERE t.id = turn_id AND value = :line)""",
        {"line": line_id},
    )
