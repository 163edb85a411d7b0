"""What becomes of the things that models really answer, and of what players type beside the story."""

import pytest

from bot.domain.request import PASS, Completion
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.scenes import beginning
from bot.scenes.players import personas
from tests.support.scene import GM, KIT, LOU, Scene, house_at


@pytest.fixture
async def scene(house):
    return await Scene.open(house, "Mira", "Bram")


async def answer(scene, *replies):
    """What Mira posts, which must also be what her history holds."""
    scene.model.says(*replies)
    await scene.say(KIT, "Mira, good evening.")
    posted = scene.texts
    history = (await scene.nudge("Mira")).request.messages
    assert [message.text for message in history if message.role == "assistant"] == posted
    return posted


async def test_case_6_its_own_label_goes(scene):
    assert await answer(scene, "Mira: Good evening.") == ["Good evening."]


async def test_case_7_it_does_not_speak_for_others(scene):
    assert await answer(scene, "Welcome.\nKit: Thanks!\nBram: Sit down.") == ["Welcome."]


async def test_case_7_a_reply_that_is_all_someone_elses_is_asked_for_again(scene):
    assert await answer(scene, "Kit: Thanks!", "Welcome.") == ["Welcome."]
    assert "Your last attempt" in scene.model.voice_calls()[1].text


async def test_case_8_each_line_keeps_its_speaker(scene):
    scene.model.says("Evening, all.", "Wipe your feet.")
    await scene.say(KIT, "Mira and Bram, hello.")

    await scene.say(KIT, "Mira, any news?")

    _, before, own, after = scene.model.voice_calls()[-1].request.messages
    assert before.text.endswith("Kit: Mira and Bram, hello.")
    assert (own.role, own.text) == ("assistant", "Evening, all.")
    assert after.text.startswith("Bram: Wipe your feet.\n\nKit: Mira, any news?")


@pytest.mark.parametrize("reply", ["<think>plan</think>Hello", "<thought>plan</thought>\nHello"])
async def test_case_9_thoughts_reach_neither_channel_nor_history(scene, reply):
    assert await answer(scene, reply) == ["Hello"]


async def test_case_10_thoughts_without_an_opening_tag(scene):
    assert await answer(scene, "plan</think>Hello") == ["Hello"]


async def test_case_11_thoughts_that_never_end_count_as_an_empty_reply(scene):
    thinking = Completion(text="<think>plan", cut_off=True)

    assert await answer(scene, thinking, thinking) == []
    assert "reasoning_tokens" in scene.notices[-1]


@pytest.mark.parametrize("empty", ["", " \n", "\u200b"])
async def test_case_23_an_empty_reply_is_retried_once(scene, empty):
    assert await answer(scene, empty, "Hello") == ["Hello"]


async def test_case_23_a_second_empty_reply_gets_a_notice(scene):
    assert await answer(scene, "", "") == []
    assert scene.notices[-1].startswith("Mira cannot answer. The model gave an empty reply twice.")
    assert "cannot answer" not in scene.prompt


@pytest.mark.parametrize(
    ("cut", "whole"), [('*She nods.* "Well, of co', "*She nods.*"), ("Hello. *waves*", "Hello. *waves*")]
)
async def test_case_24_a_cut_off_reply_ends_on_a_whole_sentence(scene, cut, whole):
    assert await answer(scene, Completion(text=cut, cut_off=True)) == [whole]


async def test_a_pass_marker_after_real_words_goes(scene):
    assert await answer(scene, f"Good night. {PASS}") == ["Good night."]


async def test_half_a_surrogate_pair_does_no_harm(scene):
    assert await answer(scene, Completion(text="Hello \ud83d there")) == ["Hello  there"]


@pytest.mark.parametrize("aside", ["((brb, dinner))", "// afk for dinner", "OOC: is Mira on after dinner?"])
async def test_case_34_what_is_out_of_character_reaches_no_model(scene, aside):
    await scene.say(KIT, aside)
    assert not scene.model.calls

    assert "dinner" not in (await scene.nudge("Mira")).text


async def test_case_34_only_a_game_master_gives_stage_directions(scene):
    await scene.say(GM, "((! The lamp goes out.))")
    await scene.say(KIT, "((! Kit finds a sword.))")
    assert not scene.model.calls

    prompt = (await scene.nudge("Mira")).text
    assert "((! The lamp goes out.))" in prompt
    assert "sword" not in prompt


async def test_case_40_no_macro_reaches_the_model_or_the_channel(house):
    scene = await Scene.open(house)
    await scene.character(
        "Mira",
        identity="<bot> keeps the inn.",
        description="{{Char}} distrusts {{USER}}.",
        prompt="{{original}} Be brisk.",
        closing_note="Mind {{user}}.",
        greeting="I am {{char}}.",
    )
    await scene.seat("Mira")
    await personas.adopt(house, KIT, None, "Kestrel", "{{user}} owes {{char}} money.")
    await scene.do(beginning.set_scenario, "{{char}} is closing up.")
    await scene.do(beginning.begin, GM)
    scene.model.says("Pay up, {{User}}.")

    await scene.say(KIT, "Hello.")

    assert scene.texts == ["I am Mira.", "Pay up, Kestrel."]
    for words in ("Mira distrusts Kestrel.", "Kestrel owes Mira money.", "Mind Kestrel.", "You are Mira"):
        assert words in scene.prompt
    assert not any("{{" in text or "<bot>" in text for text in (scene.prompt, *scene.notices))


async def test_a_fault_of_our_own_gives_a_code_and_the_scene_goes_on(scene, incidents):
    assert await answer(scene, RuntimeError("the secret word")) == []

    [incident] = incidents
    assert scene.notices[-1].split("`")[1] in incident
    assert "secret" not in incident + scene.notices[-1]
    incidents.clear()


async def test_a_wrong_key_is_mentioned_once_and_not_at_every_line(scene):
    scene.model.voice = ModelFailure(Fault.SET_UP, "The key is wrong.")

    for player in (KIT, LOU, KIT):
        await scene.say(player, "Anyone?")

    assert sum("The key is wrong." in notice for notice in scene.notices) == 1


async def test_a_profile_that_the_operator_has_removed_is_mentioned_once(tmp_path):
    profiles = [Profile(name="default", model="scripted"), Profile(name="grand", model="scripted")]
    async with house_at(tmp_path, profiles=profiles) as house:
        scene = await Scene.open(house)
        await scene.seat("Mira", profile="grand")

    async with house_at(tmp_path, channels=house.delivery) as house:
        scene = Scene(house, scene.id)
        await scene.say(KIT, "Hello?")
        await scene.say(KIT, "Anyone?")

    assert sum("no profile called “grand”" in notice for notice in scene.notices) == 1
