"""Changes of state. One that was made in private is read only by its audience."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime

from bot.domain.line import Viewer
from bot.domain.salon import Salon
from bot.domain.state import GameState, StateChange, Tier, written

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
        "value": None if change.value is None else written(change.value),
    }


async def add_with(
    tx: Transaction, salon: Salon, changes: Iterable[StateChange], line_id: int, character_id: int | None
) -> None:
    """They take the audience and the author of the line that reports them."""
    await tx.many(
        """INSERT INTO state_changes (server_id, tier, campaign_id, owner_id, path, value, line_id, audience_id,
            account_id, at)
        SELECT :server_id, :tier, :campaign_id, :owner_id, :path, :value, id, iif(private, audience_id, NULL),
            account_id, said_at FROM lines WHERE id = :line""",
        [_row(salon, change, character_id) | {"line": line_id} for change in changes],
    )


async def overrule(tx: Transaction, salon: Salon, change: StateChange, at: datetime, account_id: int) -> None:
    """A game master's word: nothing earlier at that key, or under it, can come back."""
    await tx.run(
        """DELETE FROM state_changes
        WHERE (server_id, campaign_id, tier, owner_id) = (:server_id, :campaign_id, :tier, :owner_id)
            AND substr(path, 1, length(:path)) IN (:path, substr(:path, 1, length(:path) - 1) || ',')""",
        _row(salon, change, None),
    )
    await tx.add("state_changes", **_row(salon, change, None), at=at.timestamp(), account_id=account_id)


async def take_back(tx: Transaction, line_id: int) -> None:
    await tx.run("DELETE FROM state_changes WHERE line_id = ?", (line_id,))


async def forget_words_before(tx: Transaction, server_id: int, moment: float) -> None:
    """Texts that tools wrote are story. Counts, and what a game master set, stay."""
    await tx.run(
        """DELETE FROM state_changes WHERE server_id = ? AND at < ? AND line_id IS NOT NULL AND instr(value, '"')""",
        (server_id, moment),
    )
