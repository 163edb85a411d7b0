"""Files as Quilltap writes them."""

import codecs
import json

import pytest

from bot.domain.errors import SoireeError
from bot.domain.line import GAME_MASTER
from bot.scenes.chronicle import backlog, staff
from bot.storage import characters, jobs, views
from bot.transfer.importing import Conflict, Undecided
from tests.support.model import png
from tests.support.scene import GM, KIT, LOU, SERVER, Scene
from tests.support.staff import remembered
from tests.support.transfer import at, blob, bring, character, document, load, message, seat, single, story, stream, uid

both_layouts = pytest.mark.parametrize("written", [single, stream])


async def sheet_of(house, name):
    return await house.cast.sheet(await house.cast.find(SERVER, name))


@both_layouts
async def test_a_chat_goes_on_with_its_whispers_kept_and_nothing_posted(house, written):
    outcome = await bring(house, written(story()))
    scene = await load(house, *outcome.salon_ids)

    assert (outcome.added, outcome.memories, outcome.lines) == (["Isolde", "Barnaby", "Wren"], 1, 4)
    assert not scene.lines and not house.model.calls and not house.delivery.told
    assert "The Lamp Room" in scene.notices[0]
    isolde, barnaby = await scene.nudge("Isolde"), await scene.nudge("Barnaby")
    assert "Wren: Is the lamp lit?" in barnaby.text
    assert "#mat" in isolde.text and "#mat" not in barnaby.text
    assert "Oilskin coat" in isolde.text
    await scene.say(KIT, "Isolde, what oil does the lamp burn?")
    assert "whale oil" in house.model.voice_calls("Isolde")[-1].text


@both_layouts
async def test_a_file_as_an_editor_saves_it_reads_the_same(house, written):
    content = codecs.BOM_UTF8 + written(story()).replace(b"\n", b"\r\n\r\n").replace(b'"format":', b'"format" : ')
    assert (await bring(house, content, name="STORY.JSON")).lines == 4


async def test_arrays_and_keys_may_come_in_any_order(house):
    data = dict(reversed(story().items()))
    data["chats"] = [dict(reversed(data["chats"][0].items()))]
    content = json.dumps(dict(reversed(json.loads(single(data)).items()))).encode()
    scene = await load(house, *(await bring(house, content)).salon_ids)

    assert "Isolde: Since dusk." in (await scene.nudge("Barnaby")).text


async def test_an_old_character_keeps_its_scenario_looks_and_outfits(house):
    boots = {"id": uid("boots"), "title": "Boots", "types": ["footwear"]}
    old = character(
        "Isolde",
        scenario="A storm.",
        pronouns={"subject": "she", "object": "her", "possessive": "hers"},
        physicalDescriptions=[{"fullDescription": "Tall."}, {"fullDescription": "Short."}],
        systemPrompts=[{"name": "Other", "content": "B"}, {"name": "Main", "content": "A", "isDefault": True}],
        wardrobeItems=[boots, boots | {"id": uid("more boots")}],
        outfitPresets=[{"id": uid("set"), "name": "Rounds", "slots": {"top": None, "footwear": uid("boots")}}],
    )
    await bring(house, single({"characters": [old]}))
    sheet = await sheet_of(house, "Isolde")

    assert (sheet.scenarios[0].text, sheet.appearance, sheet.pronouns) == ("A storm.", "Tall.", "she/her/hers")
    assert [each.name for each in sheet.prompts] == ["Main", "Other"]
    assert {each.title: each.components for each in sheet.wardrobe.items} == {
        "Boots": (),
        "Boots (2)": (),
        "Rounds": (uid("boots"),),
    }


@both_layouts
async def test_a_bundled_vault_goes_before_the_fields(house, written):
    isolde = character("Isolde", characterDocumentMountPointId=uid("vault Isolde"), defaultImageId=uid("face"))
    files = {
        "properties.json": '{"pronouns": null, "aliases": ["Izzy"], "title": null}',
        "description.md": "She trims wicks.",
        "Subprompts/Terse.md": "---\ntitle: Terse\n---\nFew words.",
        "Conversation Summaries/One.md": "All of the whispers.",
    }
    data = {
        "characters": [isolde],
        "documents": [document("Isolde", *each) for each in files.items()],
        "blobs": [blob("Isolde", "photos/me.png", png(), linkId=uid("face"), storedMimeType="image/png")],
    }
    outcome = await bring(house, written(data))
    sheet = await sheet_of(house, "Izzy")

    assert (sheet.name, sheet.description, sheet.subprompts[0].name) == ("Isolde", "She trims wicks.", "Terse")
    assert sheet.portrait.path.read_bytes() == png()
    assert "summaries were left out" in outcome.remarks[0]
    assert not list(house.cast.vaults.rglob("One.md"))


async def test_a_seat_knows_only_what_it_was_there_for(house):
    away, back = ({"participantId": uid("seat Barnaby"), "toStatus": each} for each in ("absent", "active"))
    data = story(
        message(1, "Wren", "#before"),
        message(6, "Wren", "#together"),
        message(7, None, "Barnaby steps out.", systemSender="host", hostEvent=away),
        message(8, "Wren", "#behind"),
        message(9, None, "Barnaby is back.", systemSender="host", hostEvent=back),
        message(10, "Wren", "#lost", to=["Nobody"]),
        message(11, None, "A summary with #everything.", systemSender="librarian"),
        message(12, "Isolde", "#result", role="TOOL"),
        message(13, "Wren", "#after"),
    )
    data["chats"][0]["participants"][1] = seat("Barnaby", createdAt=at(5))
    scene = await load(house, *(await bring(house, single(data))).salon_ids)

    async def heard(name):
        text = (await scene.nudge(name)).text
        return [w for w in ("before", "together", "behind", "lost", "everything", "result", "after") if f"#{w}" in text]

    assert await heard("Barnaby") == ["together", "after"]
    assert await heard("Isolde") == ["before", "together", "behind", "after"]


async def test_a_regenerated_message_is_one_line_with_its_wordings(house):
    first, second = (message(2, "Isolde", f"Take {n}.", swipeGroupId="g", swipeIndex=n) for n in (0, 1))
    [salon_id] = (await bring(house, single(story(first, message(3, "Wren", "Good."), second)))).salon_ids

    lines = await views.latest(house.db, GAME_MASTER, salon_id, 9)
    assert [line.text for line in lines] == ["Take 1.", "Good."]
    assert await views.versions(house.db, GAME_MASTER, salon_id, lines[0].id) == [("Take 0.", None), ("Take 1.", None)]


async def test_a_chat_without_its_cast_finds_them_by_name(house):
    await (await Scene.open(house, channel_id=7)).character("isolde", description="Ours.")
    [chat] = story()["chats"]
    chat["_participantInfo"] = [
        {"participantId": uid(f"seat {name}"), "characterName": name} for name in ("Isolde", "Barnaby", "Wren")
    ]
    outcome = await bring(house, stream({"chats": [chat]}))
    scene = await load(house, *outcome.salon_ids)

    assert outcome.added == ["Barnaby"] and "without a sheet" in outcome.remarks[0]
    assert "Ours." in (await scene.nudge("isolde")).text


async def test_a_long_history_costs_nothing_until_a_gm_asks(house):
    outcome = await bring(house, stream(story(*(message(n, "Wren", f"Line {n}.") for n in range(1, 251)))))
    await staff.resume(house)
    await house.workers.idle()
    scene = await load(house, *outcome.salon_ids)
    await scene.nudge("Isolde")

    assert not house.model.staff_calls()
    assert outcome.jobs == (await jobs.backlog(house.db, (await scene.salon()).campaign.id)).waiting == 30
    await scene.do(backlog.release)
    assert len(house.model.staff_calls()) >= 30


@pytest.mark.parametrize(
    ("conflict", "description", "names", "memories"),
    [
        (Conflict.SKIP, "Old.", ["ISOLDE"], ["Old news."]),
        (Conflict.OVERWRITE, "New.", ["ISOLDE"], ["Old news.", "Fresh news."]),
        (Conflict.DUPLICATE, "Old.", ["ISOLDE", "Isolde (imported)"], ["Old news."]),
    ],
)
async def test_a_name_that_is_taken(house, conflict, description, names, memories):
    def file(name, description, *texts):
        known = [{"characterId": uid(name), "content": text} for text in texts]
        return single({"characters": [character(name, description=description)], "memories": known})

    await bring(house, file("ISOLDE", "Old.", "Old news."))
    scene, newer = await Scene.open(house, "ISOLDE"), file("Isolde", "New.", "Old news.", "Fresh news.")
    with pytest.raises(Undecided, match="ISOLDE"):
        await bring(house, newer)
    await bring(house, newer, conflict=conflict)

    assert description in (await scene.nudge("ISOLDE")).text
    assert [each.name for each in (await house.cast.survey(SERVER))[0] if "isolde" in each.name.lower()] == names
    assert [each.text for each in await remembered(scene, "ISOLDE")] == memories


async def test_a_players_own_character_is_never_overwritten(house):
    own = await (await Scene.open(house)).character("Isolde")
    async with house.db.transaction() as tx:
        await characters.set_owner(tx, own.id, KIT.account_id)
    with pytest.raises(SoireeError, match="player's own"):
        await bring(house, single(story()), conflict=Conflict.OVERWRITE)


async def test_scenes_can_join_a_campaign_whose_cast_then_recalls_them(house):
    here = await Scene.open(house, campaign="Ours")
    outcome = await bring(house, single(story()), campaign=(await here.salon()).campaign)
    staff.index(house, *outcome.salon_ids)
    await here.seat("Isolde")
    await here.say(KIT, "Isolde, where is the key?")

    assert "under the #mat" in here.prompt
    assert len(await house.db.rows("SELECT 1 FROM campaigns")) == 1


async def test_only_its_gm_loads_a_scene_and_a_manager_claims_the_operators(house):
    [theirs] = (await bring(house, single(story()), by=LOU)).salon_ids
    [nobodys] = (await bring(house, single(story()), by=None, conflict=Conflict.SKIP)).salon_ids

    for salon_id, person in ((theirs, GM), (nobodys, LOU)):
        with pytest.raises(SoireeError, match="No such scene"):
            await load(house, salon_id, by=person)
    assert (await (await load(house, nobodys)).salon()).campaign.gm_ids == (GM.account_id,)
    with pytest.raises(SoireeError, match="No such scene"):
        await load(house, nobodys, 101)
