"""The one read path: story leaves storage only as what one viewer may see."""

import json
from collections.abc import Collection, Iterable
from typing import Any

from pydantic import TypeAdapter

from bot.domain.line import Line, Viewer

from .database import Reader

MAY_SEE = """(:secrets OR a.public AND :character IS NULL OR EXISTS (
    SELECT 1 FROM audience_members m
    WHERE m.audience_id = a.id AND (m.character_id = :character
        OR m.account_id = :account AND m.proxy = coalesce(:proxy, m.proxy))))"""
"""The rule itself, for an audience `a`."""

_FIELDS = tuple(Line.model_fields)
COLUMNS = ", ".join(f"l.{column}" for column in _FIELDS)
_AS_JSON = f"json_object({', '.join(f'{column!r}, {column}' for column in _FIELDS)})"
_LINES = TypeAdapter(list[Line])
_IN_STORY = "l.text != '' AND l.kind != 'notice'"
_IN_VIEW = f"""{_IN_STORY} AND l.salon_id = :salon
    AND l.audience_id IN (SELECT a.id FROM audiences a WHERE a.salon_id = :salon AND {MAY_SEE})"""
# Spares a late joiner's turn the search through all that was said before it came.
_BEFORE_ARRIVAL = f"(SELECT min(a.after_line) FROM audiences a WHERE a.salon_id = :salon AND {MAY_SEE})"
LATEST = 2**62


def eyes(viewer: Viewer) -> dict[str, int | str | None]:
    """The values that `MAY_SEE` needs."""
    return {
        "character": viewer.character_id,
        "account": viewer.account_id,
        "proxy": viewer.proxy,
        "secrets": viewer.reads_secrets,
    }


async def _lines(db: Reader, viewer: Viewer, salon_id: int, rest: str, **values: Any) -> list[Line]:
    """As one row, since for each the reading thread would have to wait for the interpreter again."""
    [(found,)] = await db.rows(
        f"SELECT json_group_array({_AS_JSON}) FROM (SELECT {COLUMNS} FROM lines l WHERE {_IN_VIEW} AND {rest})",
        eyes(viewer) | values | {"salon": salon_id},
    )
    return sorted(_LINES.validate_json(found), key=lambda line: line.id)


def parsed(rows: Iterable[Iterable[Any]]) -> list[Line]:
    return [Line.model_validate(dict(zip(_FIELDS, row, strict=True))) for row in rows]


async def latest(
    db: Reader, viewer: Viewer, salon_id: int, count: int, *, after: int = 0, through: int = LATEST
) -> list[Line]:
    """The newest lines in a span, oldest first."""
    rest = f"l.id > max(:after, {_BEFORE_ARRIVAL}) AND l.id <= :through ORDER BY l.id DESC LIMIT :count"
    return await _lines(db, viewer, salon_id, rest, after=after, through=through, count=count)


async def onwards(db: Reader, viewer: Viewer, salon_id: int, count: int, *, after: int, through: int) -> list[Line]:
    """The oldest lines in a span, for reading a Salon page by page."""
    rest = "l.id > :after AND l.id <= :through ORDER BY l.id LIMIT :count"
    return await _lines(db, viewer, salon_id, rest, after=after, through=through, count=count)


async def speakers(db: Reader, viewer: Viewer, salon_id: int) -> list[dict[str, Any]]:
    """Who speaks in a view, how much and when, in order of first appearance."""
    rows = await db.rows(
        f"""SELECT l.speaker AS name, l.kind, l.character_id, count(*) AS lines, NOT min(l.private) AS in_public,
            min(l.said_at) AS first_at, max(l.said_at) AS last_at, max(l.id) AS last_id
        FROM lines l WHERE {_IN_VIEW} GROUP BY 1, 2, 3 ORDER BY min(l.id)""",
        eyes(viewer) | {"salon": salon_id},
    )
    return [dict(row) for row in rows]


async def count(db: Reader, viewer: Viewer, salon_id: int, *, after: int, through: int) -> int:
    [row] = await db.rows(
        f"SELECT count(*) FROM lines l WHERE {_IN_VIEW} AND l.id > :after AND l.id <= :through",
        eyes(viewer) | {"salon": salon_id, "after": after, "through": through},
    )
    return int(row[0])


async def said_to(db: Reader, audience_id: int, first: int, last: int) -> list[Line]:
    """The view of one audience as such, for notes that inherit it."""
    rows = await db.rows(
        f"""SELECT {COLUMNS} FROM lines l WHERE {_IN_STORY} AND l.audience_id = :audience
        AND l.salon_id = (SELECT salon_id FROM audiences WHERE id = :audience) AND l.id BETWEEN :first AND :last
        ORDER BY l.id""",
        {"audience": audience_id, "first": first, "last": last},
    )
    return parsed(rows)


async def line(db: Reader, viewer: Viewer, salon_id: int, line_id: int) -> Line | None:
    return next(iter(await _lines(db, viewer, salon_id, "l.id = :line", line=line_id)), None)


async def pictures(db: Reader, viewer: Viewer, salon_id: int, line_ids: Collection[int]) -> list[tuple[int, bytes]]:
    """Each with its line's id, oldest first."""
    rows = await db.rows(
        f"""SELECT l.id, p.jpeg FROM pictures p CROSS JOIN lines l ON l.id = p.line_id
        WHERE p.line_id IN (SELECT value FROM json_each(:lines)) AND {_IN_VIEW} ORDER BY l.id, p.id""",
        eyes(viewer) | {"salon": salon_id, "lines": json.dumps(list(line_ids))},
    )
    return [(line_id, jpeg) for line_id, jpeg in rows]


async def versions(db: Reader, viewer: Viewer, salon_id: int, line_id: int) -> list[tuple[str, int | None]]:
    """Every wording of a revised line with the turn that wrote it, oldest first."""
    rows = await db.rows(
        f"""SELECT v.text, v.turn_id FROM versions v CROSS JOIN lines l ON l.id = v.line_id
        WHERE v.line_id = :line AND {_IN_VIEW} ORDER BY v.id""",
        eyes(viewer) | {"salon": salon_id, "line": line_id},
    )
    return [(text, turn_id) for text, turn_id in rows]
