"""Taking words out for good: one person's, a server's oldest, or all of a server's."""

import json
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from . import state
from .database import Database, Reader, Transaction

BATCH = 100
SOMEONE = "someone"


class Erasure(NamedTuple):
    id: int
    server_id: int
    account_id: int
    at: float
    """What was said after it stays."""


async def add(tx: Transaction, server_id: int, account_id: int, at: float) -> Erasure:
    # A line bears Discord's time, and our clock may be behind it.
    sql = "SELECT max(said_at) FROM lines INDEXED BY lines_by_account WHERE account_id = ? AND server_id = ?"
    at = max(at, (await tx.rows(sql, (account_id, server_id)))[0][0] or at)
    return Erasure(
        await tx.insert("erasures", server_id=server_id, account_id=account_id, at=at), server_id, account_id, at
    )


async def unfinished(db: Reader) -> list[Erasure]:
    return [Erasure(*row) for row in await db.rows("SELECT id, server_id, account_id, at FROM erasures WHERE NOT done")]


async def lines_by(db: Reader, erasure: Erasure) -> list[int]:
    """The next few. A line that no model wrote for one of the person's own characters came from its card.

    The Host names such a character once more when the erasure itself takes it out of a scene."""
    rows = await db.rows(
        """SELECT id FROM lines WHERE account_id = :account_id AND server_id = :server_id
            AND (said_at <= :at OR (kind = 'host' AND way = 'aloud'))
        UNION ALL SELECT l.id FROM characters c JOIN seats s ON s.character_id = c.id
        CROSS JOIN lines l ON l.salon_id = s.salon_id AND l.text != '' AND l.kind != 'notice'
        WHERE c.owner_id = :account_id AND c.server_id = :server_id AND l.character_id = c.id AND l.turn_id IS NULL
        LIMIT :count""",
        erasure._asdict() | {"count": BATCH},
    )
    return [row[0] for row in rows]


async def lines_before(db: Reader, server_id: int, moment: float) -> list[int]:
    """The next few."""
    sql = "SELECT id FROM lines INDEXED BY lines_by_age WHERE server_id = ? AND said_at < ? AND text != '' LIMIT ?"
    return [row[0] for row in await db.rows(sql, (server_id, moment, BATCH))]


async def blank(tx: Transaction, server_id: int, line_ids: Collection[int], *, posts_too: bool) -> None:
    """The rows stay, so that catching up does not bring them back. Triggers withdraw what was made from them."""
    among = "IN (SELECT value FROM json_each(:lines))"
    statements = [
        f"DELETE FROM paintings WHERE NOT :posts_too AND line_id {among}",
        f"DELETE FROM document_entries WHERE id IN (SELECT entry_id FROM document_sources WHERE line_id {among})",
        # A GM's edit or pin has made these independent of their reading.
        f"""DELETE FROM memories WHERE server_id = :server AND (reading_id IS NULL OR pinned)
            AND EXISTS (SELECT 1 FROM json_each(source_ids) WHERE value {among})""",
        f"""UPDATE lines SET text = '', struck = 1, pictures = 0, account_id = NULL, proxied = 0, addressee = '',
            speaker = iif(kind = 'player', '', speaker), digest = NULL WHERE id {among}""",
        *(f"DELETE FROM {table} WHERE line_id {among}" for table in ("versions", "pictures", "flags", "cues")),
        f"UPDATE outbox SET superseded = '[]' WHERE line_id {among}"
        if posts_too
        else f"DELETE FROM outbox WHERE line_id {among}",
        f"DELETE FROM posts WHERE NOT :posts_too AND line_id {among}",
        "INSERT OR IGNORE INTO scrub_owed VALUES (1)",
    ]
    for statement in statements:
        await tx.run(statement, {"server": server_id, "lines": json.dumps(list(line_ids)), "posts_too": posts_too})


async def forget_prompts(tx: Transaction, server_id: int) -> None:
    """Any of a server's may quote any line of its campaign, or a persona."""
    await tx.run("DELETE FROM prompts WHERE server_id = ?", (server_id,))
    await tx.run("UPDATE packets SET outdated = 1 WHERE server_id = ?", (server_id,))
    await tx.run(
        """DELETE FROM held_replies WHERE server_id = :server AND EXISTS (
            SELECT 1 FROM turns t, json_each(t.input_ids) i JOIN lines l ON l.id = i.value
            WHERE t.id = held_replies.turn_id AND l.struck AND l.speaker = '')""",
        {"server": server_id},
    )


async def drop_informs_and_flags_before(tx: Transaction, server_id: int, moment: float) -> None:
    await tx.run(
        """UPDATE informs SET text = '', addressee = '', withdrawn = 1 WHERE server_id = ? AND given_at < ?
            AND text != '' AND id NOT IN (SELECT inform_id FROM informs_owed)""",
        (server_id, moment),
    )
    await tx.run("DELETE FROM flags WHERE server_id = ? AND at < ?", (server_id, moment))
    await tx.run("DELETE FROM document_entries WHERE server_id = ? AND written_at < ?", (server_id, moment))
    sql = "DELETE FROM paintings WHERE server_id = ? AND asked_at < ? AND genre = 'picture' AND NOT withdrawn"
    await tx.run(sql, (server_id, moment))


async def finish(tx: Transaction, erasure: Erasure) -> None:
    """All else that the person wrote, and the names that they went by."""
    theirs = "server_id = :server_id AND account_id = :account_id"
    statements = [
        f"""UPDATE lines SET addressee = '{SOMEONE}' WHERE private AND addressee != ''
            AND audience_id IN (SELECT audience_id FROM audience_members WHERE {theirs})""",
        f"""UPDATE lines SET addressee = '{SOMEONE}' WHERE id IN (
            SELECT a.id FROM salons s CROSS JOIN lines a INDEXED BY questions_by_salon
                ON a.salon_id = s.id AND a.way = 'question'
            JOIN lines q ON q.id = a.answers WHERE s.server_id = :server_id AND q.speaker = '')""",
        f"""UPDATE informs SET addressee = '{SOMEONE}' WHERE server_id = :server_id AND (salon_id, text) IN (
            SELECT salon_id, text FROM lines WHERE private AND kind = 'notice'
                AND audience_id IN (SELECT audience_id FROM audience_members WHERE {theirs}))""",
        """DELETE FROM held_replies WHERE server_id = :server_id AND EXISTS (
            SELECT 1 FROM json_tree(speech) WHERE key = 'account_id' AND value = :account_id)""",
        f"""UPDATE audiences SET members = 'erased ' || id
            WHERE id IN (SELECT audience_id FROM audience_members WHERE {theirs} AND proxy != '')""",
        f"UPDATE audience_members SET proxy = '' WHERE {theirs}",
        f"UPDATE paintings SET withdrawn = 1 WHERE {theirs} AND genre = 'picture'",
        f"UPDATE paintings SET account_id = NULL WHERE {theirs}",
        f"DELETE FROM informs_owed WHERE inform_id IN (SELECT id FROM informs WHERE {theirs})",
        f"UPDATE informs SET text = '', addressee = '', withdrawn = 1 WHERE {theirs}",
        "UPDATE flags SET reason = '', reporter_id = 0 WHERE server_id = :server_id AND reporter_id = :account_id",
        """DELETE FROM dispatches WHERE server_id = :server_id AND json_extract(cue, '$.account_id') = :account_id
            AND json_extract(cue, '$.hint') != ''""",
        *(
            f"DELETE FROM {table} WHERE {theirs}"
            for table in (
                "personas",
                "boundaries",
                "cues",
                "flags",
                "drafts",
                "submissions",
                "reminders",
            )
        ),
        """UPDATE characters SET name = '', name_key = '', folder = '', owner_id = NULL
            WHERE server_id = :server_id AND owner_id = :account_id AND deleted""",
        "DELETE FROM prompts WHERE server_id = :server_id",
        "UPDATE erasures SET done = 1 WHERE id = :id",
        "INSERT OR IGNORE INTO scrub_owed VALUES (1)",
    ]
    for statement in statements:
        await tx.run(statement, erasure._asdict())
    await state.forget_words_of(tx, erasure.server_id, erasure.account_id)


async def purge(db: Database, server_id: int) -> None:
    """Every row of a server, in one transaction."""
    tables = await db.rows(
        """SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name = 'server_id'"""
    )

    def job(connection: sqlite3.Connection) -> None:
        # Children go with their parents anyway, and looking for them would read a table for each row.
        connection.execute("PRAGMA foreign_keys = OFF")
        try:
            with connection:
                for [table] in tables:
                    connection.execute(f"DELETE FROM {table} WHERE server_id = ?", (server_id,))
                connection.execute("DELETE FROM servers WHERE id = ?", (server_id,))
                connection.execute("INSERT OR IGNORE INTO scrub_owed VALUES (1)")
        finally:
            connection.execute("PRAGMA foreign_keys = ON")

    await db.maintain(job)


async def size(db: Reader) -> int:
    return int((await db.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))[0][0])


async def owes_scrub(db: Reader) -> bool:
    return bool(await db.rows("SELECT 1 FROM scrub_owed"))


async def scrub(db: Database) -> None:
    """Deleted words stay in the search index until it is merged, in the gaps of pages until the file is written anew,
    and in the write-ahead log until that is cut to nothing."""

    def job(connection: sqlite3.Connection) -> None:
        with connection:
            for index in ("public_words", "private_words"):
                connection.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
        connection.execute("VACUUM")
        [(busy, _, _)] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        if not busy:
            with connection:
                connection.execute("DELETE FROM scrub_owed")

    await db.maintain(job)
