import pytest

from bot.domain.request import Completion, ToolCall
from bot.enclaves import founding
from bot.llm.profiles import Profile
from bot.scenes.speaking.tools import TOOLS
from bot.scenes.story import narrating
from tests.support.confidences import told, whisper, written_call
from tests.support.enclave import Enclave, estate_at
from tests.support.scene import GM, KIT, house_at
from tests.support.staff import end_chapter, quiet_scene
from tests.support.tools import offered, put_in_vault, switch, write, written

READING = {"search", "list_documents", "read_document"}


async def test_each_tool_is_offered_once_it_can_apply(house):
    scene = await quiet_scene(house, "Mira")
    assert await offered(scene, "Mira") == set()

    await end_chapter(scene)
    assert await offered(scene, "Mira") == {"search"}

    await switch(scene, write_document=True)
    await write(scene, "Mira", "Rain.")
    assert await offered(scene, "Mira") == {*READING, "write_document", "delete_document"}


@pytest.mark.parametrize(
    ("said", "is_offered"),
    [("Put that in your Diary.", True), ("Write it down!", True), ("The intermediary noted it, journalist.", False)],
)
async def test_writing_is_offered_once_it_is_spoken_of(house, said, is_offered):
    scene = await quiet_scene(house, "Mira")
    await scene.say(KIT, said)

    assert ("write_document" in await offered(scene, "Mira")) == is_offered


async def test_a_model_with_native_tools_is_asked_to_spare_them_and_an_effect_costs_no_second_call(tmp_path):
    async with house_at(tmp_path, profiles=[Profile(name="default", model="scripted", native_tools=True)]) as house:
        scene = await quiet_scene(house, "Mira")
        await scene.say(KIT, "Write that down.")
        call = ToolCall(id="1", name="write_document", arguments={"path": "diary", "text": "Rain."})
        scene.model.says(Completion(text="There.", tool_calls=(call,)))
        await scene.nudge("Mira")

        [only] = scene.model.voice_calls()
        assert "Most replies need no tool" in only.text and await written(scene, "Mira") == {"diary.md": "Rain."}


async def test_knowledge_in_its_vault_gives_only_that_character_something_to_read(scene):
    await put_in_vault(scene, "Mira", {"Knowledge/Tides.md": "They turn."})

    assert await offered(scene, "Mira") - await offered(scene, "Bram") == READING


async def test_the_offer_then_holds_still(scene):
    await write(scene, "Mira", "Rain.")
    scene.model.says(f"Gone. {written_call('delete_document', path='diary')}")
    await scene.nudge("Mira")
    await whisper(scene, KIT, "Mira", "Psst.")
    await end_chapter(scene, more=2)
    await scene.nudge("Mira")

    assert len({call.request.messages[0].text for call in scene.model.voice_calls()[1:]}) == 1


async def test_a_switch_holds_in_one_salon_until_it_is_put_back(scene, house):
    other = await quiet_scene(house, "Mira", "Bram", "Noor", channel_id=200)

    await switch(scene, **dict.fromkeys(TOOLS, False))
    assert await offered(scene, "Mira") == set() and await offered(other, "Mira") == {"whisper"}

    await switch(scene, **dict.fromkeys(TOOLS))
    assert await offered(scene, "Mira") == {"whisper"}


async def test_with_whispering_off_none_is_sent_or_said_aloud_but_one_can_be_answered(scene):
    await switch(scene, whisper=False)
    scene.model.voice = lambda _: "Tea?\n\n[Whispers to Kit] #Run."

    await scene.nudge("Mira")
    assert scene.texts == ["Tea?"] and told(scene, KIT) == ""

    await whisper(scene, KIT, "Mira", "Well?")
    assert "#Run." in told(scene, KIT)


@pytest.mark.parametrize("allowed", ["never", "from the start", "later"])
async def test_an_enclave_withholds_deleting_unless_it_is_allowed(tmp_path, allowed):
    async with estate_at(tmp_path) as house:
        house.model.voice = lambda _: f"So. {written_call('write_document', path='diary', text='Rain.')}"
        room = await Enclave.create(house, turns=10, destructive=allowed == "from the start")
        await room.turns(1)
        await switch(room, delete_document=True)
        if allowed == "later":
            await room.do(founding.amend, destructive=True)

        house.model.voice = lambda _: f"Well. {written_call('delete_document', path='diary')}"
        await room.turns(2)

        assert await written(room, "Mira") == ({"diary.md": "Rain."} if allowed == "never" else {})
        assert ("delete_document" in house.model.voice_calls()[-1].request.messages[0].text) == (allowed != "never")


async def test_a_narrator_cannot_write_down_what_it_overhears(scene):
    await scene.do(narrating.appoint, GM, await scene.character("Bram"), narrates=True)

    await write(scene, "Bram", "Kit is the spy.")

    assert await written(scene, "Bram") == {}
