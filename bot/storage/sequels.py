"""What a Salon hands on when its scene goes on in another."""

import json
from collections.abc import Iterable, Sequence

from bot.domain.line import Viewer
from bot.domain.source import Source

from .database import Reader, Transaction
from .views import MAY_SEE, eyes

_SETTINGS = """state, pace, length, chain_cap, scenario, greeting, begun, safeguards, template, mature, has_proxies,
    feed_channel_id, dice, tool_switches, lantern"""


async def newest_line(db: Reader) -> int:
    return int((await db.rows("SELECT coalesce(max(id), 0) FROM lines"))[0][0])


async def last_in(db: Reader, campaign_id: int, channel_id: int, but: int) -> int | None:
    """The campaign's latest Salon in a channel, even a closed one."""
    sql = "SELECT max(id) FROM salons WHERE campaign_id = ? AND channel_id = ? AND id != ?"
    [(salon_id,)] = await db.rows(sql, (campaign_id, channel_id, but))
    return int(salon_id) if salon_id else None


async def witnessed(db: Reader, viewer: Viewer, salon_ids: Sequence[int]) -> list[int]:
    """Those in which the viewer belongs to some audience, in the opposite order."""
    rows = await db.rows(
        f"""SELECT s.value FROM json_each(:salons) s
        WHERE EXISTS (SELECT 1 FROM audiences a WHERE a.salon_id = s.value AND {MAY_SEE}) ORDER BY s.key DESC""",
        eyes(viewer) | {"salons": json.dumps(salon_ids)},
    )
    return [row[0] for row in rows]


async def hand_on(tx: Transaction, old_id: int, new_id: int) -> None:
    """Its settings, and what was attached to it. Nothing here grows with the story."""
    for statement in (
        f"UPDATE salons SET ({_SETTINGS}) = (SELECT {_SETTINGS} FROM salons WHERE id = :old) WHERE id = :new",
        "UPDATE lore SET owner_id = :new WHERE scope = 'salon' AND owner_id = :old",
        """UPDATE state_changes SET owner_id = :new WHERE tier = 'scene' AND owner_id = :old
            AND (server_id, campaign_id) = (SELECT server_id, campaign_id FROM salons WHERE id = :old)""",
        "UPDATE lore_timers SET salon_id = :new WHERE salon_id = :old",
        "UPDATE reminders SET salon_id = :new, sent_after = NULL WHERE salon_id = :old",
    ):
        await tx.run(statement, {"old": old_id, "new": new_id})


async def set_sources(tx: Transaction, salon_id: int, sources: Iterable[Source]) -> None:
    await tx.update("salons", salon_id, sources=json.dumps([source.model_dump() for source in sources]))
    # A delta has no place for a whole scene.
    await tx.run("UPDATE packets SET outdated = 1 WHERE salon_id = ?", (salon_id,))
