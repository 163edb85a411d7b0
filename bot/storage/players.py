"""Who plays, and as whom."""

import json
from collections.abc import Collection
from typing import NamedTuple

from bot.domain.people import Persona
from bot.domain.safety import Standing
from bot.domain.template import Template

from .database import Reader, Transaction

EVERYWHERE = 0


_STANDING = """CASE
    WHEN EXISTS (SELECT 1 FROM onlookers WHERE server_id = :server AND account_id = {account}) THEN 'onlooker'
    WHEN EXISTS (SELECT 1 FROM sanctions WHERE server_id = :server AND account_id = {account}
        AND campaign_id IN (0, (SELECT campaign_id FROM salons WHERE id = :salon))) THEN 'barred'
    WHEN (SELECT json_extract(rules, '$.join_by_click') FROM servers WHERE id = :server)
        AND NOT EXISTS (SELECT 1 FROM consents WHERE server_id = :server AND account_id = {account}) THEN 'unjoined'
    ELSE 'player' END"""


class AtTable(NamedTuple):
    standing: Standing
    """In an Enclave, all look on."""
    persona: str | None
    template: Template
    """By which its words are read."""

    @property
    def plays(self) -> bool:
        return self.standing == Standing.PLAYER


async def at_table(db: Reader, server_id: int, salon_id: int, account_id: int) -> AtTable:
    """One query, since every message begins with it."""
    [row] = await db.rows(
        f"""SELECT iif((SELECT unattended FROM salons WHERE id = :salon), 'onlooker',
                {_STANDING.format(account=":account")}),
            (SELECT name FROM personas WHERE server_id = :server AND account_id = :account
                AND campaign_id IN (0, (SELECT campaign_id FROM salons WHERE id = :salon))
            ORDER BY campaign_id DESC LIMIT 1),
            (SELECT coalesce(s.template, c.template) FROM salons s JOIN campaigns c ON c.id = s.campaign_id
            WHERE s.id = :salon)""",
        {"server": server_id, "account": account_id, "salon": salon_id},
    )
    return AtTable(Standing(row[0]), row[1], Template.model_validate_json(row[2] or "{}"))


async def sitting_out(db: Reader, server_id: int, salon_id: int, account_ids: Collection[int]) -> set[int]:
    rows = await db.rows(
        f"SELECT e.value FROM json_each(:accounts) e WHERE {_STANDING.format(account='e.value')} != 'player'",
        {"server": server_id, "salon": salon_id, "accounts": json.dumps(list(account_ids))},
    )
    return {row[0] for row in rows}


async def has_onlookers(db: Reader, server_id: int) -> bool:
    return bool(await db.rows("SELECT 1 FROM onlookers WHERE server_id = ? LIMIT 1", (server_id,)))


async def personas(
    db: Reader, server_id: int, campaign_id: int, account_ids: Collection[int], strangers: Collection[int] = ()
) -> dict[int, Persona]:
    """Each account's persona in a campaign. An onlooker has none, and nor has anyone who is muted there.

    `strangers` are known only from an import, so the persona that they keep for the whole server is not given."""
    rows = await db.rows(
        """SELECT * FROM personas p WHERE server_id = :server AND campaign_id IN (0, :campaign)
            AND account_id IN (SELECT value FROM json_each(:accounts))
            AND (campaign_id OR account_id NOT IN (SELECT value FROM json_each(:strangers)))
            AND NOT EXISTS (SELECT 1 FROM onlookers WHERE server_id = :server AND account_id = p.account_id)
            AND NOT EXISTS (SELECT 1 FROM sanctions s WHERE s.server_id = :server AND s.account_id = p.account_id
                AND s.campaign_id IN (0, :campaign))
        ORDER BY campaign_id""",
        {"server": server_id, "campaign": campaign_id, "accounts": json.dumps(list(account_ids))}
        | {"strangers": json.dumps(list(strangers))},
    )
    return {row["account_id"]: Persona(**row) for row in rows}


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


async def consent(tx: Transaction, server_id: int, account_id: int, now: float, shown: str) -> None:
    await tx.run("INSERT OR REPLACE INTO consents VALUES (?, ?, ?, ?)", (server_id, account_id, now, shown))


async def takes_dms(db: Reader, server_id: int, account_id: int) -> bool:
    sql = "SELECT 1 FROM closed_doors WHERE server_id = ? AND account_id = ?"
    return not await db.rows(sql, (server_id, account_id))


async def set_dms(tx: Transaction, server_id: int, account_id: int, *, wanted: bool) -> None:
    if wanted:
        await tx.run("DELETE FROM closed_doors WHERE server_id = ? AND account_id = ?", (server_id, account_id))
    else:
        await tx.run("INSERT OR IGNORE INTO closed_doors VALUES (?, ?)", (server_id, account_id))


async def proxies(db: Reader, server_id: int, account_id: int) -> list[str]:
    """The names under which an account has played by proxy."""
    sql = "SELECT DISTINCT speaker FROM lines WHERE proxied AND NOT imported AND account_id = ? AND server_id = ?"
    return [row[0] for row in await db.rows(sql, (account_id, server_id))]


async def last_proxy(db: Reader, salon_id: int, account_id: int) -> str:
    """The one that it last spoke aloud as here. Empty if it spoke as itself."""
    rows = await db.rows(
        """SELECT iif(proxied, speaker, '') FROM lines INDEXED BY lines_by_account
        WHERE account_id = ? AND salon_id = ? AND kind = 'player' AND NOT private AND text != ''
        ORDER BY id DESC LIMIT 1""",
        (account_id, salon_id),
    )
    return str(rows[0][0]) if rows else ""


async def answers_since(db: Reader, server_id: int, account_id: int, since: float) -> int:
    sql = "SELECT count(*) FROM askers WHERE server_id = ? AND account_id = ? AND at >= ?"
    return int((await db.rows(sql, (server_id, account_id, since)))[0][0])
