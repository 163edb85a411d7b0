"""A campaign as its GMs may take it away. Rows come with the names that the records of a transfer use."""

import json
from collections.abc import Collection
from typing import Any

from bot.domain.line import GAME_MASTER, Viewer

from .database import Reader
from .views import MAY_SEE, eyes

Row = dict[str, Any]
PAGE = 300

_STORY = f"""lines l WHERE l.salon_id = :salon AND l.text != '' AND l.kind != 'notice'
    AND l.audience_id IN (SELECT a.id FROM audiences a WHERE a.salon_id = :salon AND {MAY_SEE})"""
_CHOSEN = "IN (SELECT value FROM json_each(:salons))"
_IN_SPAN = "salon_id = :salon AND last_line > :after AND last_line <= :through"


def _key(column: str) -> str:
    return f"CAST(nullif({column}, 0) AS TEXT)"


def _list(select: str) -> str:
    return f"json((SELECT json_group_array(value) FROM ({select})))"


async def _rows(db: Reader, fields: dict[str, str], source: str, **values: Any) -> list[str]:
    """Each as JSON, which is parsed away from the event loop."""
    pairs = ", ".join(f"'{name}', {expression}" for name, expression in fields.items())
    return [row[0] for row in await db.rows(f"SELECT json_object({pairs}) FROM {source}", eyes(GAME_MASTER) | values)]


def _same(*columns: str) -> dict[str, str]:
    return {column: column for column in columns}


_SCENE, _CHARACTER = {"scene": _key("salon_id")}, {"character": _key("character_id")}


async def salon_ids(db: Reader, campaign_id: int) -> list[int]:
    return [row[0] for row in await db.rows("SELECT id FROM salons WHERE campaign_id = ? ORDER BY id", (campaign_id,))]


async def with_forerunners(db: Reader, salon_id: int) -> list[int]:
    """And the Salons that it continues or has taken in, without which its story has no beginning."""
    rows = await db.rows(
        """WITH RECURSIVE told(id) AS (
            SELECT ? UNION SELECT json_extract(value, '$.salon_id')
            FROM told JOIN salons s USING (id), json_each(s.sources)
        ) SELECT id FROM told ORDER BY id""",
        (salon_id,),
    )
    return [row[0] for row in rows]


async def line_count(db: Reader, salon_id: int) -> int:
    return int((await db.rows(f"SELECT count(*) FROM {_STORY}", eyes(GAME_MASTER) | {"salon": salon_id}))[0][0])


async def characters_of(db: Reader, campaign_id: int, salon_ids: Collection[int]) -> list[Row]:
    """All who have a part in these Salons, deleted ones too, and those whom the campaign opens to questions."""
    rows = await db.rows(
        """WITH chosen AS (SELECT value FROM json_each(:salons))
        SELECT * FROM characters WHERE id IN (
            SELECT character_id FROM seats WHERE salon_id IN chosen
            UNION SELECT character_id FROM audiences a JOIN audience_members ON audience_id = a.id
                WHERE a.salon_id IN chosen
            UNION SELECT value FROM lines, json_each(json_array(character_id, to_character_id))
                WHERE salon_id IN chosen AND text != '' AND kind != 'notice'
            UNION SELECT character_id FROM document_entries WHERE campaign_id = :campaign
            UNION SELECT owner_id FROM state_changes WHERE campaign_id = :campaign AND tier = 'character'
            UNION SELECT character_id FROM letters WHERE campaign_id = :campaign
            UNION SELECT character_id FROM opened_characters WHERE campaign_id = :campaign) ORDER BY id""",
        {"campaign": campaign_id, "salons": json.dumps(list(salon_ids))},
    )
    return [dict(row) for row in rows]


async def scene_facts(db: Reader, salon_id: int) -> Row:
    """What a `Salon` does not hold."""
    [row] = await db.rows(
        """SELECT chaptered_through, coalesce(i.title, e.name) AS title, i.terms FROM salons s
        LEFT JOIN imported_scenes i ON i.salon_id = s.id LEFT JOIN enclaves e ON e.salon_id = s.id WHERE s.id = ?""",
        (salon_id,),
    )
    return dict(row)


async def first_heard(db: Reader, salon_id: int, character_id: int) -> float | None:
    rows = await db.rows(
        f"""SELECT said_at FROM {_STORY} AND NOT l.private ORDER BY l.id LIMIT 1""",
        eyes(Viewer(character_id=character_id)) | {"salon": salon_id},
    )
    return rows[0][0] if rows else None


async def players(db: Reader, salon_id: int) -> list[str]:
    """Each under the name that they last spoke with."""
    source = f"(SELECT account_id, speaker, imported, max(l.id) FROM {_STORY} AND l.kind = 'player' GROUP BY 1)"
    fields = {"account": _key("account_id"), "name": "speaker", "is_stranger": "imported"}
    return await _rows(db, fields, source, salon=salon_id)


async def circles(db: Reader, salon_id: int) -> list[str]:
    members = "FROM audience_members WHERE audience_id = a.id"
    fields = _SCENE | _same("public", "chaptered_through")
    fields |= {
        "key": _key("id"),
        "characters": _list(f"SELECT {_key('character_id')} AS value {members} AND character_id"),
        "accounts": _list(
            f"""SELECT {_key("account_id")} AS value {members} AND account_id
            UNION SELECT {_key("account_id")} FROM imported_parties WHERE audience_id = a.id"""
        ),
    }
    return await _rows(db, fields, f"audiences a WHERE salon_id = :salon AND {MAY_SEE} ORDER BY id", salon=salon_id)


async def lines(db: Reader, salon_id: int, after: int) -> list[str]:
    """The next page."""
    fields = _SCENE | _CHARACTER | _same("kind", "speaker", "text", "way", "addressee", "follows", "answers")
    fields |= _same("to_player", "speaks", "released", "proxied", "mature")
    fields |= {
        "number": "id",
        "circle": _key("audience_id"),
        "said_at": "round(said_at, 3)",
        "account": _key("account_id"),
        "to_character": _key("to_character_id"),
        "picture_count": "pictures",
        "versions": _list("SELECT text AS value FROM versions WHERE line_id = l.id ORDER BY id"),
    }
    return await _rows(
        db, fields, f"{_STORY} AND l.id > :after ORDER BY l.id LIMIT {PAGE}", salon=salon_id, after=after
    )


async def chapters(db: Reader, salon_id: int, after: int, through: int) -> list[str]:
    """Those that end within a span."""
    fields = _SCENE | _same("level", "first_line", "last_line", "told_after")
    fields |= {"number": "id", "circle": _key("audience_id"), "parent": "parent_id"}
    fields |= {"minutes": "json(iif(done, minutes, NULL))"}
    source = f"chapters WHERE audience_id IN (SELECT id FROM audiences WHERE salon_id = :salon) AND +{_IN_SPAN}"
    return await _rows(db, fields, source, salon=salon_id, after=after, through=through)


async def readings(db: Reader, salon_id: int, after: int, through: int) -> list[str]:
    fields = _SCENE | _CHARACTER | _same("first_line", "last_line", "done")
    fields |= {"number": "id", "circle": _key("audience_id")}
    return await _rows(db, fields, f"readings WHERE {_IN_SPAN}", salon=salon_id, after=after, through=through)


async def corrections(db: Reader, salon_id: int) -> list[str]:
    fields = _SCENE | {"line": "line_id", "state": "json(scene)"}
    return await _rows(db, fields, "scene_corrections WHERE salon_id = :salon", salon=salon_id)


async def informs(db: Reader, salon_id: int) -> list[str]:
    owed = f"SELECT {_key('character_id')} AS value FROM informs_owed WHERE salon_id = :salon AND inform_id = i.id"
    fields = _SCENE | _same("addressee", "text", "given_at", "standing", "withdrawn")
    fields |= {"account": _key("account_id"), "owed_to": _list(owed)}
    return await _rows(db, fields, "informs i WHERE salon_id = :salon AND text != '' ORDER BY id", salon=salon_id)


async def dressings(db: Reader, salon_id: int) -> list[str]:
    fields = _SCENE | _CHARACTER | {"items": "json(worn)", "after_line": "after_line", "line": "line_id"}
    return await _rows(db, fields, "dressings WHERE salon_id = :salon ORDER BY id", salon=salon_id)


async def letters(db: Reader, salon_id: int) -> list[str]:
    source = """letters WHERE campaign_id = (SELECT campaign_id FROM salons WHERE id = :salon)
        AND (SELECT salon_id FROM lines WHERE id = line_id) = :salon ORDER BY id"""
    return await _rows(db, _CHARACTER | {"line": "line_id", "copy_line": "copy_id"}, source, salon=salon_id)


async def lore_timers(db: Reader, salon_id: int) -> list[str]:
    fields = _SCENE | _CHARACTER | {"line": "line_id", "timers": "json(timers)"}
    return await _rows(db, fields, "lore_timers WHERE salon_id = :salon ORDER BY line_id", salon=salon_id)


async def ticks(db: Reader, salon_id: int) -> list[str]:
    fields = _SCENE | {"line": "line_id", "moment": "json(moment)"}
    return await _rows(db, fields, "ticks WHERE salon_id = :salon ORDER BY line_id", salon=salon_id)


async def state_changes(db: Reader, campaign_id: int, salon_ids: Collection[int]) -> list[str]:
    """Of those that were made in private or for one scene, only these Salons'."""
    fields = _same("tier", "step", "at") | {
        "owner": "CAST(owner_id AS TEXT)",
        "path": "json(path)",
        "value": "json(value)",
        "scene": "coalesce(CAST(a.salon_id AS TEXT), '')",
        "circle": _key("a.id"),
        "line": "line_id",
        "account": _key("account_id"),
    }
    source = f"""state_changes x LEFT JOIN audiences a ON a.id = x.audience_id WHERE campaign_id = :campaign
        AND (a.id IS NULL OR a.salon_id {_CHOSEN} AND {MAY_SEE}) AND (tier != 'scene' OR owner_id {_CHOSEN})
        ORDER BY x.id"""
    return await _rows(db, fields, source, campaign=campaign_id, salons=json.dumps(list(salon_ids)))


async def document_entries(db: Reader, campaign_id: int, salon_ids: Collection[int]) -> list[str]:
    """Those that were written in these Salons, or by hand. One that is withheld from its writer stays behind."""
    fields = _CHARACTER | _same("path", "text", "written_at") | {"account": _key("account_id"), "line": "line_id"}
    fields |= {"sources": _list("SELECT line_id AS value FROM document_sources WHERE entry_id = e.id")}
    source = f"""document_entries e WHERE campaign_id = :campaign AND text != '' AND deleted_by IS NULL
        AND NOT doubts AND coalesce((SELECT salon_id {_CHOSEN} FROM lines WHERE id = e.line_id), true) ORDER BY id"""
    return await _rows(db, fields, source, campaign=campaign_id, salons=json.dumps(list(salon_ids)))


async def memories(
    db: Reader, character_ids: Collection[int], campaign_id: int | None, salon_ids: Collection[int], after: int
) -> list[str]:
    """The next page of those that follow these characters, or that they made in these Salons or were given there."""
    fields = _CHARACTER | _same("text", "noted_at", "about", "nature", "stated_limit", "provenance", "importance")
    fields |= _same("pinned", "behind", "is_repeat") | {
        "number": "id",
        "follows": "campaign_id IS NULL",
        "reading": "reading_id",
        "sources": "json(iif(campaign_id, source_ids, '[]'))",
        "borrowed": "json((SELECT json_group_array(json_array(word, line_id)) FROM borrowings WHERE memory_id = m.id))",
    }
    source = f"""memories m NOT INDEXED WHERE id > :after AND character_id IN (SELECT value FROM json_each(:characters))
        AND (campaign_id IS NULL OR campaign_id = :campaign AND (reading_id IS NULL
            OR (SELECT salon_id FROM readings WHERE id = reading_id) {_CHOSEN}))
        ORDER BY id LIMIT {PAGE}"""
    chosen = {"characters": json.dumps(list(character_ids)), "salons": json.dumps(list(salon_ids))}
    return await _rows(db, fields, source, campaign=campaign_id, after=after, **chosen)
