from bot.domain.line import Audience

from .database import Transaction


async def intern(tx: Transaction, server_id: int, salon_id: int, audience: Audience) -> int:
    """The one id that this audience has in this Salon."""
    characters, accounts = sorted(audience.character_ids), sorted(audience.account_ids)
    key = {"salon_id": salon_id, "public": audience.public, "members": f"{characters}{accounts}"}
    if known := await tx.rows(
        "SELECT id FROM audiences WHERE salon_id = :salon_id AND public = :public AND members = :members", key
    ):
        return int(known[0][0])
    audience_id = await tx.insert("audiences", server_id=server_id, **key)
    await tx.many(
        "INSERT INTO audience_members VALUES (?, ?, ?, ?)",
        [(server_id, audience_id, character, None) for character in characters]
        + [(server_id, audience_id, None, account) for account in accounts],
    )
    return audience_id
