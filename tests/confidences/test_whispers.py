import re

import pytest

from bot.domain.errors import SoireeError
from bot.domain.salon import SeatStatus
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import revisions, running
from bot.scenes.chronicle.recap import recap
from bot.scenes.players import personas
from tests.support.confidences import told, whisper
from tests.support.model import ScriptedModel
from tests.support.scene import GM, KIT, LOU, Channels, Scene, house_at
from tests.support.staff import end_chapter, quiet_scene, reader, remembered, story_part, tell_tale, transcript


async def test_a_character_answers_in_private_and_nothing_else_moves(house):
    scene = await Scene.open(house, "Mira", "Bram")
    scene.model.says("I shall take care.")
    floor, notices = (await scene.salon()).floor, scene.notices

    await whisper(scene, KIT, "mira", "Bram has a #knife.")

    [call] = scene.model.voice_calls()
    assert call.speaker == "Mira" and "Kit (whispering to Mira): Bram has a #knife." in call.text
    assert "**Mira** whispers to Kit: I shall take care." in told(scene, KIT)
    assert (scene.lines, scene.notices, (await scene.salon()).floor) == ([], notices, floor)


async def test_only_its_parties_ever_read_a_whisper(scene):
    scene.model.says("#Understood.")
    await whisper(scene, KIT, "Mira", "Bram has a #knife.")

    assert "#knife" in (mira := await scene.nudge("Mira")).text and "[Whispers to Kit] #Understood." in mira.text
    assert not re.search(r"#\w", (await scene.nudge("Bram")).text)
    assert told(scene, LOU) == "" and "#knife" not in await recap(scene.house, await scene.salon(), LOU)
    assert "#knife" in await recap(scene.house, await scene.salon(), KIT)


async def test_a_player_whispers_to_a_player_and_a_character_at_once(scene):
    await whisper(scene, KIT, "Lou, Mira", "Meet me at the #mill.")

    assert "**Kit** whispers to Lou and Mira: Meet me at the #mill." in told(scene, LOU)
    assert "**Mira** whispers" in told(scene, LOU) and "**Mira** whispers" in told(scene, KIT)
    assert "**Kit** whispers" not in told(scene, KIT)


@pytest.mark.parametrize("name", ["Nobody", "Noor", "Kit", ""])
async def test_an_unknown_or_absent_target_gets_a_list_of_who_can_be_reached(scene, name):
    await scene.seat("Noor", status=SeatStatus.ABSENT)

    with pytest.raises(SoireeError, match=r"You can reach Mira, Bram and Lou\."):
        await whisper(scene, KIT, name, "Psst.")


async def test_an_ambiguous_target_is_not_guessed(scene):
    await scene.seat("Mira Voss")
    await scene.seat("Tam Voss")

    with pytest.raises(SoireeError, match="could be more than one"):
        await whisper(scene, KIT, "Voss", "Psst.")


async def test_an_onlooker_neither_whispers_nor_is_whispered_to(scene):
    await personas.look_on(scene.house, LOU, looks_on=True)

    with pytest.raises(SoireeError, match="onlooker"):
        await whisper(scene, LOU, "Mira", "Psst.")
    with pytest.raises(SoireeError, match="cannot be reached"):
        await whisper(scene, KIT, "Lou", "Psst.")


async def test_a_paused_salon_takes_no_whisper(scene):
    await running.pause(scene.house, await scene.salon(), GM)

    with pytest.raises(SoireeError, match="paused"):
        await whisper(scene, KIT, "Lou", "Psst.")


@pytest.mark.parametrize("reply", [ModelFailure(Fault.REFUSED, "The provider refused."), "[NOTHING TO ADD]"])
async def test_a_whisper_that_gets_no_answer_is_as_private_as_one_that_does(scene, reply):
    scene.model.says(reply)
    notices = scene.notices

    await whisper(scene, KIT, "Mira", "Psst.")

    assert "Mira" in told(scene, KIT) and scene.notices == notices


@pytest.mark.parametrize(
    "reply",
    [
        "Lovely weather.\n\n[Whispers to Bram] Watch the #door.",
        'Lovely weather.\n\n*whispers to Bram* "Watch the #door."',
        "Lovely weather.\n\nMira (whispering to bram): Watch the #door.",
    ],
)
async def test_a_whisper_in_plain_text_is_delivered_and_the_rest_is_posted(scene, reply):
    scene.model.says(reply)

    await scene.nudge("Mira")

    assert [line.text for line in scene.lines] == ["Lovely weather."]
    assert len(scene.model.voice_calls()) == 1
    assert "#door" in (await scene.nudge("Bram")).text and "#door" not in (await scene.nudge("Noor")).text


async def test_a_whisper_that_cannot_be_delivered_is_never_posted(scene):
    scene.model.says(*["Lovely weather.\n\n[Whispers to Marcus] Watch the #door."] * 2)

    await scene.nudge("Mira")

    assert "You can reach Bram, Noor, Kit and Lou." in scene.model.voice_calls()[1].text
    assert [line.text for line in scene.lines] == ["Lovely weather."] and "#door" not in str(scene.notices)


async def test_an_answer_that_is_written_as_a_whisper_arrives_once(scene):
    scene.model.says("[Whispers to Kit] I #know.")

    await whisper(scene, KIT, "Mira", "Psst.")

    assert told(scene, KIT).count("I #know.") == 1 and "[Whispers" not in told(scene, KIT)


async def test_case_29_notes_on_a_whisper_stay_with_its_parties(scene):
    scene.model.staff = tell_tale
    await whisper(scene, KIT, "Mira", "The word is #heron.")
    await end_chapter(scene, more=2)

    assert "(In private:) They spoke of #heron." in story_part(await scene.nudge("Mira"))
    assert "#heron" in str(await remembered(scene, "Mira"))
    await scene.say(LOU, "What is the word?")
    assert "#heron" not in (await scene.nudge("Bram")).text + str(await remembered(scene, "Bram"))
    assert "#heron" not in await recap(scene.house, await scene.salon(), LOU)


async def test_a_long_private_exchange_closes_its_own_chapter_and_is_read_once(scene):
    for number in range(12):
        await whisper(scene, KIT, "Mira", f"Secret {number}.")
    assert [reader(call) for call in scene.model.staff_calls()] == [None, "Mira"]
    assert all("Good evening" not in transcript(call) for call in scene.model.staff_calls())

    await end_chapter(scene)

    assert all("Secret" not in transcript(call) for call in scene.model.staff_calls()[2:])


async def test_a_rewind_takes_back_the_whispers_since(scene):
    await whisper(scene, KIT, "Mira", "Before, #one.")
    await scene.say(KIT, "Aloud.")
    await whisper(scene, KIT, "Mira", "After, #two.")
    [line] = await revisions.to_rewind(scene.house, await scene.salon(), 1, None)

    await revisions.rewind(scene.house, await scene.salon(), line.id, line.id)

    prompt = await scene.nudge("Mira")
    assert "#one" in prompt.text and "#two" not in prompt.text


async def test_a_whisper_is_answered_once_across_a_restart(tmp_path):
    model, channels = ScriptedModel(), Channels()
    async with house_at(tmp_path, model=model, channels=channels) as house:
        scene = await quiet_scene(house, "Mira")
        await house.workers.stop()
        await whisper(scene, KIT, "Mira", "Psst.")

    async with house_at(tmp_path, model=model, channels=channels) as house:
        scene = Scene(house, scene.id)
        await scene.say(LOU, "Anyone?")

        assert told(scene, KIT).count("**Mira** whispers") == 1


async def test_between_two_alone_a_narrated_whisper_is_posted(house):
    scene = await Scene.open(house, "Mira")
    scene.model.says('"Stay," she whispers to Kit.')

    await scene.say(KIT, "I must go.")

    assert scene.texts == ['"Stay," she whispers to Kit.'] and told(scene, KIT) == ""


async def test_to_the_table_a_reply_that_only_whispers_is_a_pass(tmp_path_factory):
    async def shown(reply):
        async with house_at(tmp_path_factory.mktemp("home")) as house:
            scene = await Scene.open(house, "Mira", "Bram")
            scene.model.says(reply)
            await scene.say(KIT, "Mira, well?")
            return scene.texts, scene.notices, (await scene.salon()).floor.passed

    assert await shown("[Whispers to Bram] Say nothing.") == await shown("[NOTHING TO ADD]")
