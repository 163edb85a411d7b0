import io
import json
import zipfile

import pytest

from bot.domain.people import Person
from bot.scenes.pascal import workshop
from bot.scenes.players import privacy
from bot.scenes.speaking.tools import TOOLS
from bot.scenes.wardrobe import keeping
from bot.storage import salons
from tests.support.confidences import written_call
from tests.support.courier import packet, paste, placeholders
from tests.support.lantern import light
from tests.support.pascal import definition
from tests.support.safety import hire_concierge
from tests.support.wardrobe import CLOTHES

NOTE = '{"path": "orders", "text": "Guard the #vault."}'


@pytest.fixture
async def salon(party):
    await party.open("Mira")
    return party


async def run(party, tool, **options):
    return await party.run(party.gm, "tools run", tool=tool, **options)


async def test_tools_are_ticked_in_a_list_or_switched_by_name(salon):
    panel = await salon.run(salon.gm, "tools list")
    assert "Off:" not in panel and "once they can apply: `whisper`" in panel

    panel = await salon.run(salon.gm, "tools switch", tool="write_document", state="off")
    ticked = {*panel.options("Tools that are on", chosen=True), "write_document"} - {"whisper"}
    panel = await panel.choose("Tools that are on", *ticked)
    assert "Offered: `write_document`\n" in panel and panel.text.endswith("Off: `whisper`")
    await salon.restart()
    assert '"write_document"' in await salon.prompt("Mira")

    await salon.run(salon.gm, "tools switch", tool="Write Document", state="default")
    assert "<tool" not in await salon.prompt("Mira")
    panel = await salon.run(salon.gm, "tools switch", tool="all", state="off")
    assert panel.options("Tools that are on", chosen=True) == []
    assert "There are: `whisper`" in await salon.run(salon.gm, "tools switch", tool="teleport", state="on")


async def test_a_game_master_writes_lists_reads_and_deletes(salon):
    assert "Nothing has been written" in await salon.run(salon.gm, "documents list")
    form = await run(salon, "write_document")
    assert "Written in orders.md" in await form.submit(path="orders", text="Guard the #vault.")

    assert "**Mira**, orders.md: 17 characters" in await salon.run(salon.gm, "documents list")
    assert await salon.suggest(salon.gm, "documents read", "path", character="Mira") == ["orders.md"]
    page = await salon.run(salon.gm, "documents read", character="mira", path="Orders")
    assert "#vault" in page and f"by <@{salon.gm.id}>" in page
    assert "That is for" in await salon.run(salon.moderator, "documents read", character="Mira", path="orders")
    copy = await privacy.export(salon.house, Person(account_id=salon.gm.id, server_id=salon.guild.id, name="Gale"))
    words = json.loads(zipfile.ZipFile(io.BytesIO(copy)).read("your-words.json"))
    assert words["documents_written_by_hand"] == [{"path": "orders.md", "text": "Guard the #vault."}]

    gone = await salon.run(salon.gm, "documents delete", character="Mira", path="orders")
    assert await gone.file() == ("orders.md", b"Guard the #vault.")
    assert "no such document" in await salon.run(salon.gm, "documents read", character="Mira", path="orders")


async def test_a_private_run_reaches_neither_the_table_nor_a_model(salon):
    await run(salon, "write_document", arguments=NOTE)
    before = salon.notices()

    found = await run(salon, "search", arguments="what to guard")

    assert "#vault" in found and found.controls == {}
    assert salon.notices() == before and salon.model.calls == [] and "#vault" not in await salon.prompt("Mira")


async def test_a_public_run_is_attributed_and_its_result_is_posted_once_the_game_master_has_read_it(salon):
    await run(salon, "write_document", arguments=NOTE)

    found = await run(salon, "read_document", arguments="orders", public=True)
    assert f"Prospero runs `read_document` for Mira, at the word of <@{salon.gm.id}>." in salon.notices()
    assert "#vault" not in salon.notices() and not salon.lines()

    await found.click("Post it for the table")
    posted = salon.channel.history()[-1].content
    assert "Guard the #vault." in posted and "Run by Gale" in posted and not salon.model.calls
    assert "Prospero: orders.md" in await salon.prompt("Mira")


async def test_the_older_tools_run_by_hand_too(salon):
    await keeping.Own(salon.house, await salon.character("Mira")).write(CLOTHES)
    await salon.say(salon.kit, "Good evening.")

    await run(salon, "whisper", arguments='{"to": "Kit", "message": "#Run."}')
    await run(salon, "wear", arguments="rain cloak", public=True)

    assert "#Run." in await salon.run(salon.kit, "inbox") and "#Run" not in salon.notices()
    assert "Mira now wears: Rain cloak" in salon.notices()


@pytest.mark.parametrize(
    ("tool", "options", "advice"),
    [
        ("teleport", {"character": "Mira"}, "There is no tool"),
        ("search", {"arguments": "tides"}, "under `character`"),
        ("write_document", {"character": "Mira", "arguments": "Rain."}, 'takes `{"path": "…", "text": "…"}`'),
        ("read_document", {"character": "Mira", "arguments": "../Bram/description"}, "not within your own"),
        ("wear", {"character": "Mira", "arguments": "hat"}, "nothing to work on"),
    ],
)
async def test_a_run_that_cannot_work_says_why_and_posts_nothing(party, tool, options, advice):
    await party.open("Mira", "Bram")

    assert advice in await run(party, tool, public=True, **options) and "Prospero" not in party.notices()


async def test_a_tool_runs_while_a_courier_turn_waits(salon):
    await salon.run(salon.gm, "salon seat", character="Mira", profile="courier")
    await salon.run(salon.gm, "tools switch", tool="all", state="on")
    await salon.say(salon.kit, "Good evening.")
    carried = await packet(salon)
    assert '"write_document"' in carried and '"search"' not in carried

    await run(salon, "write_document", arguments=NOTE)
    await (await run(salon, "search", arguments="guard", public=True)).click("Post it for the table")
    assert len(placeholders(salon)) == 1

    assert "There is no such tool" in await paste(salon, written_call("search", query="vault"))
    assert "Delivered" in await paste(
        salon, f"Evening. {written_call('write_document', path='diary', text='Kit came.')}"
    )
    assert salon.lines()[-1] == ("Mira", "Evening.") and "diary.md" in await salon.run(salon.gm, "documents list")


BY_HAND = {
    "whisper": ('{"to": "Kit", "message": "Run."}', "Delivered to Kit"),
    "send_letter": ('{"to": "Bram", "message": "Come."}', "Delivered to Bram"),
    "ask": ('{"to": "Bram", "question": "When?"}', "Bram answers"),
    "wear": ("rain cloak", "Rain cloak"),
    "take_off": ("rain cloak", "Wool jacket"),
    "roll": ("2d6", "2d6"),
    "game_state": ('{"key": "gold", "value": 5}', ""),
    "custom_tool": ("dig", "Dig"),
    "write_document": (NOTE, "orders.md"),
    "search": ("guard", "#vault"),
    "list_documents": (None, "orders.md"),
    "read_document": ("orders", "#vault"),
    "delete_document": ("orders", "Deleted"),
    "show_picture": ("the pier", "picture"),
}


@pytest.mark.parametrize("public", [False, True])
async def test_every_tool_runs_by_hand_and_the_courier_turn_still_waits(salon, public):
    await light(salon)
    await salon.character("Bram")
    await salon.run(salon.gm, "campaign open-to-questions", character="Bram")
    await keeping.Own(salon.house, await salon.character("Mira")).write(CLOTHES)
    here = await salons.in_channel(salon.house.db, salon.channel.id)
    await workshop.add(salon.house, here, None, "dig.tool.json", json.dumps(definition()).encode())
    await salon.run(salon.gm, "salon seat", character="Mira", profile="courier")
    await salon.say(salon.kit, "Good evening.")
    await packet(salon)
    [waiting] = placeholders(salon)

    assert set(BY_HAND) == set(TOOLS)
    for tool, (arguments, result) in BY_HAND.items():
        answer = await run(salon, tool, public=public, **({"arguments": arguments} if arguments else {}))
        assert result in answer and ("Nothing was done" in answer) == (tool == "show_picture" and not public)
        assert (f"runs `{tool}`" in salon.notices()) == public
        assert [each.id for each in placeholders(salon)] == [waiting.id]

    assert "Delivered" in await paste(salon, "Evening.") and salon.lines() == [("Mira", "Evening.")]
    assert len(salon.model.painted) == public and not placeholders(salon)


async def test_a_game_master_sees_what_is_withheld_and_gives_back_what_still_holds(salon):
    said = await salon.say(salon.kit, "Good evening. Keep a diary.")
    for text in ("Kit came.", "It rains."):
        salon.model.says(f"Hm. {written_call('write_document', path='diary', text=text)}")
        await salon.prompt("Mira")
    await salon.kit.delete(said)

    assert "2 withheld" in await salon.run(salon.gm, "documents list")
    diary = {"character": "Mira", "path": "diary"}
    assert "has it back" in await salon.run(salon.gm, "documents restore", entry=2, **diary)
    assert "not withheld" in await salon.run(salon.gm, "documents restore", entry=2, **diary)
    assert "**withheld**\nKit came." in await salon.run(salon.gm, "documents read", **diary)
    read = await run(salon, "read_document", arguments="diary")
    assert "It rains." in read and "Kit came." not in read


async def test_an_enclave_is_allowed_to_delete_when_it_is_opened_or_later(party):
    await party.open("Odile")
    options = {"cast": "Odile, Fenwick", "topic": "The ferry is late.", "gap": 60, "destructive": True}
    await party.run(party.gm, "enclave create", **options)
    [thread] = party.channel.threads
    assert "may use tools that delete" in await party.run(party.gm, "enclave status", channel=thread)

    await party.run(party.gm, "enclave edit", channel=thread, destructive=False)

    assert "destructive: True`: `delete_document`" in await party.run(party.gm, "tools list", channel=thread)


async def test_a_form_that_is_refused_comes_back(salon):
    refused = await (await run(salon, "write_document")).submit(path="personality", text="A long speech.")

    assert "not yours to change" in refused and b"A long speech." in (await refused.file())[1]


async def test_a_document_that_the_concierge_holds_is_for_game_masters_alone(salon):
    await hire_concierge(salon, "hold")
    await salon.run(salon.gm, "tools switch", tool="write_document", state="on")
    salon.model.says(f"Hm. {written_call('write_document', path='diary', text='I #hate the duke.')}")
    await salon.say(salon.kit, "Good evening.")

    assert "Nothing has been written" in await salon.run(salon.gm, "documents list")
    assert "Nothing" in await salon.run(salon.moderator, "moderate review")
    assert "the duke" in await salon.run(salon.gm, "moderate review")


async def test_a_roll_by_hand_reaches_the_table_only_in_public(salon):
    before = salon.notices()
    assert "1d20" in await run(salon, "roll", arguments="1d20") and salon.notices() == before

    await run(salon, "roll", arguments="2d6", public=True)
    assert "Prospero runs `roll`" in salon.notices() and "2d6" in salon.notices()


async def test_every_tool_can_be_switched_and_has_a_form_or_needs_none(salon):
    for name, spec in TOOLS.items():
        panel = await salon.run(salon.gm, "tools switch", tool=name, state="off")
        assert f"`{name}`" in panel.text.partition("Off: ")[2]
        assert list((await run(salon, name)).controls) == [*spec.fields, *spec.optional]
