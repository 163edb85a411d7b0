"""Who is in a scene, what each has witnessed, and their vaults."""

import pytest

from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.salon import HOUSE_PROMPT, MAX_SEATS, SeatStatus
from bot.scenes import running, seating
from tests.support.scene import GM, KIT, Scene


@pytest.fixture
async def scene(house):
    return await Scene.open(house, "Mira")


async def vault_of(scene, name):
    return scene.house.cast.folder(await scene.character(name))


async def test_case_28_a_late_joiner_has_not_heard_the_password(scene):
    await scene.say(KIT, "The password is heron.")

    await scene.seat("Bram")

    assert "heron" not in (await scene.nudge("Bram")).text
    assert "heron" in (await scene.nudge("Mira")).text


@pytest.mark.parametrize("status", [SeatStatus.ABSENT, SeatStatus.REMOVED])
async def test_case_28_one_who_comes_back_knows_all_but_what_it_missed(scene, status):
    await scene.seat("Bram")
    await scene.say(KIT, "Mira, the ferry is late.")
    await scene.seat("Bram", status=status)
    await scene.say(KIT, "Bram, the password is heron.")
    assert not scene.model.voice_calls("Bram")

    await scene.seat("Bram")

    prompt = (await scene.nudge("Bram")).text
    assert "the ferry is late" in prompt
    assert "heron" not in prompt


async def test_a_line_is_answered_by_one_who_heard_it(scene):
    await scene.do(running.pause, GM)
    await scene.say(KIT, "Bram, is that you outside?")
    await scene.seat("Bram")

    await scene.do(running.resume)

    assert scene.speakers == ["Mira"]


async def test_the_host_introduces_a_newcomer_to_the_others(scene):
    await scene.character("Bram", identity="A ferryman.", personality="Afraid of water.")

    await scene.seat("Bram")

    assert scene.notices[-1] == "Bram joins the scene. A ferryman."
    assert "Host: Bram joins the scene." in (await scene.nudge("Mira")).text


async def test_a_silent_character_listens_and_acts(scene):
    await scene.seat("Mira", status=SeatStatus.SILENT)

    await scene.say(KIT, "Nod if you hear me.")

    assert "Nod if you hear me." in scene.prompt
    assert "Mira does not speak aloud" in scene.prompt


async def test_a_character_who_is_hushed_in_mid_thought_begins_again(scene):
    await scene.ponder(KIT, "Tell us all.", "A long speech.")
    scene.model.says("*shrugs*")

    await scene.seat("Mira", status=SeatStatus.SILENT)

    assert scene.texts == ["*shrugs*"]


async def test_a_character_who_is_sent_out_in_mid_thought_leaves_the_answer_to_another(scene):
    await scene.seat("Bram")
    await scene.ponder(KIT, "Mira, tell us all.")

    await scene.seat("Mira", status=SeatStatus.ABSENT)

    assert scene.speakers == ["Bram"]


async def test_players_are_told_once_when_nobody_is_there_to_answer(scene):
    await scene.seat("Mira", status=SeatStatus.ABSENT)

    await scene.say(KIT, "Hello?")
    await scene.say(KIT, "Anyone?")

    assert sum("No character is in the scene" in notice for notice in scene.notices) == 1


async def test_a_retired_character_leaves_every_scene_and_its_lines_stay(scene, house):
    other = await Scene.open(house, "Mira", "Bram", channel_id=200)
    other.model.says("Remember me.")
    await other.nudge("Mira")

    await seating.retire(house, await scene.character("Mira"))

    assert scene.notices[-1] == other.notices[-1] == "Mira leaves the scene."
    assert "Mira: Remember me." in (await other.nudge("Bram")).text


async def test_a_full_salon_names_the_limit(scene):
    for number in range(1, MAX_SEATS):
        await scene.seat(f"Guest {number}")

    with pytest.raises(SoireeError, match=f"{MAX_SEATS} seats"):
        await scene.seat("Bram")


async def test_a_seat_chooses_its_system_prompt(scene):
    await scene.character("Bram", prompt="Speak in riddles.")
    await scene.seat("Bram")
    assert (await scene.nudge("Bram")).text.startswith("Speak in riddles.")

    await scene.seat("Bram", prompt=HOUSE_PROMPT)
    assert "riddles" not in (await scene.nudge("Bram")).text


async def test_an_edit_on_disk_applies_on_the_next_turn(scene):
    await scene.say(KIT, "Hello.")

    (await vault_of(scene, "Mira") / "personality.md").write_text("You collect spoons.")
    await scene.say(KIT, "Hello again.")

    assert "You collect spoons." in scene.prompt


async def test_a_name_changed_on_disk_is_taken_over_with_the_history(scene):
    scene.model.says("Good evening.")
    await scene.say(KIT, "Hello.")

    (await vault_of(scene, "Mira") / "properties.json").write_text('{"name": "Mirabel"}')
    await scene.say(KIT, "Hello again.")

    assert scene.speakers == ["Mira", "Mirabel"]
    assert scene.model.voice_calls()[-1].request.messages[2].text == "Good evening."


async def test_a_broken_vault_sits_out_and_the_rest_play_on(scene):
    await scene.seat("Bram")
    properties = await vault_of(scene, "Bram") / "properties.json"
    properties.write_text("{")

    await scene.say(KIT, "Hello.")
    await scene.say(KIT, "Bram, hello.")
    assert scene.speakers == ["Mira", "Mira"]
    assert sum("Bram sits out" in notice and "properties.json" in notice for notice in scene.notices) == 1
    with pytest.raises(BrokenFile):
        await scene.nudge("Bram")

    properties.write_text('{"name": "Bram"}')
    await scene.say(KIT, "Bram, hello.")
    assert scene.speakers[-1] == "Bram"
