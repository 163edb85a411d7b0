"""Chapters: closing them, rolling them up, and reading them as a viewer."""

import json
import sqlite3
from collections.abc import Sequence
from functools import lru_cache

from bot.domain.line import Viewer
from bot.domain.story import Chapter, Minutes, Scene, Story, fold

from .database import Reader, Transaction
from .views import LATEST, MAY_SEE, eyes

ROLLED_TOGETHER = 5
_NEWEST, _BROADEST = 4, 24


_TOLD = "l.text != '' AND l.kind != 'notice'"
_AFTER = "max(a.chaptered_through, s.chaptered_through)"
_PRIVATE_AND_OPEN = f"""FROM salons s CROSS JOIN lines l INDEXED BY private_by_salon
    ON l.salon_id = s.id AND l.private AND l.id > s.chaptered_through
    CROSS JOIN audiences a ON a.id = l.audience_id WHERE s.id = :salon AND l.id > a.chaptered_through AND {_TOLD}"""


async def unfolded(db: Reader, salon_id: int, count: int) -> list[sqlite3.Row]:
    """The first public lines that no chapter holds, without their words. A whisper must not move a chapter's end."""
    return await db.rows(
        f"""SELECT id, audience_id, kind = 'host' AND way = 'aloud' AS is_movement FROM lines l
        WHERE salon_id = :salon AND {_TOLD} AND NOT private
            AND id > (SELECT chaptered_through FROM salons WHERE id = :salon) ORDER BY id LIMIT :count""",
        {"salon": salon_id, "count": count},
    )


async def long_exchanges(db: Reader, salon_id: int, least: int) -> list[int]:
    """The private audiences with this many lines that no chapter holds."""
    sql = f"SELECT a.id {_PRIVATE_AND_OPEN} GROUP BY a.id HAVING count(*) >= :least"
    return [row[0] for row in await db.rows(sql, {"salon": salon_id, "least": least})]


async def close(tx: Transaction, salon_id: int, public: list[sqlite3.Row], due_at: float | None) -> None:
    """Queue a chapter for each audience up to the last of these lines, and a reading for each witness."""
    last = public[-1]["id"]
    sql = f"SELECT a.id, min(l.id) {_PRIVATE_AND_OPEN} AND l.id <= :last GROUP BY a.id"
    first_heard = {row[0]: row[1] for row in await tx.rows(sql, {"salon": salon_id, "last": last})}
    # An audience that heard only arrivals and departures has no story to tell.
    told = {line["audience_id"] for line in public if not line["is_movement"]}
    first_heard |= {line["audience_id"]: line["id"] for line in reversed(public) if line["audience_id"] in told}
    await _queue(tx, salon_id, first_heard, last, due_at, None)
    await tx.update("salons", salon_id, chaptered_through=last)


async def close_exchange(tx: Transaction, salon_id: int, audience_id: int, count: int, due_at: float | None) -> None:
    sql = f"SELECT l.id {_PRIVATE_AND_OPEN} AND a.id = :audience ORDER BY l.id LIMIT :count"
    if lines := await tx.rows(sql, {"salon": salon_id, "audience": audience_id, "count": count}):
        await _queue(tx, salon_id, {audience_id: lines[0][0]}, lines[-1][0], due_at, audience_id)
        await tx.update("audiences", audience_id, chaptered_through=lines[-1][0])


async def _queue(
    tx: Transaction, salon_id: int, first_heard: dict[int, int], last: int, due_at: float | None, only: int | None
) -> None:
    span = {"salon": salon_id, "last": last, "due": due_at}
    await tx.many(
        f"""INSERT INTO chapters (server_id, salon_id, audience_id, level, first_line, last_line, told_after, due_at)
        SELECT s.server_id, s.id, a.id, 0, {_AFTER} + 1, :last, :first, :due FROM salons s, audiences a
        WHERE s.id = :salon AND a.id = :audience""",
        [span | {"audience": audience_id, "first": first} for audience_id, first in first_heard.items()],
    )
    await tx.run(
        f"""INSERT INTO readings (server_id, salon_id, character_id, audience_id, first_line, last_line, due_at)
        SELECT DISTINCT s.server_id, s.id, m.character_id, :only,
            iif(:only, {_AFTER}, s.chaptered_through) + 1, :last, :due
        FROM salons s, audiences a JOIN audience_members m ON m.audience_id = a.id
        WHERE s.id = :salon AND m.character_id AND a.id IN (SELECT value FROM json_each(:audiences))""",
        span | {"audiences": json.dumps(list(first_heard)), "only": only},
    )


async def read_apart(db: Reader, salon_id: int, character_id: int, first: int) -> list[tuple[int, range]]:
    """The private exchanges from a line on that have readings of their own: each one's audience and lines."""
    rows = await db.rows(
        """SELECT audience_id, first_line, last_line FROM readings
        WHERE salon_id = ? AND last_line >= ? AND character_id = ? AND audience_id IS NOT NULL""",
        (salon_id, first, character_id),
    )
    return [(audience_id, range(start, stop + 1)) for audience_id, start, stop in rows]


async def roll_up(tx: Transaction, chapter_id: int) -> None:
    """If this chapter completes a handful of its level and audience, queue one that tells them together."""
    kin = await tx.rows(
        """SELECT k.* FROM chapters c JOIN chapters k USING (salon_id, audience_id, level)
        WHERE c.id = ? AND k.parent_id IS NULL ORDER BY k.last_line LIMIT ?""",
        (chapter_id, ROLLED_TOGETHER),
    )
    if len(kin) < ROLLED_TOGETHER:
        return
    first, last = kin[0], kin[-1]
    parent_id = await tx.insert(
        "chapters",
        **{column: first[column] for column in ("server_id", "salon_id", "audience_id", "first_line")},
        level=first["level"] + 1,
        last_line=last["last_line"],
        # Only from the next step of a prompt's window, so that it does not spoil the cached part twice.
        told_after=last["last_line"],
        due_at=0,
    )
    await tx.many("UPDATE chapters SET parent_id = ? WHERE id = ?", [(parent_id, each["id"]) for each in kin])


async def write(tx: Transaction, chapter_id: int, minutes: Minutes) -> None:
    await tx.update("chapters", chapter_id, minutes=minutes.model_dump_json(exclude_defaults=True))


async def parts(db: Reader, chapter_id: int) -> list[Minutes]:
    """What a rolled-up chapter is made from, all of its own audience."""
    rows = await db.rows("SELECT minutes FROM chapters WHERE parent_id = ? AND done ORDER BY last_line", (chapter_id,))
    return [Minutes.model_validate_json(row[0]) for row in rows]


async def correct(tx: Transaction, line_id: int, scene: Scene) -> None:
    await tx.run(
        "INSERT INTO scene_corrections SELECT id, server_id, salon_id, ? FROM lines WHERE id = ?",
        (scene.model_dump_json(), line_id),
    )


_SEEN = f"audience_id IN (SELECT a.id FROM audiences a WHERE a.salon_id = :salon AND {MAY_SEE})"
_FIT = "c.done AND c.told_after < :before AND c.last_line <= :through"
_STORY = f"""WITH RECURSIVE reached AS (
    SELECT c.id, c.level, c.first_line, c.last_line, c.told_after, {_FIT} AS fit
    FROM chapters c WHERE c.parent_id IS NULL AND c.salon_id = :salon AND (c.done OR c.level) AND {_SEEN}
    UNION ALL
    SELECT c.id, c.level, c.first_line, c.last_line, c.told_after, {_FIT}
    FROM reached r JOIN chapters c ON c.parent_id = r.id WHERE NOT r.fit AND r.first_line < :before
)
SELECT level, minutes, last_line, told_after, (SELECT NOT public FROM audiences WHERE id = audience_id)
FROM chapters WHERE id IN (
    SELECT id FROM (SELECT id FROM reached WHERE fit ORDER BY last_line DESC, told_after DESC LIMIT {_NEWEST})
    UNION SELECT id FROM (SELECT id FROM reached WHERE fit ORDER BY level DESC, last_line DESC LIMIT {_BROADEST}))
UNION ALL SELECT * FROM (
    SELECT NULL, scene, line_id, line_id, 0 FROM scene_corrections k CROSS JOIN lines l ON l.id = k.line_id
    WHERE k.salon_id = :salon AND line_id < :before AND {_SEEN} ORDER BY line_id DESC LIMIT 1)
ORDER BY 3, 4"""
# Apart, since a list would slow every ordinary turn.
_STORY_IN_PARTS = _STORY.replace("salon_id = :salon", "salon_id IN (SELECT value FROM json_each(:salons))")


async def story(
    db: Reader, viewer: Viewer, salon_id: int, *, before: int = LATEST, through: int = LATEST, after: Sequence[int] = ()
) -> Story:
    """What a viewer knows of all before a line. A rolled-up chapter that is being rebuilt gives way to its parts.

    `after` are the Salons that this one continues."""
    span = {"salon": salon_id, "salons": json.dumps([*after, salon_id]), "before": before, "through": through}
    rows = await db.rows(_STORY_IN_PARTS if after else _STORY, eyes(viewer) | span)
    return _story(tuple((row[0], row[1], row[4]) for row in rows))


async def written_through(db: Reader, viewer: Viewer, salon_id: int, through: int) -> int:
    """The last line of the latest public chapter that a viewer may read."""
    [(last,)] = await db.rows(
        f"""SELECT max((
            SELECT max(last_line) FROM chapters WHERE audience_id = a.id AND done AND last_line <= :through))
        FROM audiences a WHERE a.salon_id = :salon AND a.public AND {MAY_SEE}""",
        eyes(viewer) | {"salon": salon_id, "through": through},
    )
    return last or 0


@lru_cache(maxsize=512)
def _story(rows: tuple[tuple[int | None, str, bool], ...]) -> Story:
    """The same rows come back turn after turn."""
    told = [
        Chapter(level=level, private=private, minutes=Minutes.model_validate_json(text))
        for level, text, private in rows
        if level is not None
    ]
    corrections = [Scene.model_validate_json(text) for level, text, _ in rows if level is None]
    return Story(chapters=tuple(told), scene=fold([*(chapter.minutes.scene for chapter in told), *corrections]))
