"""Changes of state. One that was made in private is read only by its audience."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime

from bot.domain.line import Viewer
from bot.domain.salon import Salon
from bot.domain.state import GameState, StateChange, Tier, wordless, written

from .database import Reader, Transaction
from .views import MAY_SEE, eyes

IN_USE = """EXISTS (SELECT 1 FROM state_changes x
    WHERE x.server_id = s.server_id AND x.campaign_id IN (0, s.campaign_id)
    AND x.tier != 'character' AND x.owner_id IN (0, s.id) AND x.audience_id IS NULL AND x.value IS NOT NULL)"""
"""For a Salon `s`. Private changes do not count, or an outsider's tools would tell of them."""

_SEEN = f"""SELECT max(x.id) AS id, tier, path, value FROM state_changes x LEFT JOIN audiences a ON a.id = x.audience_id
    WHERE x.server_id = :server AND campaign_id IN (0, :campaign)
        AND owner_id IN (0, iif(tier = 'character', :owner, :salon)) AND (a.id IS NULL OR {MAY_SEE})
    GROUP BY tier, path, x.audience_id"""


_PLACE = "(server_id, campaign_id, tier, owner_id) = (:server_id, :campaign_id, :tier, :owner_id)"
_AT_OR_ABOVE = "instr(:path, substr(path, 1, length(path) - 1)) = 1"


async def known_to(db: Reader, salon: Salon, viewers: Sequence[Viewer], character_id: int | None = None) -> GameState:
    """What all of them know, with the facts of one character."""
    place = {"server": salon.server.id, "campaign": salon.campaign.id, "salon": salon.id, "owner": character_id}
    first, *others = [{row["id"]: row for row in await db.rows(_SEEN, place | eyes(each))} for each in viewers]
    return GameState(
        StateChange(tier=tier, path=json.loads(path), value=json.loads(value or "null"))
        for _, tier, path, value in (first[key] for key in sorted(set(first).intersection(*others)))
    )


def _row(salon: Salon, change: StateChange, character_id: int | None) -> dict[str, object]:
    return {
        "server_id": salon.server.id,
        "tier": change.tier,
        "campaign_id": 0 if change.tier == Tier.SERVER else salon.campaign.id,
        "owner_id": {Tier.SCENE: salon.id, Tier.CHARACTER: character_id}.get(change.tier, 0),
        "path": written(change.path),
        "step": change.step,
        "value": None if change.value is None else written(change.value),
    }


async def add_with(
    tx: Transaction, salon: Salon, changes: Iterable[StateChange], line_id: int, character_id: int | None
) -> None:
    """They take the audience and the author of the line that reports them."""
    for change in changes:
        row = _row(salon, change, character_id) | {"line": line_id}
        [(change_id, audience_id)] = await tx.rows(
            """INSERT INTO state_changes (server_id, tier, campaign_id, owner_id, path, value, step, line_id,
                audience_id, account_id, at)
            SELECT :server_id, :tier, :campaign_id, :owner_id, :path, :value, :step, id,
                iif(private, audience_id, NULL), account_id, said_at FROM lines WHERE id = :line
            RETURNING id, audience_id""",
            row,
        )
        if change.step is not None and audience_id is None:
            await _count_in_private(tx, row | {"id": change_id})


async def _count_in_private(tx: Transaction, row: dict[str, object]) -> None:
    """A public step moves the counts that are kept in private too, which it would otherwise wipe out."""
    await tx.run(
        f"""INSERT INTO state_changes (server_id, tier, campaign_id, owner_id, path, value, step, line_id,
            audience_id, at)
        SELECT server_id, tier, campaign_id, owner_id, path, value + :step, 0, :line, audience_id, at
        FROM state_changes x WHERE json_type(value) IN ('integer', 'real') AND id IN (
            SELECT max(id) FROM state_changes WHERE {_PLACE} AND path = :path AND audience_id GROUP BY audience_id
        ) AND NOT EXISTS (SELECT 1 FROM state_changes
            WHERE {_PLACE} AND {_AT_OR_ABOVE} AND audience_id IS NULL AND id > x.id AND id < :id)
        ORDER BY id""",
        row,
    )


async def overrule(tx: Transaction, salon: Salon, change: StateChange, at: datetime, account_id: int) -> None:
    """A game master's word: nothing earlier at that key, or under it, can come back."""
    await tx.run(
        f"""DELETE FROM state_changes WHERE {_PLACE}
            AND substr(path, 1, length(:path)) IN (:path, substr(:path, 1, length(:path) - 1) || ',')""",
        _row(salon, change, None),
    )
    await tx.add("state_changes", **_row(salon, change, None), at=at.timestamp(), account_id=account_id)


async def take_back(tx: Transaction, line_id: int) -> None:
    """Later steps of the same count are kept, and go on from what it would have been."""
    for gone in await tx.rows("DELETE FROM state_changes WHERE line_id = ? RETURNING *", (line_id,)):
        if gone["step"]:
            await tx.run(
                f"""UPDATE state_changes AS x SET value = value - :step
                WHERE {_PLACE} AND path = :path AND id > :id AND (:audience_id IS NULL OR audience_id = :audience_id)
                AND NOT EXISTS (SELECT 1 FROM state_changes WHERE {_PLACE} AND {_AT_OR_ABOVE} AND step IS NULL
                    AND id BETWEEN :id AND x.id AND (audience_id IS NULL OR audience_id = x.audience_id))""",
                dict(gone),
            )


async def forget_words_before(tx: Transaction, server_id: int, moment: float) -> None:
    """Texts that tools wrote are story. What a game master set stays."""
    await _forget_words(tx, "server_id = ? AND at < ? AND line_id IS NOT NULL", server_id, moment)


async def forget_words_of(tx: Transaction, server_id: int, account_id: int) -> None:
    theirs = "server_id = ? AND account_id = ?"
    await _forget_words(tx, theirs, server_id, account_id)
    await tx.run(f"UPDATE state_changes SET account_id = NULL WHERE {theirs}", (server_id, account_id))


async def _forget_words(tx: Transaction, condition: str, *values: float) -> None:
    """The rows stay, with their counts and flags: without them an older value would come back."""
    worded = "EXISTS (SELECT 1 FROM json_tree(state_changes.value) WHERE type = 'text' AND atom != '')"
    rows = await tx.rows(f"SELECT id, value FROM state_changes WHERE {condition} AND {worded}", values)
    blanked = [(written(wordless(json.loads(value))), change_id) for change_id, value in rows]
    await tx.many("UPDATE state_changes SET value = ? WHERE id = ?", blanked)
