import json
from collections.abc import Collection

from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.people import Campaign, Scenario
from bot.domain.template import Template

from .database import Reader, Transaction

AS_JSON = """json_object(
    'id', c.id, 'name', c.name, 'age_restricted', c.age_restricted, 'instructions', c.instructions,
    'has_whispers', c.has_whispers, 'template', json(c.template), 'mature', c.mature,
    'boundaries', json((SELECT json_group_array(json_object('id', id, 'is_veil', is_veil, 'topic', topic))
        FROM boundaries WHERE campaign_id = c.id)),
    'opened', json((SELECT json_group_array(json_object(
        'id', h.id, 'server_id', h.server_id, 'name', h.name, 'folder', h.folder))
        FROM opened_characters o JOIN characters h ON h.id = o.character_id WHERE campaign_id = c.id AND NOT deleted)),
    'gm_ids', json((SELECT json_group_array(account_id) FROM campaign_gms WHERE campaign_id = c.id)))"""


async def of_server(db: Reader, server_id: int) -> list[Campaign]:
    rows = await db.rows(f"SELECT {AS_JSON} FROM campaigns c WHERE server_id = ? ORDER BY name_key", (server_id,))
    return [Campaign.model_validate_json(row[0]) for row in rows]


async def named(db: Reader, server_id: int, name: str) -> Campaign | None:
    sql = f"SELECT {AS_JSON} FROM campaigns c WHERE server_id = ? AND name_key = ?"
    return next((Campaign.model_validate_json(row[0]) for row in await db.rows(sql, (server_id, name_key(name)))), None)


async def played_in(db: Reader, server_id: int, channel_ids: Collection[int]) -> list[Campaign]:
    """The campaigns of the Salons in these channels and their public threads, latest first."""
    rows = await db.rows(
        f"""SELECT {AS_JSON} FROM campaigns c JOIN salons s ON s.campaign_id = c.id
        WHERE c.server_id = ? AND NOT s.private_thread
            AND coalesce(s.parent_id, s.channel_id) IN (SELECT value FROM json_each(?))
        GROUP BY c.id ORDER BY max(s.id) DESC""",
        (server_id, json.dumps(list(channel_ids))),
    )
    return [Campaign.model_validate_json(row[0]) for row in rows]


async def create(tx: Transaction, server_id: int, name: str, gm_id: int | None, *, age_restricted: bool) -> int:
    campaign_id = await tx.insert(
        "campaigns", server_id=server_id, name=name, name_key=name_key(name), age_restricted=age_restricted
    )
    if gm_id:
        await add_gm(tx, server_id, campaign_id, gm_id)
    return campaign_id


async def rename(tx: Transaction, campaign_id: int, name: str) -> None:
    await tx.update("campaigns", campaign_id, name=name, name_key=name_key(name))


async def instruct(tx: Transaction, campaign_id: int, instructions: str) -> None:
    await tx.update("campaigns", campaign_id, instructions=instructions)


async def mark_mature(tx: Transaction, campaign_id: int) -> None:
    await tx.update("campaigns", campaign_id, mature=True)


async def add_boundary(
    tx: Transaction, server_id: int, campaign_id: int, account_id: int, topic: str, *, is_veil: bool
) -> None:
    await tx.add(
        "boundaries", server_id=server_id, campaign_id=campaign_id, account_id=account_id, is_veil=is_veil, topic=topic
    )


async def remove_boundary(tx: Transaction, boundary_id: int) -> int | None:
    """Gives the account that added it, if it was still there."""
    rows = await tx.rows("DELETE FROM boundaries WHERE id = ? RETURNING account_id", (boundary_id,))
    return int(rows[0][0]) if rows else None


async def set_template(tx: Transaction, campaign_id: int, template: Template) -> None:
    await tx.update("campaigns", campaign_id, template=template.model_dump_json())


async def scenarios(db: Reader, campaign_id: int) -> list[Scenario]:
    rows = await db.rows("SELECT * FROM campaign_scenarios WHERE campaign_id = ? ORDER BY name_key", (campaign_id,))
    return [Scenario(**row) for row in rows]


async def save_scenario(
    tx: Transaction, server_id: int, campaign_id: int, name: str, text: str, *, is_default: bool
) -> None:
    """In place of any of that name."""
    if is_default:
        await tx.run("UPDATE campaign_scenarios SET is_default = 0 WHERE campaign_id = ?", (campaign_id,))
    await tx.run(
        """INSERT INTO campaign_scenarios (server_id, campaign_id, name, name_key, text, is_default)
        VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET name = excluded.name, text = excluded.text, is_default = excluded.is_default""",
        (server_id, campaign_id, name, name_key(name), text, is_default),
    )


async def delete_scenario(tx: Transaction, scenario_id: int) -> None:
    await tx.run("DELETE FROM campaign_scenarios WHERE id = ?", (scenario_id,))


async def add_gm(tx: Transaction, server_id: int, campaign_id: int, account_id: int) -> None:
    await tx.run("INSERT OR IGNORE INTO campaign_gms VALUES (?, ?, ?)", (server_id, campaign_id, account_id))


async def remove_gm(tx: Transaction, campaign_id: int, account_id: int) -> None:
    await tx.run("DELETE FROM campaign_gms WHERE campaign_id = ? AND account_id = ?", (campaign_id, account_id))


async def set_opened(tx: Transaction, campaign_id: int, character: Character, *, opened: bool) -> None:
    await tx.run(
        "DELETE FROM opened_characters WHERE campaign_id = ? AND character_id = ?", (campaign_id, character.id)
    )
    if opened:
        await tx.run("INSERT INTO opened_characters VALUES (?, ?, ?)", (character.server_id, campaign_id, character.id))


async def cast_of(db: Reader, campaign_id: int) -> list[Character]:
    """Everyone who has had a seat in it."""
    rows = await db.rows(
        """SELECT * FROM characters WHERE NOT deleted AND id IN (
            SELECT character_id FROM seats JOIN salons s ON s.id = salon_id WHERE s.campaign_id = ?) ORDER BY id""",
        (campaign_id,),
    )
    return [Character(**row) for row in rows]


async def profiles_in_use(db: Reader, campaign_id: int) -> set[str]:
    rows = await db.rows(
        """SELECT DISTINCT profile FROM seats JOIN salons s ON s.id = salon_id
        WHERE s.campaign_id = ? AND s.state != 'closed' AND status != 'removed' AND profile IS NOT NULL""",
        (campaign_id,),
    )
    return {row[0] for row in rows}
