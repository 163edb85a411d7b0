"""All that is stored of one person in one server, for them to take away."""

from typing import Any

from .database import Reader

_THEIRS = "server_id = :server AND account_id = :account"
_QUERIES = {
    "lines": """SELECT datetime(said_at, 'unixepoch') AS said_at, CAST(s.channel_id AS TEXT) AS channel, speaker, way,
        addressee, text, imported FROM lines l INDEXED BY lines_by_account JOIN salons s ON s.id = l.salon_id
        WHERE l.account_id = :account AND l.server_id = :server AND text != '' AND kind != 'notice' ORDER BY l.id""",
    "personas": f"SELECT name, description FROM personas WHERE {_THEIRS}",
    "lines_and_veils": f"SELECT iif(is_veil, 'veil', 'line') AS kind, topic FROM boundaries WHERE {_THEIRS}",
    "informs": f"""SELECT datetime(given_at, 'unixepoch') AS given_at, addressee, text FROM informs
        WHERE {_THEIRS} AND text != ''""",
    "state_set": f"SELECT datetime(at, 'unixepoch') AS at, tier, path, value FROM state_changes WHERE {_THEIRS}",
    "documents_written_by_hand": f"SELECT path, text FROM document_entries WHERE {_THEIRS}",
    "pictures_asked_for": f"""SELECT datetime(asked_at, 'unixepoch') AS at, genre, subject FROM paintings
        WHERE {_THEIRS}""",
    "reports_made": """SELECT datetime(at, 'unixepoch') AS at, reason FROM flags
        WHERE server_id = :server AND reporter_id = :account""",
    "copies_kept_for_moderators": f"""SELECT datetime(at, 'unixepoch') AS at, text FROM flags
        WHERE {_THEIRS} AND text != ''""",
    "mutes_and_bans": f"SELECT datetime(until, 'unixepoch') AS until FROM sanctions WHERE {_THEIRS}",
    "reminders": """SELECT CAST(s.channel_id AS TEXT) AS channel, hours FROM reminders r
        JOIN salons s ON s.id = salon_id WHERE r.server_id = :server AND account_id = :account""",
    "consents": f"SELECT datetime(at, 'unixepoch') AS at, shown FROM consents WHERE {_THEIRS}",
    "characters": f"""SELECT name FROM characters WHERE server_id = :server AND owner_id = :account AND NOT deleted
        UNION ALL SELECT name FROM submissions WHERE {_THEIRS}""",
}


async def of_account(db: Reader, server_id: int, account_id: int) -> dict[str, list[dict[str, Any]]]:
    values = {"server": server_id, "account": account_id}
    return {title: [dict(row) for row in await db.rows(sql, values)] for title, sql in _QUERIES.items()}
