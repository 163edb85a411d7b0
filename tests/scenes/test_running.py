"""A Salon from its opening to its close."""

import pytest

from bot.domain.errors import SoireeError
from bot.domain.salon import Greeting, State
from bot.llm.profiles import Profile
from bot.scenes import beginning, campaigns, running
from tests.support.scene import GM, KIT, LOU, Scene, house_at


@pytest.fixture
async def scene(house):
    return await Scene.open(house, "Mira")


async def test_a_channel_holds_one_salon_at_a_time(scene, house):
    with pytest.raises(SoireeError, match="already open"):
        await Scene.open(house)

    await scene.say(KIT, "The password is heron.")
    await scene.do(running.close)
    fresh = await Scene.open(house, "Mira")

    assert "heron" not in (await fresh.nudge("Mira")).text


async def test_begin_plays_the_scenario_and_the_greeting_without_a_model(scene):
    await scene.character("Bram", greeting="All aboard.")
    await scene.seat("Bram")
    await scene.do(beginning.set_scenario, "Fog on the river.")
    assert not any("Fog" in notice for notice in scene.notices)

    await scene.do(beginning.begin, GM)

    assert "Fog on the river." in scene.notices[-1]
    assert (scene.speakers, scene.texts, scene.model.calls) == (["Bram"], ["All aboard."], [])
    prompt = (await scene.nudge("Mira")).text
    assert prompt.count("Fog on the river.") == prompt.count("Bram: All aboard.") == 1
    with pytest.raises(SoireeError, match="already begun"):
        await scene.do(beginning.begin, GM)


async def test_a_card_without_a_greeting_stays_silent(scene):
    await scene.do(beginning.begin, GM)

    assert not scene.model.calls
    assert "The first word is yours" in scene.notices[-1]


async def test_the_game_master_can_have_the_model_write_a_greeting(scene):
    await scene.do(beginning.choose_greeting, Greeting(character_id=(await scene.character("Mira")).id))

    await scene.do(beginning.begin, GM)

    assert scene.speakers == ["Mira"]
    assert "Open the scene as Mira." in scene.prompt


async def test_a_cards_scenario_holds_until_another_disagrees_or_the_game_master_sets_one(house):
    scene = await Scene.open(house)
    for name, scenario in (("Mira", "An inn."), ("Bram", "A spaceship.")):
        await scene.character(name, scenario=scenario)
    await scene.seat("Mira")
    assert "An inn." in (await scene.nudge("Mira")).text

    await scene.seat("Bram")
    assert "An inn." not in (await scene.nudge("Mira")).text

    await scene.do(beginning.set_scenario, "A ferry.")
    assert "A ferry." in (await scene.nudge("Mira")).text


async def test_what_is_said_in_a_pause_is_answered_afterwards(scene):
    await scene.ponder(KIT, "Is the ferry in?")

    await scene.do(running.pause, GM)
    await scene.say(LOU, "And the post?")
    assert not scene.lines

    await scene.do(running.resume)
    assert len(scene.lines) == 1
    assert "Kit: Is the ferry in?\n\nLou: And the post?" in scene.prompt


async def test_closing_stops_the_turn_in_flight(scene):
    await scene.ponder(KIT, "Is the ferry in?")

    await scene.do(running.close)

    assert not scene.lines
    assert "The Salon is closed" in scene.notices[-1]
    assert scene.channel_id not in scene.house.salon_ids


async def test_a_command_that_comes_a_moment_late_does_not_reopen_it(scene, house):
    was_open = await scene.salon()
    await scene.do(running.pause, GM)
    was_paused = await scene.salon()
    await scene.do(running.close)

    with pytest.raises(SoireeError, match="has been closed"):
        await running.pause(house, was_open, GM)
    with pytest.raises(SoireeError, match="has been closed"):
        await running.resume(house, was_paused)
    assert (await scene.salon()).state == State.CLOSED


def disclosures(scene):
    return [notice for notice in scene.notices if "/privacy" in notice]


CLAUDE = Profile(name="default", model="anthropic/claude")
GPT = Profile(name="other", model="openai/gpt", fallback="spare")
MISTRAL = Profile(name="spare", model="mistral/large")


async def test_the_host_says_where_words_go_whenever_that_changes(tmp_path):
    async with house_at(tmp_path, profiles=[CLAUDE, GPT, MISTRAL]) as house:
        inn = await Scene.open(house, "Mira", campaign="Fog")
        ferry = await Scene.open(house, "Bram", channel_id=200, campaign="Fog")
        elsewhere = await Scene.open(house, "Bram", channel_id=300, campaign="Sun")
        [first] = disclosures(inn)
        assert CLAUDE.destination in first
        assert GPT.destination not in first

        await ferry.seat("Bram", profile="other")

        assert all(profile.destination in disclosures(inn)[1] for profile in (CLAUDE, GPT, MISTRAL))
        assert len(disclosures(elsewhere)) == 1


async def test_the_host_says_who_can_read_secrets(scene):
    await scene.do(campaigns.add_gm, KIT.account_id, by=GM)
    assert f"<@{KIT.account_id}>" in disclosures(scene)[-1]

    await scene.do(campaigns.remove_gm, KIT.account_id)
    assert f"<@{KIT.account_id}>" not in disclosures(scene)[-1]


async def test_a_change_of_provider_across_a_restart_is_disclosed_and_a_plain_restart_is_not(tmp_path):
    async with house_at(tmp_path, profiles=[CLAUDE]) as house:
        scene = await Scene.open(house, "Mira")

    moved = Profile(name="default", model=GPT.model)
    for _ in range(2):
        async with house_at(tmp_path, channels=house.delivery, profiles=[moved]) as house:
            await Scene(house, scene.id).say(KIT, "Hello.")

    assert [GPT.destination in notice for notice in disclosures(scene)] == [False, True]
