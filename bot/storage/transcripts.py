"""What a transcript needs besides the lines of a view."""

import json
from collections import defaultdict
from collections.abc import Collection

from bot.domain.line import Line, Viewer

from .database import Reader
from .views import COLUMNS, MAY_SEE, eyes, parsed


async def informs_received(db: Reader, viewer: Viewer, salon_id: int) -> list[Line]:
    """A player's copies. The Host's other private notices have no account."""
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM lines l INDEXED BY private_by_salon CROSS JOIN audiences a ON a.id = l.audience_id
        WHERE l.salon_id = :salon AND l.private AND l.kind = 'notice' AND l.account_id AND l.text != '' AND {MAY_SEE}
        ORDER BY l.id""",
        eyes(viewer) | {"salon": salon_id},
    )
    return parsed(rows)


async def repeated_letters(db: Reader, salon_id: int) -> set[int]:
    """The copies of letters that were read out in the Salon in which they were written."""
    sql = "SELECT copy_id FROM letters t CROSS JOIN lines l ON l.id = t.line_id WHERE l.salon_id = ? AND copy_id"
    return {row[0] for row in await db.rows(sql, (salon_id,))}


async def wordings(db: Reader, line_ids: Collection[int]) -> dict[int, list[str]]:
    """Of lines that the caller has from a game master's view."""
    found = defaultdict(list)
    sql = "SELECT line_id, text FROM versions WHERE line_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    for line_id, text in await db.rows(sql, (json.dumps(list(line_ids)),)):
        found[line_id].append(text)
    return found
