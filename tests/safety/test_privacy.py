"""Joining, DMs, export, erasure and retention."""

import io
import json
import zipfile
from datetime import timedelta
from itertools import count
from random import Random

import pytest

from bot.scenes import estate, housekeeping
from bot.scenes.chronicle import remembering
from bot.scenes.players import personas, privacy
from bot.scenes.safety import boundaries
from bot.storage import erasures
from tests.support.confidences import ask, mail, open_to_questions, whisper
from tests.support.party import Answer
from tests.support.safety import dms
from tests.support.scene import GM, KIT, LOU, SERVER, Scene, house_at
from tests.support.staff import chatter, end_chapter, quiet_scene, remembered, tell_tale, tell_tale_of_lines

MARKER = "zqxjkv"


def files_with(home, marker):
    return [path.name for path in home.rglob("*") if path.is_file() and marker.encode() in path.read_bytes().lower()]


async def erase(party, member):
    return await (await (await party.run(member, "privacy")).click("Erase my words")).click("Erase for good")


async def test_a_server_can_ask_for_a_click_first(party):
    await party.open("Mira")
    await party.run(party.gm, "server players", join_by_click=True)
    await party.say(party.kit, f"Hello, {MARKER}.")
    assert party.model.calls == [] and files_with(party.home, MARKER) == []
    assert "join first" in await party.run(party.kit, "whisper", to="Mira", text="Psst.")

    page = Answer(party.kit, await party.kit.click(party.channel.history()[-1], label="Read and join"))
    await page.click("Join")
    await party.say(party.kit, "Hello again.")
    [(shown,)] = await party.house.db.rows("SELECT shown FROM consents")
    assert len(party.posts()) == 1 and shown in page


async def test_with_dms_off_a_whisper_waits_in_the_inbox(party):
    await party.open("Mira")
    await party.say(party.lou, "Hello.")
    await (await party.run(party.lou, "privacy")).click("Turn DMs off")
    await party.run(party.kit, "whisper", to="Lou", text="The key is under the mat.")

    assert dms(party.lou) == "" and "under the mat" in await party.run(party.lou, "inbox")


async def test_an_export_has_ones_own_words_and_nobody_elses(party):
    await party.open("Mira")
    await party.run(party.kit, "persona set", name="Wren")
    await party.say(party.kit, "Mine aloud.")
    await party.run(party.kit, "whisper", to="Mira", text="Mine in private.")
    await party.say(party.lou, "Lou's.")
    _, content = await (await (await party.run(party.kit, "privacy")).click("Export my words")).file()

    stored = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("your-words.json"))
    assert [line["text"] for line in stored["lines"]] == ["Mine aloud.", "Mine in private."]
    assert stored["personas"][0]["name"] == "Wren"


async def test_all_that_can_be_written_through_discord_is_erased(party):
    await party.open("Mira")
    await party.run(party.gm, "server players", own_characters=2)
    await party.run(party.kit, "persona set", name=f"Wren {MARKER}", description=MARKER)
    for name in ("Pip", "Dot"):
        await (await party.run(party.kit, "mine submit")).submit(name=name, description=MARKER)
    await (await party.run(party.gm, "character submissions")).click("Approve")
    await party.run(party.gm, "salon seat", character="Pip", status="silent")
    party.model.voice = "I see."
    await party.menu(party.lou, "Report", await party.say(party.kit, f"Mira, {MARKER}."))
    await party.run(party.kit, "line regenerate", hint=MARKER)
    await party.run(party.kit, "report", reason=MARKER)
    await party.run(party.lou, "whisper", to=f"Wren {MARKER}", text="Who are you?")
    await party.run(party.gm, "inform", to=f"Wren {MARKER}", text="You are cold.")
    await party.run(party.gm, "campaign open-to-questions", character="Odile")
    await party.run(party.kit, "ask", character="Odile", question=MARKER, public=True)
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.say(party.lou, "Mira, well?")
    await party.gm.click(party.channel.history()[-1], label="Get packet")
    await party.run(party.kit, "xcard", topic=MARKER)
    assert files_with(party.home, MARKER)

    await erase(party, party.kit)
    assert files_with(party.home, MARKER) == []
    await party.restart()
    assert files_with(party.home, MARKER) == [], "catching up brings nothing back"


@pytest.mark.parametrize("seed", range(3))
async def test_an_erasure_reaches_every_note_and_index_of_a_long_story(tmp_path, seed):
    chance = Random(seed)
    async with house_at(tmp_path, seed=seed) as house:
        house.model.staff, house.model.voice = tell_tale, "I see."
        scene = await Scene.open(house, "Mira")
        await open_to_questions(scene, "Oracle")
        await scene.say(LOU, "I speak of #lanterns.")
        for number in range(40):
            text = f"{'Rain and more rain. ' * chance.randrange(40)}#{MARKER}{number % 3}"
            match chance.choice(["say", "say", "edit", "whisper", "mail", "ask", "limit", "chatter"]):
                case "say":
                    await scene.say(KIT, text)
                case "edit":
                    await scene.edit(KIT, await scene.say(KIT, text), "Never mind.")
                case "whisper" | "mail" as way:
                    await (whisper if way == "whisper" else mail)(scene, KIT, "Mira", text)
                case "ask":
                    await ask(scene, KIT, "Oracle", text)
                case "limit":
                    house.clock.now += timedelta(minutes=10)
                    await scene.do(boundaries.add, KIT, f"{MARKER}{number}", is_veil=False)
                case "chatter":
                    await chatter(house, scene.id, 40, LOU.account_id, LOU.name)
            await scene.settle()
        tainted = next(each for each in await remembered(scene, "Mira") if MARKER in each.text)
        await remembering.pin(house, tainted, pinned=True)

        assert await privacy.erase(house, KIT)
        assert files_with(tmp_path, MARKER) == []
        await scene.settle()
        assert "#lanterns" in (await scene.nudge("Mira")).text and files_with(tmp_path, MARKER) == []


async def test_a_reply_in_flight_does_not_save_erased_words_again(house, tmp_path):
    scene = await Scene.open(house, "Mira")
    slow = await scene.ponder(KIT, MARKER)
    await privacy.erase(house, KIT)
    slow.finish()
    await scene.settle()

    assert files_with(tmp_path, MARKER) == []


async def test_an_erasure_outlives_a_crash_and_a_large_file_is_scrubbed_at_night(tmp_path, monkeypatch):
    monkeypatch.setattr(privacy, "SCRUBBED_AT_ONCE", 0)
    async with house_at(tmp_path) as house:
        await (await Scene.open(house, "Mira")).say(KIT, MARKER)
        async with house.db.transaction() as tx:
            await erasures.add(tx, SERVER, KIT.account_id, house.clock().timestamp())

    async with house_at(tmp_path) as house:
        await housekeeping.each_minute(house)
        await house.workers.idle()
        await housekeeping.each_night(house)
        assert files_with(tmp_path, MARKER) == []


async def test_old_lines_are_forgotten_and_the_channel_keeps_its_posts(house, tmp_path):
    house.model.staff = tell_tale_of_lines
    scene = await quiet_scene(house, "Mira")
    await estate.set_rules(house, SERVER, keep_days=30)
    house.model.says(f"I said #{MARKER}.")
    await scene.nudge("Mira")
    await end_chapter(scene)
    await scene.wait(days=31)
    await scene.say(KIT, "This is new.")
    await housekeeping.each_night(house)
    await scene.settle()

    assert files_with(tmp_path, MARKER) == [] and scene.texts == [f"I said #{MARKER}."]
    assert "This is new." in (await scene.nudge("Mira")).text


async def test_a_server_is_purged_thirty_days_after_the_bot_left_it(house, tmp_path):
    gone = await Scene.open(house, "Mira")
    await gone.character("Bram", description=MARKER)
    await gone.say(KIT, MARKER)
    await end_chapter(gone)
    await personas.adopt(house, KIT, None, MARKER, "")
    elsewhere = GM.model_copy(update={"server_id": 2})
    kept = await Scene.open(house, "Mira", channel_id=200, gm=elsewhere)

    async def days_pass(days, present):
        await housekeeping.take_roll(house, present)
        house.clock.now += timedelta(days=days)
        await housekeeping.each_night(house)

    for days, present in ((29, {2}), (2, {SERVER, 2}), (29, {2})):
        await days_pass(days, present)
        assert files_with(tmp_path, MARKER)
    await days_pass(1, {2})

    assert files_with(tmp_path, MARKER) == [] and await house.db.rows("PRAGMA foreign_key_check") == []
    await kept.say(elsewhere, "Still here?")
    assert len(kept.lines) == 1


async def test_a_limit_that_was_lifted_is_erased_too(party):
    await party.open("Mira")
    await party.run(party.kit, "limits add", topic=MARKER)
    await party.run(party.gm, "limits remove", topic=MARKER)
    await erase(party, party.kit)

    assert files_with(party.home, MARKER) == []


async def test_an_inform_that_was_posted_is_erased_too(party):
    await party.open("Mira")
    told = await party.run(party.gm, "inform", to="everyone", text=MARKER)
    await told.click(next(label for label in told.controls if label.startswith("Post")))
    await erase(party, party.gm)

    assert files_with(party.home, MARKER) == []


async def test_an_erased_characters_farewell_does_not_keep_its_name(party):
    await party.open("Mira")
    await party.run(party.gm, "server players", own_characters=1)
    await (await party.run(party.kit, "mine submit")).submit(name=MARKER)
    await (await party.run(party.gm, "character submissions")).click("Approve")
    await party.run(party.gm, "salon seat", character=MARKER)
    ticks = count()
    party.house.clock = lambda: party.env.now() + timedelta(milliseconds=next(ticks))
    await erase(party, party.kit)

    assert files_with(party.home, MARKER) == []


async def test_an_erasure_does_not_depend_on_our_clock_keeping_up_with_discords(house, tmp_path):
    await (await Scene.open(house, "Mira")).say(KIT, MARKER)
    house.clock.now -= timedelta(minutes=1)
    await privacy.erase(house, KIT)

    assert files_with(tmp_path, MARKER) == []


async def test_an_export_has_the_cards_that_still_wait(party):
    await party.run(party.gm, "server players", own_characters=1)
    await (await party.run(party.kit, "mine submit")).submit(name="Pip", description=MARKER)
    _, content = await (await (await party.run(party.kit, "privacy")).click("Export my words")).file()

    assert MARKER.encode() in zipfile.ZipFile(io.BytesIO(content)).read("waiting/1-card.json")


async def test_a_persona_is_not_kept_for_someone_who_has_not_joined(party):
    await party.open("Mira")
    await party.run(party.gm, "server players", join_by_click=True)

    assert "join first" in await party.run(party.kit, "persona set", name="Wren", description=MARKER)
    assert files_with(party.home, MARKER) == []
