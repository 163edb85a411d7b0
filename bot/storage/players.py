"""Personas and onlookers."""

import json
from collections.abc import Collection

from bot.domain.people import Persona
from bot.domain.template import Template

from .database import Reader, Transaction

EVERYWHERE = 0


async def standing(db: Reader, server_id: int, salon_id: int, account_id: int) -> tuple[bool, str | None]:
    """Whether an account only looks on, as all do in an Enclave, and the name of its persona in this Salon."""
    looks_on, persona, _ = await at_table(db, server_id, salon_id, account_id)
    return looks_on, persona


async def at_table(db: Reader, server_id: int, salon_id: int, account_id: int) -> tuple[bool, str | None, Template]:
    """Its standing, and the template by which its words are read. One query, since every message begins with it."""
    [row] = await db.rows(
        """SELECT EXISTS (SELECT 1 FROM onlookers WHERE server_id = :server AND account_id = :account)
                OR (SELECT unattended FROM salons WHERE id = :salon),
            (SELECT name FROM personas WHERE server_id = :server AND account_id = :account
                AND campaign_id IN (0, (SELECT campaign_id FROM salons WHERE id = :salon))
            ORDER BY campaign_id DESC LIMIT 1),
            (SELECT coalesce(s.template, c.template) FROM salons s JOIN campaigns c ON c.id = s.campaign_id
            WHERE s.id = :salon)""",
        {"server": server_id, "account": account_id, "salon": salon_id},
    )
    return bool(row[0]), row[1], Template.model_validate_json(row[2] or "{}")


async def personas(db: Reader, server_id: int, campaign_id: int, account_ids: Collection[int]) -> dict[int, Persona]:
    """Each account's persona in a campaign. An onlooker has none."""
    rows = await db.rows(
        """SELECT * FROM personas p WHERE server_id = :server AND campaign_id IN (0, :campaign)
            AND account_id IN (SELECT value FROM json_each(:accounts))
            AND NOT EXISTS (SELECT 1 FROM onlookers WHERE server_id = :server AND account_id = p.account_id)
        ORDER BY campaign_id""",
        {"server": server_id, "campaign": campaign_id, "accounts": json.dumps(list(account_ids))},
    )
    return {row["account_id"]: Persona(**row) for row in rows}


async def onlookers(db: Reader, server_id: int) -> set[int]:
    return {row[0] for row in await db.rows("SELECT account_id FROM onlookers WHERE server_id = ?", (server_id,))}


async def persona_owners(db: Reader, server_id: int, campaign_id: int) -> list[Persona]:
    rows = await db.rows(
        "SELECT * FROM personas WHERE server_id = :server AND (:campaign = 0 OR campaign_id IN (0, :campaign))",
        {"server": server_id, "campaign": campaign_id},
    )
    return [Persona(**row) for row in rows]


async def set_persona(tx: Transaction, server_id: int, campaign_id: int, persona: Persona) -> None:
    await tx.run(
        "INSERT OR REPLACE INTO personas VALUES (?, ?, ?, ?, ?)",
        (server_id, persona.account_id, campaign_id, persona.name, persona.description),
    )


async def clear_persona(tx: Transaction, server_id: int, campaign_id: int, account_id: int) -> None:
    await tx.run(
        "DELETE FROM personas WHERE server_id = ? AND account_id = ? AND campaign_id = ?",
        (server_id, account_id, campaign_id),
    )


async def set_onlooker(tx: Transaction, server_id: int, account_id: int, *, looks_on: bool) -> None:
    if looks_on:
        await tx.run("INSERT OR IGNORE INTO onlookers VALUES (?, ?)", (server_id, account_id))
    else:
        await tx.run("DELETE FROM onlookers WHERE server_id = ? AND account_id = ?", (server_id, account_id))
