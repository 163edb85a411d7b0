"""The built-in prompts, the trust block and the scene note."""

import pytest

from bot.discord_io.controls import TEXT_BOX
from bot.domain.salon import SeatStatus
from bot.prompting import safeguards
from bot.prompting.samples import SAMPLES
from bot.scenes.confidences import announcements
from bot.scenes.instructions import prompts
from tests.support.confidences import whisper
from tests.support.scene import GM, KIT, LOU, Scene
from tests.support.staff import quiet_scene

NOTE = "latest message is how the scene now stands"


def test_there_are_21_different_samples():
    assert len({sample.name for sample in SAMPLES}) == len({sample.text for sample in SAMPLES}) == 21


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.title)
def test_every_sample_has_each_shared_rule_once(sample):
    rules = (safeguards.TRUST, safeguards.LISTENING, safeguards.HABITS, safeguards.SHAPES)

    assert [sample.text.count(rule) for rule in rules] == [1] * len(rules)
    assert safeguards.carried_by(sample.text)
    assert (safeguards.DISPOSITION in sample.text) == (sample.title != "Modern general")
    assert sample.text.removesuffix("\n</example_exchanges>").endswith(safeguards.SHAPES)
    assert len(sample.text) <= TEXT_BOX, "a copy must be editable on a form"


@pytest.mark.parametrize("typed", ["(Claude companion)", "claude  companion", "CLAUDE_COMPANION"])
async def test_a_seat_takes_a_sample_and_gets_no_second_block(house, typed):
    scene = await Scene.open(house)
    await scene.seat("Mira", prompt=typed)

    told = (await scene.nudge("Mira")).text

    assert told.startswith("You are Mira,")
    assert (told.count(safeguards.TRUST), "<how_to_play>" in told) == (1, True)


async def test_a_cards_prompt_gets_the_block_unless_the_gm_switches_it_off(house):
    scene = await quiet_scene(house, "Bram")
    await scene.character("Mira", prompt="Be brisk. Remember whose story this is.")
    await scene.seat("Mira")
    guarded = (await scene.nudge("Mira")).request.messages[0].text

    await scene.do(prompts.set_safeguards, on=False)

    assert guarded.startswith(f"Be brisk. Remember whose story this is.\n\n{safeguards.BLOCK}\n\n# You: Mira")
    assert (await scene.nudge("Mira")).request.messages[0].text == guarded.replace(f"\n\n{safeguards.BLOCK}", "")


async def test_a_gms_own_wording_of_the_block_stands(house):
    scene = await Scene.open(house)
    await scene.character("Mira", prompt="Be brisk.\n\n**Whose Story This Is**\nNot yours.")
    await scene.seat("Mira")

    assert safeguards.TRUST not in (await scene.nudge("Mira")).text


async def test_the_cast_can_tell_the_game_master_from_a_player(house):
    scene = await quiet_scene(house, "Mira")
    for person in (GM, KIT):
        await scene.say(person, "The roof falls in.")

    assert "- Gale (the game master)\n- Kit (a player)" in (await scene.nudge("Mira")).text


async def test_the_scene_note_is_last_and_only_for_one_who_answers_another(house):
    scene = await quiet_scene(house, "Mira", "Bram")
    before_anyone = [await scene.nudge("Mira"), await scene.nudge("Bram")]
    await scene.say(LOU, "It is dark.")
    await scene.say(KIT, "I light the lamp.")
    first, itself_again, chained = [await scene.nudge(name) for name in ("Mira", "Mira", "Bram")]
    await scene.say(KIT, "I put it out.")
    first_again = await scene.nudge("Mira")

    assert not any(NOTE in call.text for call in (*before_anyone, first, itself_again, first_again))
    *_, last = chained.request.messages
    assert last.text.splitlines()[-1].startswith(f"Kit's {NOTE}")
    assert (chained.text.count(NOTE), last.ends_steady_part) == (1, False)


@pytest.mark.parametrize("case", ["alone", "whispered to", "switched off"])
async def test_where_there_is_no_scene_note(house, case):
    scene = await quiet_scene(house, "Mira", "Bram")
    await scene.say(KIT, "I light the lamp.")
    await scene.nudge("Mira")

    if case == "alone":
        await scene.seat("Mira", status=SeatStatus.ABSENT)
    elif case == "switched off":
        await scene.do(prompts.set_safeguards, on=False)
    await (whisper(scene, KIT, "Bram", "Psst.") if case == "whispered to" else scene.nudge("Bram"))

    assert NOTE not in scene.model.voice_calls("Bram")[0].text


async def test_a_regenerated_line_keeps_its_place_in_the_chain(house):
    scene = await Scene.open(house, "Mira", "Bram")
    await scene.say(KIT, "Mira, Bram, look.")
    first, second = scene.lines

    await scene.regenerate(second.id)
    assert NOTE in scene.prompt
    await scene.regenerate(first.id)
    assert NOTE not in scene.prompt


async def test_an_announcement_is_newer_word_than_the_players_line_before_it(house):
    scene = await quiet_scene(house, "Mira", "Bram")
    await scene.say(KIT, "I light the lamp.")
    await scene.nudge("Mira")
    await scene.do(announcements.announce, GM, "The lamp goes out.", None, None)

    assert NOTE not in (await scene.nudge("Bram")).text
    assert f"Host's {NOTE}" in (await scene.nudge("Mira")).text
