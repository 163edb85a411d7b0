"""Importing and exporting, as a GM and the operator do it."""

import asyncio
import json

from typer.testing import CliRunner

from bot.cli.main import app
from bot.domain.enclave import Terms
from bot.storage import enclaves
from tests.support.chat_logs import log
from tests.support.transfer import character, single, story, stream


def upload(content, name="story.qtap"):
    return name, content


async def test_a_scene_is_imported_into_this_channel_and_goes_on(party):
    answer = await party.run(party.gm, "salon import", file=upload(stream(story())))

    assert "Added 3 characters" in answer and "1 scene with 4 lines" in answer and "open here" in answer
    assert not party.posts()
    await party.say(party.kit, "Isolde, are you awake?")
    assert party.lines()[0][0] == "Isolde"
    assert "Since dusk." in party.model.voice_calls("Isolde")[0].text


async def test_character_import_asks_only_on_a_conflict(party):
    def file(description):
        return upload(single({"characters": [character("Isolde", description=description)]}))

    first = await party.run(party.gm, "character import", file=file("First."))
    assert "Added 1 character: Isolde" in first and not first.controls

    second = await party.run(party.gm, "character import", file=file("Second."))
    assert list(second.controls) == ["Skip", "Overwrite", "Duplicate"]
    assert "Overwrote 1 character" in await second.click("Overwrite")
    assert "Second." in await party.run(party.gm, "character show", character="Isolde")


async def test_an_imported_scene_can_be_rewound_and_reported_on(party):
    await party.run(party.gm, "salon import", file=upload(single(story())))
    assert "/salon rewind" in await party.run(party.gm, "line regenerate")
    await (await party.run(party.gm, "salon rewind")).click("Undo 1")
    assert not party.lines()
    assert "I hear" not in await party.prompt("Isolde")
    await party.run(party.gm, "salon import", file=upload(single(story())), conflict="skip", campaign="story")
    for command in ("campaign list", "salon status", "recap", "memory backlog"):
        assert "<#0>" not in await party.run(party.gm, command)


async def test_a_bad_file_is_explained(party):
    assert "/salon import" in await party.run(party.gm, "character import", file=upload(log(), "chat.jsonl"))
    assert "cut short" in await party.run(party.gm, "character import", file=upload(single(story())[:-9]))
    assert "neither" in await party.run(party.gm, "salon import", file=upload(b"Dear diary", "notes.txt"))
    assert "game master" in await party.run(party.kit, "salon import", file=upload(single(story())))


async def test_a_campaign_is_exported_and_loaded_in_a_thread(party):
    await party.open("Odile", campaign="Tides")
    await party.run(party.kit, "whisper", to="Odile", text="A #secret.")
    name, content = await (await party.run(party.gm, "campaign export")).file()
    assert name == "Tides.qtap"

    answer = await party.run(party.gm, "salon import", file=upload(content), conflict="duplicate", campaign="Copy")
    assert "/salon load" in answer
    assert await party.suggest(party.gm, "salon load", "scene") == ["salon · Copy"]
    assert "already open" in await party.run(party.gm, "salon load", scene="salon")
    thread = party.thread("again")
    await party.run(party.gm, "salon load", channel=thread, scene="salon")
    assert "#secret" in await party.prompt("Odile (imported)", channel=thread)


async def test_an_enclave_arrives_as_one_with_its_caps_and_no_schedule(party):
    await party.open("Odile", campaign="Tides")
    await party.run(party.gm, "enclave create", cast="Odile, Fenwick", topic="The ledger", turns=2, cron="0 4 * * *")

    for campaign, into in (("Tides", "Copy"), ("Copy", "Again")):  # The second time, it has not been loaded.
        _, content = await (await party.run(party.gm, "campaign export", campaign=campaign)).file()
        await party.run(party.gm, "salon import", file=upload(content), conflict="skip", campaign=into)
    assert b'"chatType":"autonomous","budgetMaxTurns":2' in content

    thread = party.thread("again")
    assert "Enclave is open" in await party.run(party.gm, "salon load", channel=thread, scene="ledger · Again")
    enclave = await enclaves.get(party.house.db, party.house.salon_ids[thread.id])
    assert (enclave.terms, enclave.run) == (Terms(turns=2), None)
    await party.run(party.gm, "enclave start", channel=thread)
    assert party.model.voice_calls()


async def test_an_autonomous_room_becomes_an_enclave_within_its_ranges(party):
    data = story()
    data["chats"][0] |= {"chatType": "autonomous", "budgetMaxTurns": 10**9, "budgetMaxWallClockMs": 90_000}

    assert "Enclave is open" in await party.run(party.gm, "salon import", file=upload(single(data)))
    enclave = await enclaves.get(party.house.db, party.house.salon_ids[party.channel.id])
    assert enclave.terms == Terms(turns=10_000, minutes=2)


async def test_another_campaigns_gm_can_neither_export_it_nor_import_into_it(party):
    await party.open("Odile", campaign="Tides")
    rival = party.member("Rue", manage_guild=True)

    assert "not a game master of that" in await party.run(rival, "campaign export")
    assert "not a game master of that" in await party.run(
        rival, "salon import", file=upload(single(story())), campaign="tides"
    )


async def test_a_character_is_exported_with_only_the_memories_that_follow_it(party):
    await party.open("Odile")
    await party.run(party.gm, "memory add", character="Odile", text="She hates eels.")
    await party.run(party.gm, "memory add", character="Odile", text="She hid the deed.", only_here=True)
    _, content = await (await party.run(party.gm, "character export", character="Odile", format="qtap")).file()

    data = json.loads(content)["data"]
    assert [each["content"] for each in data["memories"]] == ["She hates eels."]
    assert [each["relativePath"] for each in data["blobs"]] == ["images/avatar.png"]


def soiree(home, *arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"SOIREE_HOME": str(home)})


def test_the_operator_imports_and_exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.umask", lambda mask: 0)
    home, file = tmp_path / "home", tmp_path / "Lamps.qtap"
    file.write_bytes(single(story()))

    assert "--server" in soiree(home, "import", file).output
    assert "campaign “Lamps”" in soiree(home, "import", file, "--server", 5).output
    again = soiree(home, "import", file)
    assert again.exit_code == 1 and "--conflict" in again.output
    assert "Campaigns: Lamps" in soiree(home, "export").output
    assert "already there" in soiree(home, "export", "--campaign", "lamps").output
    assert soiree(home, "export", "--campaign", "lamps", "-o", "out.qtap").exit_code == 0
    assert "1 scene with 4 lines" in soiree(tmp_path / "other", "import", "out.qtap", "--server", 6).output


async def test_beside_the_bot_the_operator_can_export_and_not_import(party, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.umask", lambda mask: 0)
    await party.open("Odile")

    assert (await asyncio.to_thread(soiree, party.home, "export", "--character", "odile")).output == "Odile.qtap\n"
    assert "bot is running" in (await asyncio.to_thread(soiree, party.home, "import", "Odile.qtap")).output
