"""What a narrator's seat reads beyond its own view."""

from bot.domain.line import Line, Viewer

from .database import Reader, Transaction
from .views import COLUMNS, MAY_SEE, eyes, parsed


async def unheard(db: Reader, character_id: int, salon_id: int, count: int, through: int) -> list[Line]:
    """The newest private lines of a GM's view that the character was no party to, oldest first."""
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM lines l INDEXED BY private_by_salon CROSS JOIN audiences a ON a.id = l.audience_id
        WHERE l.salon_id = :salon AND l.private AND l.id <= :through AND l.text != '' AND l.kind != 'notice'
            AND NOT {MAY_SEE} ORDER BY l.id DESC LIMIT :count""",
        eyes(Viewer(character_id=character_id)) | {"salon": salon_id, "through": through, "count": count},
    )
    return parsed(rows)[::-1]


async def forget_timers(tx: Transaction, salon_id: int, character_id: int) -> None:
    """Lore that a secret woke would otherwise stay awake."""
    await tx.run("DELETE FROM lore_timers WHERE salon_id = ? AND character_id = ?", (salon_id, character_id))
