"""A reply that is tried again cannot roll for a better result."""

import re

import pytest

from bot.llm.failures import Fault, ModelFailure
from tests.support.confidences import whisper, written_call
from tests.support.model import Slow
from tests.support.pascal import add_tool, reports, rule
from tests.support.scene import KIT, Scene, house_at

SECRET = "The forged will is hidden under the third stair of the lighthouse."
ROLL = written_call("roll", dice="9d1000")


def results(model):
    """All that any attempt was told that it had rolled."""
    told = (call.request.messages[-1].text for call in model.voice_calls())
    return [found for text in told for found in re.findall(r"(🎲.*)\n(?:🔹.*\n)?This result stands", text)]


@pytest.mark.parametrize("call", [ROLL, written_call("custom_tool", tool="dig")])
async def test_after_a_blown_cover(scene, call):
    await rule(scene, characters="always")
    await add_tool(scene, roll="9d1000")
    await whisper(scene, KIT, "Mira", SECRET)
    scene.model.says(call, SECRET, call, "So be it.", call, "And again.")
    await scene.nudge("Mira")
    await scene.nudge("Mira")

    first, second, next_turn = results(scene.model)
    assert first == second != next_turn and [each.splitlines()[0] for each in reports(scene)] == [first, next_turn]


async def test_after_a_failure(scene):
    await rule(scene, characters="always")
    scene.model.says(ROLL * 2, ModelFailure(Fault.SET_UP, "No key."), ROLL * 2, "So be it.")
    await scene.nudge("Mira")
    await scene.nudge("Mira")
    assert results(scene.model) == reports(scene) * 2 and len(set(reports(scene))) == 2


async def test_after_an_edit_and_a_crash(tmp_path):
    async with house_at(tmp_path) as house:
        scene, model, channels = await Scene.open(house, "Mira"), house.model, house.delivery
        model.says(ROLL, edited := Slow("Hm."), ROLL, killed := Slow("Hm."), ROLL, "So be it.")
        message_id = await scene.say(KIT, "Roll for it.", wait=False)
        await edited.asked.wait()
        await scene.edit(KIT, message_id, "Roll for it, please.", wait=False)
        await killed.asked.wait()

    async with house_at(tmp_path, model=model, channels=channels, seed=1) as house:
        scene = Scene(house, scene.id)
        await scene.wait(seconds=1)
        assert len(reports(scene)) == 1 and results(model) == reports(scene) * 3
