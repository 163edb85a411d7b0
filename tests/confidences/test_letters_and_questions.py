import pytest

from bot.domain.errors import SoireeError
from bot.domain.salon import SeatStatus
from bot.scenes import beginning
from bot.scenes.chronicle import remembering
from bot.scenes.confidences import announcements, carina
from tests.support.confidences import ask, inform, mail, open_to_questions, told, written_call
from tests.support.scene import GM, KIT, LOU, Scene
from tests.support.staff import end_chapter, reader, transcript


async def sequel(scene, *cast):
    return await Scene.open(scene.house, *cast, channel_id=101, campaign=(await scene.salon()).campaign.name)


async def test_a_letter_is_read_in_private_and_can_be_answered(scene):
    await mail(scene, KIT, "Mira", "Come to the #mill.")
    assert scene.model.voice_calls() == []
    scene.model.says(f"Good evening. {written_call('send_letter', to='Kit', message='I will #come.')}")

    assert "Kit (in a letter to Mira): Come to the #mill." in (await scene.nudge("Mira")).text

    assert "**Mira** writes to Kit: I will #come." in told(scene, KIT)
    bram = await scene.nudge("Bram")
    assert "#mill" not in bram.text and "#come" not in bram.text


async def test_a_letter_waits_for_its_reader_and_is_read_out_once_within_the_campaign(scene):
    await open_to_questions(scene, "Tam")
    await mail(scene, KIT, "Tam", "Come to the #mill.")
    abroad = await Scene.open(scene.house, "Tam", channel_id=102, campaign="Another")
    later = await sequel(scene, "Tam")

    assert "#mill" not in (await abroad.nudge("Tam")).text
    assert [(await later.nudge("Tam")).text.count("#mill") for _ in range(2)] == [1, 1]


async def test_a_player_cannot_write_to_or_question_a_character_whom_the_gm_has_not_opened(scene):
    await sequel(scene, "Murderer")
    await open_to_questions(scene, "Oracle")

    for send in (mail, ask):
        with pytest.raises(SoireeError, match="cannot be reached") as refusal:
            await send(scene, KIT, "murderer", "Was it you?")
        assert "Murderer" not in str(refusal.value) and "Oracle" in str(refusal.value)
    await scene.say(KIT, "@Murderer: was it you?")
    assert scene.model.voice_calls() == []


async def test_a_letter_from_off_the_scene_can_be_answered(scene):
    later = await sequel(scene, "Tam", "Wren")
    await later.seat("Wren", status=SeatStatus.ABSENT)
    scene.model.says(f"Hm. {written_call('send_letter', to='Kit', message='Who are you?')}")
    await later.nudge("Tam")

    await mail(scene, KIT, "Tam", "A #friend.")

    assert "Who are you?" in told(scene, KIT) and "#friend" in (await later.nudge("Tam")).text


async def test_carinas_answerer_sees_its_memories_and_nothing_of_the_scene(scene):
    house = scene.house
    await open_to_questions(scene, "Mira")
    await beginning.set_scenario(house, await scene.salon(), "A #storm rages.")
    await scene.say(LOU, "The tide table is in the #attic.")
    await end_chapter(scene, more=2)
    await inform(scene, "Mira", "You have a #cold.")
    memory = "High tide is at #noon."
    await remembering.add(
        house, await scene.salon(), await scene.character("Mira"), memory, only_here=True, pinned=False
    )
    scene.model.says("At midday.")

    await ask(scene, KIT, "Mira", "When is high tide?")

    prompt = scene.model.voice_calls()[-1].text
    assert "#noon" in prompt and not any(word in prompt for word in ("#storm", "#attic", "#cold", "Rain falls"))
    assert "**Mira** answers Kit: At midday." in told(scene, KIT) and scene.lines == []
    assert "#cold" in (await scene.nudge("Mira")).text


async def test_one_players_private_question_is_not_in_anothers_answer(scene):
    await open_to_questions(scene, "Oracle")
    await ask(scene, KIT, "Oracle", "Where is the #gold?")

    await ask(scene, LOU, "Oracle", "What did Kit want?")
    await ask(scene, KIT, "Oracle", "And how deep?")

    assert ["#gold" in call.text for call in scene.model.voice_calls()] == [True, False, True]


async def test_a_colon_asks_in_public_and_a_question_mark_in_private(house):
    scene = await Scene.open(house, "Mira")
    await open_to_questions(scene, "Oracle")
    scene.model.says("At #six.", "Under the #oak.")

    await scene.say(KIT, "@oracle: when is the #ebb?")
    await scene.say(KIT, "@Oracle? where is the #gold?")

    assert [(line.name, line.text) for line in scene.lines] == [("Oracle", "At #six.")] and "#oak" in told(scene, KIT)
    prompt = (await scene.nudge("Mira")).text
    assert "#ebb" in prompt and "#six" in prompt and "#gold" not in prompt and "#oak" not in prompt


async def test_to_a_character_present_an_at_sign_is_ordinary_speech(house):
    scene = await Scene.open(house, "Mira")
    await open_to_questions(scene, "Mira")

    await scene.say(KIT, "@Mira? Are you there?")

    assert [line.name for line in scene.lines] == ["Mira"]


async def test_the_answerer_remembers_the_exchange_alone(scene):
    await open_to_questions(scene, "Oracle")
    await ask(scene, KIT, "Oracle", "When is the #ebb?", public=True)

    await end_chapter(scene)

    [call] = (call for call in scene.model.staff_calls() if reader(call) == "Oracle")
    assert "#ebb" in transcript(call) and "Good evening" not in transcript(call)


async def test_announcements_come_under_any_name_to_all_or_to_some(scene):
    salon = await scene.salon()

    await announcements.announce(scene.house, salon, GM, "The #bell tolls.", "narrator", None)
    await announcements.announce(scene.house, salon, GM, "Your #bill, madam.", "A waiter", "Mira, Kit")
    await scene.settle()

    assert [(line.name, line.text) for line in scene.lines] == [("Narrator", "The #bell tolls.")]
    assert scene.model.calls == [] and "#bill" in told(scene, KIT) and told(scene, LOU) == ""
    mira, bram = await scene.nudge("Mira"), await scene.nudge("Bram")
    assert "A waiter (to Mira and Kit alone): Your #bill, madam." in mira.text
    assert "Narrator: The #bell tolls." in bram.text and "#bill" not in bram.text


async def test_two_players_who_ask_in_public_at_once_are_each_answered(scene):
    await open_to_questions(scene, "Oracle")
    await carina.ask(scene.house, await scene.salon(), KIT, "Oracle", "When is the ebb?", public=True)

    await ask(scene, LOU, "Oracle", "Where is the ferry?", public=True)

    kit, lou = scene.model.voice_calls("Oracle")
    assert "Kit's question" in kit.text and "Lou's question" in lou.text and scene.speakers == ["Oracle"] * 2
