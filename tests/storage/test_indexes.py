"""A turn costs no more in a long story than in a short one. SQLite's own count of steps measures it."""

import sqlite3
from contextlib import closing

from bot.domain.line import TABLE, Viewer
from bot.storage import messages, outbox, players, salons, turns, views
from tests.support.scene import KIT, SERVER, Scene, house_at

LINES = 100_000
MOST_STEPS = 5000
"""A scan would take several for each line."""


class Counting:
    def __init__(self, connection):
        self.connection, self.steps = connection, 0
        connection.row_factory = sqlite3.Row
        connection.set_progress_handler(self._count, 10)

    def _count(self):
        self.steps += 10

    async def rows(self, sql, values=()):
        return self.connection.execute(sql, values).fetchall()


async def lengthen(house, salon):
    """Players' lines, each with a message and a post to its name."""
    async with house.db.transaction() as tx:
        await tx.run(
            """INSERT INTO lines (server_id, salon_id, audience_id, kind, speaker, text, said_at, message_id)
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :count)
            SELECT :server, :salon, :audience, 'player', 'Kit', 'On.', i, 1000000 + 2 * i FROM n""",
            {"count": LINES, "server": SERVER, "salon": salon.id, "audience": salon.audience_id},
        )
        await tx.run(
            """INSERT INTO posts SELECT message_id + 1, server_id, salon_id, id, NULL, '' FROM lines
            WHERE message_id > 1000000"""
        )
        await tx.run("UPDATE lines SET digest = '' WHERE message_id IN (1000002, 1200000)")


async def test_the_hot_queries_use_their_indexes(tmp_path):
    async with house_at(tmp_path) as house:
        quiet = await Scene.open(house, "Mira", channel_id=200)
        scene = await Scene.open(house, "Mira")
        await scene.say(KIT, "Hello.")
        await house.workers.stop()
        await lengthen(house, await scene.salon())
        await scene.seat("Bram")
        mira, bram = [Viewer(character_id=seat.character.id) for seat in (await scene.salon()).seats]

    with closing(sqlite3.connect(tmp_path / "soiree.db")) as connection:
        db = Counting(connection)
        queries = {
            "the Salon": lambda: salons.get(db, scene.id),
            "news": lambda: views.latest(db, TABLE, scene.id, 50, after=LINES),
            "a view": lambda: views.latest(db, mira, scene.id, 48),
            "an old view": lambda: views.latest(db, mira, scene.id, 48, through=500),
            "a late joiner's view": lambda: views.latest(db, bram, scene.id, 48),
            "a quiet Salon's view": lambda: views.latest(db, mira, quiet.id, 48),
            "a line": lambda: views.line(db, mira, scene.id, 500),
            "a message": lambda: messages.find(db, 1000002),
            "messages": lambda: messages.among(db, [1000002, 1000003]),
            "recent messages": lambda: messages.since(db, scene.id, 1200000),
            "a line's messages": lambda: messages.of_line(db, 500),
            "the last post": lambda: messages.last_post(db, scene.id),
            "the last message": lambda: salons.seen_through(db, scene.id),
            "the outbox": lambda: outbox.waiting(db, scene.id),
            "a player": lambda: players.at_table(db, SERVER, scene.id, KIT.account_id),
            "a turn": lambda: turns.get(db, 1),
        }
        steps = {}
        for name, query in queries.items():
            db.steps = 0
            await query()
            steps[name] = db.steps

    assert {name: count for name, count in steps.items() if count > MOST_STEPS} == {}
    assert steps["a view"] > 0
