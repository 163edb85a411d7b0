"""Chapters: closing them, rolling them up, and reading them as a viewer."""

import json
import sqlite3
from functools import lru_cache

from bot.domain.line import Kind, Viewer
from bot.domain.story import Chapter, Minutes, Scene, Story, fold

from .database import Reader, Transaction
from .views import LATEST, MAY_SEE, eyes

ROLLED_TOGETHER = 5
_NEWEST, _BROADEST = 4, 24


async def unfolded(db: Reader, salon_id: int, count: int) -> list[sqlite3.Row]:
    """The first lines that no chapter holds: their ids, audiences and kinds, and none of their words."""
    return await db.rows(
        """SELECT id, audience_id, kind FROM lines WHERE salon_id = :salon AND text != '' AND kind != 'notice'
            AND id > (SELECT chaptered_through FROM salons WHERE id = :salon) ORDER BY id LIMIT :count""",
        {"salon": salon_id, "count": count},
    )


async def close(tx: Transaction, salon_id: int, lines: list[sqlite3.Row], due_at: float | None) -> None:
    """Queue a chapter for each audience of these lines, and a reading for each character that witnessed any."""
    # An audience that heard only arrivals and departures has no story to tell.
    told = {line["audience_id"] for line in lines if line["kind"] != Kind.HOST}
    first_heard = {line["audience_id"]: line["id"] for line in reversed(lines) if line["audience_id"] in told}
    span = {"salon": salon_id, "last": lines[-1]["id"], "due": due_at}
    await tx.many(
        """INSERT INTO chapters (server_id, salon_id, audience_id, level, first_line, last_line, told_after, due_at)
        SELECT server_id, id, :audience, 0, chaptered_through + 1, :last, :first, :due FROM salons WHERE id = :salon""",
        [span | {"audience": audience_id, "first": first} for audience_id, first in first_heard.items()],
    )
    await tx.run(
        """INSERT INTO readings (server_id, salon_id, character_id, first_line, last_line, due_at)
        SELECT DISTINCT s.server_id, s.id, m.character_id, s.chaptered_through + 1, :last, :due
        FROM salons s, audience_members m
        WHERE s.id = :salon AND m.character_id AND m.audience_id IN (SELECT value FROM json_each(:audiences))""",
        span | {"audiences": json.dumps(list(told))},
    )
    await tx.update("salons", salon_id, chaptered_through=lines[-1]["id"])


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
SELECT level, minutes, last_line, told_after FROM chapters WHERE id IN (
    SELECT id FROM (SELECT id FROM reached WHERE fit ORDER BY last_line DESC, told_after DESC LIMIT {_NEWEST})
    UNION SELECT id FROM (SELECT id FROM reached WHERE fit ORDER BY level DESC, last_line DESC LIMIT {_BROADEST}))
UNION ALL SELECT * FROM (
    SELECT NULL, scene, line_id, line_id FROM scene_corrections k CROSS JOIN lines l ON l.id = k.line_id
    WHERE k.salon_id = :salon AND line_id < :before AND {_SEEN} ORDER BY line_id DESC LIMIT 1)
ORDER BY 3, 4"""


async def story(db: Reader, viewer: Viewer, salon_id: int, *, before: int = LATEST, through: int = LATEST) -> Story:
    """What a viewer knows of all before a line. A rolled-up chapter that is being rebuilt gives way to its parts."""
    rows = await db.rows(_STORY, eyes(viewer) | {"salon": salon_id, "before": before, "through": through})
    return _story(tuple((row[0], row[1]) for row in rows))


@lru_cache(maxsize=512)
def _story(rows: tuple[tuple[int | None, str], ...]) -> Story:
    """The same rows come back turn after turn."""
    told = [
        Chapter(level=level, minutes=Minutes.model_validate_json(text)) for level, text in rows if level is not None
    ]
    corrections = [Scene.model_validate_json(text) for level, text in rows if level is None]
    return Story(chapters=tuple(told), scene=fold([*(chapter.minutes.scene for chapter in told), *corrections]))
