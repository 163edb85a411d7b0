"""Years of play from one season of it, by copying its rows in bulk.

The first ten seasons lengthen the open Salon. Each further one is a closed Salon with a character of its own, ten to a
campaign. In the copies every fiftieth line is a whisper, and every reply has a turn and an entry in the ledger.
"""

import sqlite3
from contextlib import closing

from bot.storage.search_index import PASSAGES_PER_LINE

SEASONS_TOGETHER = 10
WHISPER_EVERY = 50
SEASON_SECONDS = 3 * 86400
MESSAGES_APART = 1 << 46
"""About five hours, in Discord's ids."""


def make_room(file, lines):
    """Before the season is played, so that its copies can come earlier in the story."""
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE sqlite_sequence SET seq = seq + ? WHERE name = 'lines'", (lines,))
        db.execute("UPDATE salons SET chaptered_through = (SELECT seq FROM sqlite_sequence WHERE name = 'lines')")
        return db.execute("SELECT chaptered_through FROM salons").fetchone()[0]


def repeat(file, after, seasons, gm_id):
    """The season is all lines after `after`. Gives the house's counts."""
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN")
        triggers = db.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'").fetchall()
        for name, _ in triggers:
            db.execute(f"DROP TRIGGER {name}")
        copier = _Copier(db, after, gm_id)
        for season in reversed(range(1, seasons)):
            copier.copy_season(season)
        copier.finish()
        for _, sql in triggers:
            db.execute(sql)
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
        tables = ("characters", "salons", "lines", "memories")
        return {table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}


class _Copier:
    def __init__(self, db, after, gm_id):
        self._db, self._after, self._gm_id, self._campaign = db, after, gm_id, None
        self._span = self._one("SELECT max(id) FROM lines") - after
        self._last = {
            table: self._one(f"SELECT max(id) FROM {table}") for table in ("chapters", "readings", "memories")
        }
        self._cast = [row[0] for row in db.execute("SELECT id FROM characters ORDER BY id DESC")]

    def _one(self, sql):
        return self._db.execute(sql).fetchone()[0]

    def _copy(self, table, where, /, **changes):
        """Gives the last new row's id."""
        columns = [row[1] for row in self._db.execute(f"PRAGMA table_info({table})")]
        values = ", ".join(str(changes.get(column, f'"{column}"')) for column in columns)
        return self._db.execute(f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {where}").lastrowid

    def _place(self, season):
        """The campaign, Salon, audience and character of a season."""
        audience = self._one("SELECT audience_id FROM salons WHERE id = 1")
        if season < SEASONS_TOGETHER:
            return 1, 1, audience, self._one("SELECT character_id FROM seats WHERE salon_id = 1")
        if not self._campaign or season % SEASONS_TOGETHER == SEASONS_TOGETHER - 1:
            name = f"'annals {season}'"
            self._campaign = self._copy("campaigns", "id = 1", id="NULL", name=name, name_key=name)
            self._copy("campaign_gms", "campaign_id = 1", campaign_id=self._campaign)
        character = self._cast[season % len(self._cast)]
        last = self._after + self._span * (1 - season)
        closed = {"state": "'closed'", "channel_id": season, "chaptered_through": last}
        salon = self._copy("salons", "id = 1", id="NULL", campaign_id=self._campaign, **closed)
        self._copy("seats", "salon_id = 1", id="NULL", salon_id=salon, character_id=character)
        copy = self._copy("audiences", f"id = {audience}", id="NULL", salon_id=salon)
        self._copy("audience_members", f"audience_id = {audience}", audience_id=copy, character_id=character)
        self._db.execute("UPDATE salons SET audience_id = ? WHERE id = ?", (copy, salon))
        return self._campaign, salon, copy, character

    def _confidants(self, season, salon, character):
        """The game master is one in the open Salon, and otherwise somebody else."""
        account = self._gm_id if salon == 1 else season
        members = f"'confidants {season}'"
        audience = self._copy("audiences", "id = 1", id="NULL", salon_id=salon, public=0, members=members)
        for member in ((character, None), (None, account)):
            self._db.execute(
                """INSERT INTO audience_members (server_id, audience_id, character_id, account_id)
                SELECT server_id, id, ?, ? FROM audiences WHERE id = ?""",
                (*member, audience),
            )
        return audience

    def copy_season(self, season):
        campaign, salon, audience, character = self._place(season)
        aside = self._confidants(season, salon, character)
        back, earlier = season * self._span, season * SEASON_SECONDS
        message_id, whispered = f"message_id - {season * MESSAGES_APART}", f"id % {WHISPER_EVERY} = 0"
        self._copy(
            "lines",
            f"id > {self._after}",
            id=f"id - {back}",
            salon_id=salon,
            audience_id=f"iif({whispered}, {aside}, {audience})",
            private=whispered,
            way=f"iif({whispered}, 'whisper', way)",
            addressee=f"iif({whispered}, 'Gwen', '')",
            character_id=f"iif(character_id, {character}, NULL)",
            follows=f"follows - {back}",
            said_at=f"said_at - {earlier}",
            message_id=message_id,
        )
        aloud = f"line_id > {self._after} AND NOT line_{whispered}"
        self._copy("posts", aloud, message_id=message_id, salon_id=salon, line_id=f"line_id - {back}")
        whispered = f"id / {PASSAGES_PER_LINE} % {WHISPER_EVERY} = 0"
        self._copy(
            "passages",
            f"id >= {(self._after + 1) * PASSAGES_PER_LINE}",
            id=f"id - {back * PASSAGES_PER_LINE}",
            campaign_id=campaign,
            audience_id=f"iif({whispered}, {aside}, {audience})",
            public=f"NOT {whispered}",
            words=f"replace(words, '1x', '{campaign}x')",
        )

        def renumbered(column, table):
            return f"{column} + {season * self._last[table]}"

        def copy_notes(table, **changes):
            self._copy(table, f"id <= {self._last[table]}", id=renumbered("id", table), **changes)

        span = {column: f"{column} - {back}" for column in ("first_line", "last_line", "told_after")}
        parent = renumbered("parent_id", "chapters")
        copy_notes("chapters", salon_id=salon, audience_id=audience, parent_id=parent, **span)
        copy_notes("readings", salon_id=salon, character_id=character, **span)
        copy_notes(
            "memories",
            character_id=character,
            campaign_id=campaign,
            reading_id=renumbered("reading_id", "readings"),
            behind=renumbered("behind", "memories"),
            noted_at=f"noted_at - {earlier}",
            source_ids=f"(SELECT json_group_array(value - {back}) FROM json_each(source_ids))",
        )
        self._copy(
            "memory_vectors", f"memory_id <= {self._last['memories']}", memory_id=renumbered("memory_id", "memories")
        )

    def finish(self):
        for index, which in (("public_words", "public"), ("private_words", "NOT public")):
            self._db.execute(f"INSERT INTO {index} ({index}) VALUES ('delete-all')")
            self._db.execute(f"INSERT INTO {index} (rowid, words) SELECT id, words FROM passages WHERE {which}")
        last = self._one("SELECT max(id) FROM turns")
        for statement in (
            f"""INSERT INTO turns (server_id, salon_id, character_id, state, input_ids, asker_ids, began_at)
            SELECT server_id, salon_id, character_id, 'saved', json_array(follows), json_array({self._gm_id}), said_at
            FROM lines WHERE kind = 'character' AND turn_id IS NULL""",
            f"""INSERT INTO ledger (server_id, salon_id, character_id, turn_id, purpose, model, at, tokens, settled)
            SELECT server_id, salon_id, character_id, id, 'voice', 'voice', began_at, 1000, 1 FROM turns
            WHERE id > {last}""",
            f"INSERT INTO askers SELECT server_id, {self._gm_id}, began_at, id, 1 FROM turns WHERE id > {last}",
        ):
            self._db.execute(statement)
