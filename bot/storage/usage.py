"""The ledger, summed for people to read."""

import json
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from .database import Reader

By = Literal["salon", "character", "player", "day"]


class Total(NamedTuple):
    key: int | str | None
    """A channel's id, a character's name, an account's id or a day's number. None for what has none."""
    calls: float
    tokens: float
    """Uncached, read and written."""
    cached: float
    written: float
    usd: float | None
    pictures: float

    @property
    def cache_hits(self) -> float:
        """The share of all that was read."""
        return self.cached / max(self.tokens - self.written + self.cached, 1)


_KEYS = {
    "salon": ("s.channel_id", "", "1"),
    "character": ("(SELECT name FROM characters WHERE id = g.character_id)", "", "1"),
    "player": ("k.account_id", "LEFT JOIN askers k ON k.turn_id = g.turn_id", "coalesce(k.share, 1)"),
    "day": ("d.key", "", "1"),
}


async def totals(
    db: Reader, server_id: int, by: By, days: Sequence[tuple[float, float]], campaign_ids: Collection[int] | None
) -> list[Total]:
    """Dearest first. A turn that answers several players is shared among them."""
    key, joined, share = _KEYS[by]
    rows = await db.rows(
        f"""SELECT {key}, total({share}), total(tokens * {share}), total(cached_tokens * {share}),
            total(completion_tokens * {share}), sum(usd * {share}), total(purpose = 'picture' AND tokens > 0)
        FROM json_each(:days) d CROSS JOIN ledger g INDEXED BY ledger_by_time
            ON g.at >= json_extract(d.value, '$[0]') AND g.at < json_extract(d.value, '$[1]')
        LEFT JOIN salons s ON s.id = g.salon_id {joined}
        WHERE g.server_id = :server
            AND (:campaigns IS NULL OR s.campaign_id IN (SELECT value FROM json_each(:campaigns)))
        GROUP BY 1 ORDER BY 3 DESC""",
        {
            "server": server_id,
            "days": json.dumps(days),
            "campaigns": None if campaign_ids is None else json.dumps(list(campaign_ids)),
        },
    )
    return [Total(*row) for row in rows]
