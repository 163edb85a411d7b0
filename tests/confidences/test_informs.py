import asyncio

import pytest

from bot.domain.errors import SoireeError
from bot.domain.salon import SeatStatus
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import cues, revisions
from bot.scenes.confidences import informs
from tests.support.confidences import inform, told, whisper
from tests.support.scene import GM, KIT, LOU, Scene
from tests.support.staff import end_chapter

CLOCK = "You notice that {{char}}'s   #clock has stopped.\nIt says ((four))."


async def regenerate(scene):
    salon = await scene.salon()
    await cues.regenerate(scene.house, salon, GM, await revisions.character_line(scene.house, salon, None))
    await scene.settle()
    return scene.model.voice_calls()[-1]


async def test_informs_follow_the_system_prompt_verbatim_and_in_order(scene):
    before = (await scene.nudge("Mira")).request.messages[0].text
    await inform(scene, "Mira", CLOCK)
    await inform(scene, "mira, Bram", "You are cold.")

    system = (await scene.nudge("Mira")).request.messages[0].text

    assert system == before.replace("\n\n# You:", f"\n\n{CLOCK}\n\nYou are cold.\n\n# You:")
    assert (await scene.nudge("Mira")).request.messages[0].text == before
    assert "You are cold." in (await scene.nudge("Bram")).text


async def test_only_a_saved_public_reply_spends_one(scene):
    await inform(scene, "Mira", CLOCK)
    scene.model.says("[NOTHING TO ADD]", ModelFailure(Fault.REFUSED, "No."), "[Whispers to Bram] Hush.", "In private.")

    for _ in range(3):
        await scene.nudge("Mira")
    await whisper(scene, KIT, "Mira", "Psst.")

    assert CLOCK in (await scene.nudge("Mira")).text
    assert CLOCK not in (await scene.nudge("Mira")).text


async def test_one_that_comes_during_a_turn_is_not_spent_by_it(scene):
    async def slowly(call):
        await informs.give(scene.house, await scene.salon(), GM, "Mira", CLOCK, standing=False)
        return "Hello."

    await inform(scene, "Mira", "You are cold.")
    scene.model.says(slowly)
    await scene.nudge("Mira")

    assert CLOCK in (await scene.nudge("Mira")).text


async def test_regenerating_replays_what_the_line_saw_and_spends_nothing_new(scene):
    await inform(scene, "Mira", CLOCK)
    await scene.nudge("Mira")
    await inform(scene, "Mira", "You are cold.")

    for _ in range(2):
        again = await regenerate(scene)
        assert CLOCK in again.text and "You are cold." not in again.text

    later = await scene.nudge("Mira")
    assert "You are cold." in later.text and CLOCK not in later.text


async def test_a_standing_inform_stays_in_its_salon_until_it_is_withdrawn(scene):
    inform_id = await inform(scene, "Mira", CLOCK, standing=True)
    sequel = await Scene.open(scene.house, "Mira", channel_id=101, campaign=(await scene.salon()).campaign.name)
    assert [CLOCK in (await scene.nudge("Mira")).text for _ in range(3)] == [True] * 3
    assert CLOCK not in (await sequel.nudge("Mira")).text

    await informs.withdraw(scene.house, await scene.salon(), inform_id)

    assert CLOCK not in (await scene.nudge("Mira")).text
    with pytest.raises(SoireeError, match="already"):
        await informs.withdraw(scene.house, await scene.salon(), inform_id)


async def test_no_other_model_reads_one_even_when_it_is_posted(scene):
    inform_id = await inform(scene, "everyone", CLOCK)
    await informs.post(scene.house, await scene.salon(), inform_id)
    for name in ("Mira", "Bram", "Noor"):
        await scene.nudge(name)
    await end_chapter(scene, more=1)
    await scene.say(KIT, "Has the clock stopped?")
    await scene.nudge("Mira")

    assert sum("#clock" in call.text for call in scene.model.calls) == 3 and "#clock" in scene.notices[-1]


async def test_everyone_can_have_an_exception_and_an_absent_seat_is_told_on_its_return(scene):
    await scene.seat("Noor", status=SeatStatus.ABSENT)
    await inform(scene, "Everyone except Bram", CLOCK)
    await scene.seat("Noor", status=SeatStatus.ACTIVE)

    assert [CLOCK in (await scene.nudge(name)).text for name in ("Mira", "Bram", "Noor")] == [True, False, True]
    assert told(scene, KIT) == ""


async def test_a_player_who_is_named_gets_it_in_private(scene):
    await inform(scene, "Kit", CLOCK)

    assert CLOCK in told(scene, KIT) and told(scene, LOU) == ""
    assert "#clock" not in (await scene.nudge("Mira")).text


async def test_a_player_is_told_at_once_though_a_model_is_thinking(house):
    scene = await Scene.open(house, "Mira")
    slow = await scene.ponder(KIT, "Mira?")

    await informs.give(house, await scene.salon(), GM, "Kit", "You smell #smoke.", standing=False)
    async with asyncio.timeout(30):
        while not told(scene, KIT):  # noqa: ASYNC110 (the Salon cannot settle while the model thinks)
            await asyncio.sleep(0)

    assert "#smoke" in told(scene, KIT) and scene.lines == []
    slow.finish()
