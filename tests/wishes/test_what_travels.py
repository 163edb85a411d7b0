"""Whatever is stored of a Salon either goes on with its scene or is meant to stay. A new column must be one of them."""

from bot.domain.salon import Place
from bot.scenes.campaigns import Room
from bot.scenes.story import sequels
from bot.scenes.story.sequels import Readers
from tests.support.scene import GM, Scene

SETTINGS = {
    "state": "paused",
    "pace": "by round",
    "length": "long",
    "chain_cap": 7,
    "scenario": "A storm.",
    "greeting": '{"character_id": null}',
    "begun": 1,
    "feed_channel_id": 900,
    "safeguards": 0,
    "template": '{"name": "Ours"}',
    "mature": 1,
    "has_proxies": 1,
    "dice": '{"results": "always secret"}',
    "tool_switches": '{"search": false}',
    "lantern": '{"style": "woodcut"}',
}
SALONS_OWN = """id server_id campaign_id channel_id parent_id private_thread disclosure audience_id floor opened_after
    skip_through chaptered_through unattended owner_id sources clocked_through"""

SEAT = {
    "status": "silent",
    "profile": "courier",
    "prompt": "(house)",
    "talkativeness": 0.25,
    "seated_by": 5,
    "courier_id": 6,
    "subprompts": '["terse"]',
    "narrates": 1,
}
SEATS_OWN = "id server_id salon_id character_id window_from luck"

HANDED_ON = "seats dressings lore_timers reminders ticks"
READ_WHERE_THEY_ARE = "audiences lines pictures chapters readings scene_corrections"
SETTLED_FIRST = "dispatches errands held_replies flags"
LEFT = """cues drafts enclaves imported_parties imported_scenes informs informs_owed ledger lines_to_review missives
    outbox packets paintings posts prompts runs said_once slots turns"""


async def test_every_table_is_accounted_for(house):
    sql = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name = 'salon_id'"""

    tables = {name for (name,) in await house.db.rows(sql)}

    assert tables == set(f"{HANDED_ON} {READ_WHERE_THEY_ARE} {SETTLED_FIRST} {LEFT}".split())


async def test_every_setting_of_a_salon_and_a_seat_travels(house):
    scene = await Scene.open(house, "Mira")
    async with house.db.transaction() as tx:
        await tx.update("salons", scene.id, **SETTINGS)
        await tx.update("seats", 1, **SEAT)
        await tx.run("INSERT INTO lore_timers SELECT server_id, salon_id, character_id, 1, '{}' FROM seats")

    await scene.do(sequels.go_on, GM, Room(Place(channel_id=300), "next", False, False, (), 0), Readers(True, True))

    for table, settings, own in (("salons", SETTINGS, SALONS_OWN), ("seats", SEAT, SEATS_OWN)):
        [newest] = await house.db.rows(f"SELECT * FROM {table} ORDER BY id DESC LIMIT 1")
        assert newest["id"] == 2
        assert {column: value for column, value in dict(newest).items() if column not in own.split()} == settings
    assert [salon_id for (salon_id,) in await house.db.rows("SELECT salon_id FROM lore_timers")] == [2]
