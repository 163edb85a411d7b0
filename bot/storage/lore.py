"""Attached lore, and each character's timers."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from bot.domain.base import name_key
from bot.domain.lore import Form, Owner, Scope, Timers
from bot.domain.salon import Salon

from .database import Reader, Transaction

IN_SALON = """EXISTS (SELECT 1 FROM lore WHERE scope = 'salon' AND owner_id = s.id
    OR scope = 'campaign' AND owner_id = s.campaign_id OR scope = 'server' AND owner_id = s.server_id
    OR scope = 'character' AND owner_id IN (SELECT character_id FROM seats WHERE salon_id = s.id))"""
"""Whether any is attached to a Salon `s`, to what it lies in, or to someone with a seat there."""


class Attached(NamedTuple):
    id: int
    owner: Owner
    form: Form
    name: str
    size: int


async def attached(db: Reader, server_id: int, owners: Iterable[Owner]) -> list[Attached]:
    """In the order of their owners."""
    rows = await db.rows(
        """SELECT lore.id, scope, owner_id, form, name, length(content) FROM json_each(?) o CROSS JOIN lore
        ON scope = json_extract(o.value, '$[0]') AND owner_id = json_extract(o.value, '$[1]')
        WHERE +server_id = ? ORDER BY o.key, name_key""",
        (json.dumps(list(owners)), server_id),
    )
    return [Attached(row[0], Owner(Scope(row[1]), row[2]), Form(row[3]), row[4], row[5]) for row in rows]


async def content(db: Reader, lore_id: int) -> bytes | None:
    return next((bytes(row[0]) for row in await db.rows("SELECT content FROM lore WHERE id = ?", (lore_id,))), None)


async def attach(tx: Transaction, server_id: int, owner: Owner, form: Form, name: str, file: bytes) -> int:
    place = {"server_id": server_id, "scope": owner.scope, "owner_id": owner.id}
    return await tx.insert("lore", **place, form=form, name=name, name_key=name_key(name), content=file)


async def remove(tx: Transaction, lore_id: int) -> None:
    await tx.run("DELETE FROM lore WHERE id = ?", (lore_id,))


async def timers(db: Reader, salon_id: int, character_id: int, through: int) -> tuple[int, Timers]:
    """As the turn that wrote the character's last line left them, with the newest line that it read.

    So an attempt that failed, passed, still waits or is being said anew has changed nothing.
    """
    rows = await db.rows(
        """WITH kept AS (SELECT * FROM lore_timers WHERE salon_id = :salon AND character_id = :character)
        SELECT line_id, timers FROM lore_timers WHERE salon_id = :salon AND character_id = :character AND line_id < (
            SELECT id FROM lines WHERE salon_id = :salon AND text != '' AND kind != 'notice'
                AND id > (SELECT min(line_id) FROM kept) AND id <= :through
                AND character_id = :character AND way != 'question'
            ORDER BY id DESC LIMIT 1)
        ORDER BY line_id DESC LIMIT 1""",
        {"salon": salon_id, "character": character_id, "through": through},
    )
    return (rows[0][0], Timers.model_validate_json(rows[0][1])) if rows else (0, Timers())


async def save_timers(tx: Transaction, salon: Salon, character_id: int, line_id: int, after: Timers) -> None:
    await tx.run(
        "INSERT OR REPLACE INTO lore_timers VALUES (?, ?, ?, ?, ?)",
        (salon.server.id, salon.id, character_id, line_id, after.model_dump_json()),
    )
