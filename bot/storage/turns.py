"""Turns, and the cues that ask for them."""

import json
from collections.abc import Sequence
from datetime import datetime

from bot.domain.request import Usage
from bot.domain.salon import Salon
from bot.domain.turn import CueKind, Turn, TurnState

from .database import Reader, Transaction


async def begin(
    tx: Transaction,
    salon: Salon,
    character_id: int,
    input_ids: Sequence[int],
    asker_ids: Sequence[int],
    now: datetime,
    state: TurnState = TurnState.ASKING,
) -> int:
    return await tx.insert(
        "turns",
        server_id=salon.server.id,
        salon_id=salon.id,
        character_id=character_id,
        state=state,
        input_ids=json.dumps(input_ids),
        asker_ids=json.dumps(asker_ids),
        began_at=now.timestamp(),
    )


async def save(tx: Transaction, turn_id: int, profile: str) -> None:
    await tx.update("turns", turn_id, state=TurnState.SAVED, profile=profile)


async def keep_prompt(tx: Transaction, salon: Salon, turn_id: int, prompt: str) -> None:
    await tx.add("prompts", turn_id=turn_id, server_id=salon.server.id, salon_id=salon.id, text=prompt)


async def forget_prompts_since(tx: Transaction, line_id: int) -> None:
    """Any later prompt of the campaign may hold a line's words, by way of recall or a summary."""
    await tx.run(
        """DELETE FROM prompts WHERE salon_id IN (
            SELECT kin.id FROM lines l JOIN salons s ON s.id = l.salon_id JOIN salons kin USING (campaign_id)
            WHERE l.id = :line
        ) AND EXISTS (SELECT 1 FROM turns t, json_each(t.input_ids) WHERE t.id = turn_id AND value >= :line)""",
        {"line": line_id},
    )


async def cancel_asking(tx: Transaction, salon_id: int | None = None) -> None:
    """In one Salon, or in all."""
    await tx.run(
        "UPDATE turns SET state = 'cancelled' WHERE state = 'asking' AND salon_id = coalesce(?, salon_id)", (salon_id,)
    )


async def disown(tx: Transaction, turn_id: int) -> None:
    """It no longer counts as anyone's answer, so only a GM can change its line."""
    await tx.update("turns", turn_id, asker_ids="[]")


async def get(db: Reader, turn_id: int) -> Turn:
    [row] = await db.rows(
        """SELECT t.*, (SELECT text FROM prompts WHERE turn_id = t.id) AS prompt, count(g.id) AS calls,
            total(g.tokens + g.cached_tokens - g.completion_tokens) AS prompt_tokens, sum(g.usd) AS usd,
            total(g.cached_tokens) AS cached_tokens, total(g.completion_tokens) AS completion_tokens
        FROM turns t LEFT JOIN ledger g ON g.turn_id = t.id WHERE t.id = ?""",
        (turn_id,),
    )
    lists = {column: json.loads(row[column]) for column in ("input_ids", "asker_ids")}
    return Turn(**dict(row) | lists, usage=Usage(**row))


async def add_cue(
    tx: Transaction,
    salon: Salon,
    kind: CueKind,
    character_id: int,
    account_id: int,
    line_id: int | None,
    hint: str,
    *,
    by_courier: bool = False,
) -> bool:
    """False if the same turn is already asked for."""
    return bool(
        await tx.rows(
            """INSERT INTO cues (server_id, salon_id, kind, character_id, account_id, line_id, hint, by_courier)
            SELECT :server, :salon, :kind, :character, :account, :line, :hint, :by_courier WHERE NOT EXISTS (
                SELECT 1 FROM cues
                WHERE salon_id = :salon AND kind = :kind AND character_id = :character AND line_id IS :line)
            RETURNING id""",
            {"server": salon.server.id, "salon": salon.id, "kind": kind, "character": character_id}
            | {"account": account_id, "line": line_id, "hint": hint, "by_courier": by_courier},
        )
    )


async def drop_cue(tx: Transaction, cue_id: int) -> None:
    await tx.run("DELETE FROM cues WHERE id = ?", (cue_id,))


async def drop_cues(tx: Transaction, salon_id: int) -> None:
    await tx.run("DELETE FROM cues WHERE salon_id = ?", (salon_id,))


async def drop_cues_for(tx: Transaction, line_id: int) -> None:
    await tx.run("DELETE FROM cues WHERE line_id = ?", (line_id,))
