import json
from collections.abc import Collection

from bot.domain.line import Audience

from .database import Reader, Transaction


async def intern(tx: Transaction, server_id: int, salon_id: int, audience: Audience) -> int:
    """The one id that this audience has in this Salon."""
    members = f"{sorted(audience.character_ids)}{sorted(audience.players)}"
    sql = "SELECT id FROM audiences WHERE salon_id = ? AND public = ? AND members = ?"
    if known := await tx.rows(sql, (salon_id, audience.public, members)):
        return int(known[0][0])
    return await create(tx, server_id, salon_id, audience, members)


async def create(tx: Transaction, server_id: int, salon_id: int, audience: Audience, members: str) -> int:
    characters, players = sorted(audience.character_ids), sorted(audience.players)
    key = {"salon_id": salon_id, "public": audience.public, "members": members}
    [(after_line,)] = await tx.rows("SELECT coalesce(max(id), 0) FROM lines")
    audience_id = await tx.insert("audiences", server_id=server_id, after_line=after_line, **key)
    await tx.many(
        "INSERT INTO audience_members VALUES (?, ?, ?, ?, ?)",
        [(server_id, audience_id, character, None, "") for character in characters]
        + [(server_id, audience_id, None, *player) for player in players],
    )
    return audience_id


async def get(db: Reader, audience_id: int) -> Audience:
    [(public,)] = await db.rows("SELECT public FROM audiences WHERE id = ?", (audience_id,))
    members = await db.rows(
        "SELECT character_id, account_id, proxy FROM audience_members WHERE audience_id = ?", (audience_id,)
    )
    return Audience(
        public=public,
        character_ids=frozenset(character_id for character_id, _, _ in members if character_id),
        players=frozenset((account_id, proxy) for _, account_id, proxy in members if account_id),
    )


async def characters_in(db: Reader, audience_ids: Collection[int]) -> set[int]:
    """Those who belong to any of them."""
    rows = await db.rows(
        """SELECT character_id FROM audience_members
        WHERE audience_id IN (SELECT value FROM json_each(?)) AND character_id IS NOT NULL""",
        (json.dumps(list(audience_ids)),),
    )
    return {row[0] for row in rows}
