"""The shape of a prompt, and making it fit."""

from datetime import UTC, datetime
from itertools import pairwise

import pytest

from bot.domain.request import PASS
from bot.domain.salon import Length, Pace
from bot.llm.profiles import Profile
from bot.prompting.transcript import WINDOW
from bot.scenes import beginning, estate
from tests.support.scene import GM, KIT, LOU, Scene, house_at


def small(context_tokens, **details):
    return [Profile(name="default", model="scripted", context_tokens=context_tokens, **details)]


def assert_alternates(request):
    roles = [message.role for message in request.messages]
    assert roles == ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]


async def test_case_19_roles_alternate_from_user_to_user(house):
    scene = await Scene.open(house, "Mira", "Bram")
    await scene.adjust(pace=Pace.NUDGED)
    for name in ("Mira", "Mira", "Bram", "Bram"):
        await scene.nudge(name)
    await scene.say(KIT, "One.")
    await scene.say(LOU, "Two.")
    await scene.nudge("Mira")
    await scene.nudge("Mira")

    for call in scene.model.voice_calls():
        assert_alternates(call.request)
    assert "Kit: One.\n\nLou: Two." in scene.prompt


async def test_case_20_there_is_one_system_message_and_later_notes_are_the_users(house):
    scene = await Scene.open(house)
    await scene.character("Mira", prompt="Be brisk.", closing_note="Never rhyme.", greeting="Welcome.")
    await scene.seat("Mira")
    await scene.do(beginning.begin, GM)
    await scene.say(GM, "((! The lamp goes out.))")

    request = (await scene.nudge("Mira")).request

    assert_alternates(request)
    assert request.messages[0].text.startswith("Be brisk.")
    assert all(words in request.messages[-1].text for words in ("The lamp goes out.", "Never rhyme."))


async def test_others_are_told_only_a_characters_identity(house):
    scene = await Scene.open(house, "Mira")
    private = ("description", "personality", "manifesto", "appearance", "example_dialogues", "prompt", "closing_note")
    await scene.character("Bram", identity="A ferryman.", title="Secret.", **dict.fromkeys(private, "Secret."))
    await scene.seat("Bram")

    told_mira, told_bram = (await scene.nudge("Mira")).text, (await scene.nudge("Bram")).text

    assert "Bram: A ferryman." in told_mira
    assert (told_mira.count("Secret."), told_bram.count("Secret.")) == (0, len(private))


async def test_the_prefix_is_steady_and_the_window_moves_in_steps(house):
    scene = await Scene.open(house, "Mira")
    await estate.set_zone(house, (await scene.salon()).server, "Tokyo")
    for number in range(2 * WINDOW):
        await scene.wait(minutes=7)
        await scene.say(KIT, f"Line {number}.")

    requests = [call.request.messages for call in scene.model.voice_calls()]
    first, later = dict.fromkeys(messages[0].text for messages in requests)
    assert later.startswith(first) and '"search"' in later.removeprefix(first), "once there is a past to search"
    kept = [now[: len(before) - 1] == before[:-1] for before, now in pairwise(map(texts, requests))]
    assert 1 <= kept.count(False) - 1 <= 3, "besides that once"
    own_lines = [sum(message.role == "assistant" for message in messages) for messages in requests[WINDOW // 2 :]]
    assert WINDOW // 2 <= min(own_lines) <= max(own_lines) < WINDOW


def texts(messages):
    return [message.text for message in messages]


async def test_case_44_the_time_is_the_communitys_own(house):
    scene = await Scene.open(house, "Mira")
    house.clock.now = datetime(2027, 3, 1, 18, 45, tzinfo=UTC)
    assert "18:45" not in (await scene.nudge("Mira")).text

    await estate.set_zone(house, (await scene.salon()).server, "Asia/Tokyo")

    assert "Tuesday, 03:45" in (await scene.nudge("Mira")).request.messages[-1].text


async def test_the_reply_length_sets_both_the_wish_and_the_allowance(house):
    scene = await Scene.open(house, "Mira")
    medium = await scene.nudge("Mira")

    await scene.adjust(length=Length.SHORT)

    short = await scene.nudge("Mira")
    assert short.request.max_tokens < medium.request.max_tokens
    assert "a sentence or three" in short.text


async def test_case_21_a_long_scene_drops_its_oldest_lines_and_keeps_the_card(tmp_path):
    async with house_at(tmp_path, profiles=small(3000)) as house:
        scene = await Scene.open(house)
        await scene.character("Mira", personality="You collect spoons.")
        await scene.seat("Mira")
        for number in range(8):
            await scene.say(KIT, f"Chapter {number}. " + "And so on. " * 100)

    assert all(call.request.estimated_tokens <= 3000 for call in scene.model.voice_calls())
    assert [words in scene.prompt for words in ("spoons", "Chapter 7.", "Chapter 0.")] == [True, True, False]


async def test_case_22_the_reply_allowance_counts_inside_the_window(tmp_path):
    async with house_at(tmp_path, profiles=small(2048, reasoning_tokens=1024)) as house:
        scene = await Scene.open(house, "Mira")
        await scene.adjust(length=Length.LONG)
        await scene.say(KIT, "Hello.")

    assert scene.model.voice_calls()[0].request.estimated_tokens <= 2048
    assert "Kit: Hello." in scene.prompt


@pytest.mark.parametrize("context", [1024, 2048, 4096, 16_000])
@pytest.mark.parametrize("filler", ["And so on. ", "雨が降る。"])
async def test_a_huge_card_and_a_huge_line_fit_any_context(tmp_path, context, filler):
    fields = ("identity", "description", "personality", "example_dialogues", "prompt", "scenario", "closing_note")
    async with house_at(tmp_path, profiles=small(context)) as house:
        scene = await Scene.open(house)
        for name in ("Mira", "Bram"):
            await scene.character(name, **{field: f"<{field}> " + filler * 5000 for field in fields})
            await scene.seat(name)
        await scene.say(KIT, "Mira, listen! " + filler * 1800)

    [call] = scene.model.voice_calls()
    assert call.request.estimated_tokens <= context
    assert "Kit: Mira, listen!" in call.text
    assert "<example_dialogues>" not in call.text


async def test_a_card_that_must_be_cut_is_cut_alike_from_turn_to_turn(tmp_path):
    async with house_at(tmp_path, profiles=small(8000)) as house:
        scene = await Scene.open(house, "Bram")
        await scene.character("Mira", description="And so on. " * 5000)
        await scene.seat("Mira")
        await scene.say(KIT, "Mira, hello.")
        await scene.say(KIT, "I wonder what Mira keeps in that box.")

    called, mentioned, *_ = scene.model.voice_calls("Mira")
    assert (PASS in called.text, PASS in mentioned.text) == (False, True)
    assert called.request.messages[0] == mentioned.request.messages[0]
