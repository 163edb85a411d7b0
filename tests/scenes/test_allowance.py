"""The daily cap, as a table meets it."""

import pytest

from bot.domain.request import Completion, Usage
from bot.llm.budgets import Caps
from bot.scenes import estate
from tests.support.scene import GM, KIT, Scene, house_at


@pytest.fixture
async def scene(tmp_path):
    async with house_at(tmp_path, caps=Caps(daily_tokens=100_000)) as house:
        yield await Scene.open(house, "Mira")


async def spend(scene, tokens):
    scene.model.says(Completion(text="Yes.", usage=Usage(prompt_tokens=tokens, completion_tokens=0)))
    await scene.say(KIT, "More?")


def notices(scene, words):
    return [notice for notice in scene.notices if words in notice]


async def test_game_masters_are_warned_once_a_day_at_four_fifths(scene):
    await spend(scene, 79_999)
    assert not notices(scene, "are spent")

    await spend(scene, 1)
    await spend(scene, 1)
    [warning] = notices(scene, "are spent")
    assert f"<@{GM.account_id}>: 80,000 tokens of" in warning

    await scene.wait(days=1)
    await spend(scene, 80_000)
    assert len(notices(scene, "are spent")) == 2


async def test_case_25_a_spent_allowance_gets_one_plain_notice(scene):
    await spend(scene, 99_900)

    for _ in range(3):
        await scene.say(KIT, "Hello?")
    assert len(scene.model.calls) == len(notices(scene, "not enough left")) == 1

    await scene.wait(hours=4)
    await scene.say(KIT, "Good morning.")
    assert "Kit: Hello?" in scene.prompt


async def test_the_operator_lifts_the_cap_for_the_day_only(scene):
    await spend(scene, 99_900)

    await estate.lift_caps(scene.house, (await scene.salon()).server)
    await spend(scene, 99_900)
    assert len(scene.lines) == 2

    await scene.wait(hours=4)
    await spend(scene, 99_900)
    await scene.say(KIT, "Hello?")
    assert len(scene.lines) == 3
