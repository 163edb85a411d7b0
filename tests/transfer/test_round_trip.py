"""A story that is exported and imported goes on as if it had never moved."""

import json
from contextlib import asynccontextmanager

import pytest

from bot.characters import subprompts as subprompt_files
from bot.characters import wardrobe as wardrobe_files
from bot.characters.layout import Vault
from bot.domain.character import Passage
from bot.domain.document import Entry
from bot.domain.line import GAME_MASTER
from bot.domain.lore import Form, Owner, Scope
from bot.domain.people import Persona
from bot.domain.salon import Length, Place
from bot.domain.state import StateChange, Tier
from bot.domain.template import BUILT_IN
from bot.domain.wardrobe import Item, Slot
from bot.scenes import beginning, running, seating
from bot.scenes.campaigns import Room
from bot.scenes.chronicle import remembering
from bot.scenes.pascal import keeping, table, workshop
from bot.scenes.players import privacy
from bot.scenes.safety import boundaries
from bot.scenes.story import narrating, sequels, story_clock
from bot.storage import campaigns, confidences, documents, lore, players, salons, shared_tools, state, views, wardrobe
from bot.transfer.importing import Conflict
from bot.transfer.qtap.writing import Layout
from tests.support.confidences import ask, inform, mail, open_to_questions, told, whisper
from tests.support.model import png
from tests.support.scene import GM, KIT, LOU, SERVER, Scene, house_at
from tests.support.staff import end_chapter, quiet_scene, remembered, tell_tale_of_lines
from tests.support.transfer import bring, load, taken

CAST = ("Ansel", "Brisa", "Corvin")


@asynccontextmanager
async def another(house):
    """Its ids run ahead of the first house's, so that one which was not translated would show."""
    (home := house.home / "another").mkdir()
    async with house_at(home, clock=house.clock) as other:
        elsewhere = await quiet_scene(other, "Zed", "Yara", channel_id=900)
        await end_chapter(elsewhere)
        other.model.calls.clear()
        other.model.staff = tell_tale_of_lines
        yield other


async def a_long_story(house):
    house.model.staff = tell_tale_of_lines
    earlier = await quiet_scene(house, "Ansel", channel_id=101, campaign="Tides")
    await earlier.say(KIT, "The #ferry sank off the point, with its cargo of bells.")
    await earlier.do(running.close)

    scene = await quiet_scene(house, "Ansel", "Brisa", "Dunya", campaign="Tides")
    salon, ansel = await scene.salon(), await scene.character("Ansel")
    folder = house.cast.folder(ansel)
    await house.cast.edit(ansel, "pronouns", "they/them")
    (folder / "images").mkdir()
    (folder / "images" / "avatar.png").write_bytes(png())
    (folder / "Core").mkdir()
    (folder / "Core" / "Creed.md").write_text("Never leave the helm.")
    terse = subprompt_files.add_subprompt(Vault(folder), Passage(name="Terse", text="Use few words."))
    subprompt_files.add_subprompt(Vault(folder), Passage(name="Florid", text="Use many words."))
    coat, cap = (Item(id=title, title=title, slots=(Slot.TOP,), default=title == "Coat") for title in ("Coat", "Cape"))
    wardrobe_files.write_items(folder, [coat, cap])
    book = json.dumps({"entries": [{"keys": ["bells"], "content": "The bells are #cursed."}]}).encode()
    async with house.db.transaction() as tx:
        await salons.tick(tx, scene.id, ansel.id, [terse.key])
        await campaigns.instruct(tx, salon.campaign.id, "It is always autumn.")
        await campaigns.set_template(tx, salon.campaign.id, BUILT_IN[1])
        await players.set_persona(tx, SERVER, 0, Persona(account_id=KIT.account_id, name="Kit", description="A diver."))
        await wardrobe.share(tx, SERVER, salon.campaign.id, Item(id="sash", title="Guild sash", slots=(Slot.TOP,)))
        await wardrobe.add(tx, salon, ansel.id, ["Cape", "sash"])
        await lore.attach(tx, SERVER, Owner(Scope.CAMPAIGN, salon.campaign.id), Form.BOOK, "bells.json", book)
    await scene.do(beginning.set_scenario, "Fog on the quay.")
    await scene.do(boundaries.add, LOU, "spiders", is_veil=False)
    await scene.adjust(length=Length.SHORT)

    await whisper(scene, KIT, "Ansel", "I hid the #ledger in the bell tower.")
    await scene.delete(await scene.say(LOU, "A line that is #taken back."))
    await scene.say(LOU, "We meet at the #chapel.")
    await scene.nudge("Brisa")
    await scene.do(remembering.correct, "The quay", "Dusk", "Brisa: mending nets")
    await end_chapter(scene, more=5)
    await scene.seat("Corvin")
    await seating.retire(house, await scene.character("Dunya"))
    await whisper(scene, LOU, "Brisa", "Kit owes the #smugglers.")
    await end_chapter(scene, more=1)
    await scene.do(remembering.add, ansel, "Ansel fears deep water.", only_here=False, pinned=True)
    await open_to_questions(scene, "Oracle")
    await ask(scene, KIT, "Oracle", "Who rang the bells?")
    await scene.nudge("Corvin")
    await scene.regenerate()
    await inform(scene, "Brisa", "You smell smoke.")
    await inform(scene, "Ansel, Corvin", "The tide is wrong.", standing=True)
    await scene.say(KIT, "What of the ferry, the bells and the ledger?")
    return scene


@pytest.mark.parametrize("layout", Layout)
async def test_every_seat_gets_the_same_next_prompt(house, layout):
    scene = await a_long_story(house)
    async with another(house) as other:
        outcome = await bring(other, await taken(scene, layout))
        moved = await load(other, *outcome.unfinished_ids)

        assert (outcome.campaign, outcome.jobs, outcome.remarks) == ("Tides", 0, [])
        assert not other.model.calls
        assert not moved.lines
        house.model.voice = other.model.voice = lambda call: f"{call.speaker} nods."
        prompts = {}
        for name in CAST * 2:
            here, there = await scene.nudge(name), await moved.nudge(name)
            assert there.request == here.request
            prompts.setdefault(name, there.text)

    for words in ("#ledger", "#ferry", "#cursed", "Use few words", "Cape", "Guild sash", "deep water", "tide is wrong"):
        assert words in prompts["Ansel"]
    for words in ("smell smoke", "#smugglers", "always autumn", "spiders", "A diver", "Fog on the quay", "#chapel"):
        assert words in prompts["Brisa"]
    assert "#ledger" not in prompts["Brisa"] + prompts["Corvin"]


async def test_state_documents_tools_the_clock_a_narrator_and_earlier_parts_travel(house):
    earlier = await quiet_scene(house, "Ansel", "Teller", channel_id=101)
    teller, ansel = await earlier.character("Teller"), await earlier.character("Ansel")
    tool = {
        "name": "omen",
        "description": "Read the sky.",
        "outcomes": [{"when": True, "message": "Rain.", "state": "info"}],
    }
    await earlier.do(workshop.add, None, "omen.tool.json", json.dumps(tool).encode())
    await earlier.do(narrating.appoint, GM, teller, narrates=True)
    await earlier.do(story_clock.set_to, GM, "Midsummer, 20:00")
    await earlier.do(keeping.put, GM, Tier.SCENE, "gold", 12)
    await earlier.do(keeping.put, GM, Tier.CAMPAIGN, "crew", {"hands": ["Kit"]})
    await earlier.say(KIT, "We leave the #inn.")
    room = Room(Place(channel_id=100), "road", False, False, (), 0)
    await earlier.do(sequels.go_on, GM, room, sequels.Readers(none_new=True, none_left_out=True))
    scene = Scene(house, house.salon_ids[100])
    await scene.say(KIT, "Two hours later, we reach the ford.")
    await scene.do(table.roll, KIT, "2d6", "luck", table.Showing())
    await whisper(scene, KIT, "Ansel", "The #map is false.")
    async with house.db.transaction() as tx:
        entry = Entry(path="Log.md", text="Day one.", written_at=house.clock())
        await documents.add(tx, await scene.salon(), ansel.id, entry, None)

    async with another(house) as other:
        moved = await load(other, *(await bring(other, await taken(scene, only_it=True))).unfinished_ids)
        house.model.voice = other.model.voice = lambda call: f"{call.speaker} nods."
        for name in ("Ansel", "Teller"):
            here, there = await scene.nudge(name), await moved.nudge(name)
            assert there.request == here.request
        assert "#inn" in there.text and "#map" in there.text and "Midsummer, 22:00" in there.text
        assert await moved.do(keeping.describe) == await scene.do(keeping.describe)
        campaign_id = (await moved.salon()).campaign.id
        assert list(await shared_tools.of_campaign(other.db, campaign_id)) == ["omen"]
        written = await documents.of_character(other.db, campaign_id, (await moved.character("Ansel")).id)
        assert written.at("log.md").text == "Day one."


async def test_a_count_that_has_moved_is_still_taken_back_step_by_step(house):
    scene = await quiet_scene(house, "Ansel")
    for value, step in ((5, 5), (7, 2)):
        await scene.say(KIT, f"I find {step} coins.")
        [line] = await views.latest(house.db, GAME_MASTER, scene.id, 1)
        change = StateChange(tier=Tier.SCENE, path=("gold",), value=value, step=step)
        async with house.db.transaction() as tx:
            await state.add_with(tx, await scene.salon(), [change], line.id, None)

    moved = await load(house, *(await bring(house, await taken(scene), conflict=Conflict.SKIP)).salon_ids, 102)
    first, _ = await views.latest(house.db, GAME_MASTER, moved.id, 2)
    async with house.db.transaction() as tx:
        await state.take_back(tx, first.id)
    assert [row[0] for row in await house.db.rows("SELECT value FROM state_changes ORDER BY id")] == ["5", "7", "2"]


async def test_a_second_move_loses_nothing_either(house):
    scene = await a_long_story(house)
    first = await bring(house, await taken(scene), conflict=Conflict.SKIP)
    second = await bring(house, await taken(Scene(house, first.salon_ids[0])), conflict=Conflict.SKIP)
    moved = await load(house, second.salon_ids[1], 102)

    assert (first.campaign, second.campaign) == ("Tides (2)", "Tides (2) (2)")
    assert (await moved.nudge("Brisa")).request == (await scene.nudge("Brisa")).request


async def test_one_scene_takes_along_nothing_of_the_others(house):
    scene = await a_long_story(house)
    unrelated = await quiet_scene(house, "Ansel", channel_id=102, campaign="Elsewhere")
    await unrelated.say(KIT, "The #volcano wakes.")
    await end_chapter(unrelated)

    assert b"#volcano" not in await taken(scene)
    assert b"#ferry" in await taken(scene)
    assert b"#ferry" not in await taken(scene, only_it=True)
    assert b"#taken" not in await taken(scene)


async def test_an_unread_letter_is_read_after_the_move(house):
    scene = await quiet_scene(house, "Ansel")
    await open_to_questions(scene, "Oracle")
    await mail(scene, KIT, "Oracle", "Come by the #north road.")
    async with another(house) as other:
        moved = await load(other, *(await bring(other, await taken(scene))).salon_ids)
        await moved.seat("Oracle")
        assert "#north" in (await moved.nudge("Oracle")).text


async def test_accounts_in_a_file_are_given_nothing(house):
    scene = await quiet_scene(house, "Ansel")
    await whisper(scene, KIT, "Ansel", "A #secret.")
    async with another(house) as other:
        moved = await load(other, *(await bring(other, await taken(scene), by=LOU)).salon_ids, by=LOU)
        salon = await moved.salon()

        assert salon.campaign.gm_ids == (LOU.account_id,)
        assert not salon.floor.players
        assert not await confidences.inbox(other.db, KIT.account_id, SERVER)
        assert not await confidences.last_whisper(other.db, KIT.account_id)
        assert not told(moved, KIT) + told(moved, GM)


async def test_an_erasure_reaches_imported_words_and_their_notes(house):
    scene = await a_long_story(house)
    async with another(house) as other:
        moved = await load(other, *(await bring(other, await taken(scene))).unfinished_ids)
        await privacy.erase(other, LOU)
        await moved.settle()

        left = await taken(moved)
        assert b"#ledger" in left
        assert b"#smugglers" not in left and b"#chapel" not in left and b'"Lou"' not in left


async def test_an_old_file_does_not_bring_erased_words_back(house):
    scene = await a_long_story(house)
    old = await taken(scene)
    await privacy.erase(house, LOU)
    await scene.settle()
    calls = len(house.model.calls)

    outcome = await bring(house, old, conflict=Conflict.SKIP)
    moved = await load(house, *outcome.unfinished_ids, 102)

    assert "erased" in outcome.remarks[0]
    assert not any("#smugglers" in memory.text for memory in await remembered(moved, "Brisa"))
    left = await taken(moved)
    assert b"#smugglers" not in left and b"#chapel" not in left and b'"Lou"' not in left
    assert len(house.model.calls) == calls
