"""Waiting for a typist, and the players' rate limit."""

from datetime import timedelta

import pytest

from bot.domain.errors import SoireeError
from bot.llm.budgets import Caps
from bot.turns.pacing import RateLimit
from tests.support.scene import GM, KIT, LOU, Clock, Scene, house_at


def types(scene, person):
    scene.house.typists[scene.id][person.account_id] = scene.house.clock()


@pytest.fixture
def alarms(monkeypatch):
    """The seconds after which workers have asked to be woken."""
    asked = []
    monkeypatch.setattr("bot.scenes.workers.Workers.wake_in", lambda self, seconds, key, job: asked.append(seconds))
    return asked


async def test_the_cast_waits_for_another_player_who_is_typing(solo):
    types(solo, LOU)
    await solo.say(KIT, "Is the ferry in?")
    assert not solo.model.calls

    await solo.say(LOU, "And the post?")

    [call] = solo.model.voice_calls()
    assert "Kit: Is the ferry in?\n\nLou: And the post?" in call.text


async def test_it_waits_a_few_seconds_at_most(solo, alarms):
    types(solo, LOU)
    await solo.say(KIT, "Is the ferry in?")
    await solo.wait(seconds=3)
    types(solo, LOU)
    assert alarms == [4, 1]

    await solo.wait(seconds=1)

    assert len(solo.lines) == 1


async def test_it_waits_neither_for_the_speaker_nor_for_someone_who_gave_up(solo):
    types(solo, LOU)
    await solo.wait(seconds=11)
    slow = await solo.ponder(KIT, "Is the ferry in?")
    await solo.say(KIT, "And the post?", wait=False)
    types(solo, KIT)
    slow.finish()
    await solo.settle()

    assert len(solo.lines) == 2


@pytest.fixture
async def limited(tmp_path):
    async with house_at(tmp_path, caps=Caps(rounds_per_minute=2)) as house:
        yield await Scene.open(house, "Mira")


async def test_lines_past_the_limit_are_answered_later_and_none_is_lost(limited, alarms):
    for number in range(5):
        await limited.say(KIT, f"Question {number}.")
    assert len(limited.lines) == 2
    assert sum("nothing is lost" in notice for notice in limited.notices) == 1
    assert alarms[-1] == 60

    await limited.wait(seconds=60)

    assert len(limited.lines) == 3
    assert all(f"Question {number}." in limited.prompt for number in range(5))


async def test_one_players_limit_does_not_hold_up_another_and_each_is_told(limited):
    for _ in range(3):
        await limited.say(KIT, "Again!")

    await limited.say(LOU, "Hello.")
    assert len(limited.lines) == 3

    for _ in range(2):
        await limited.say(LOU, "Again!")
    assert f"<@{LOU.account_id}>" in limited.notices[-1]


async def test_nudges_count_too_but_not_a_game_masters(limited):
    await limited.say(KIT, "Hello.")
    await limited.nudge("Mira", KIT)
    with pytest.raises(SoireeError, match="Try again in 60 s"):
        await limited.nudge("Mira", KIT)

    for _ in range(3):
        await limited.nudge("Mira", GM)
    assert len(limited.lines) == 5


def test_the_limit_slides_and_is_kept_by_server():
    limit, start = RateLimit(2), Clock()()

    def claim(second, server_id=1):
        return limit.claim(server_id, KIT.account_id, start + timedelta(seconds=second))

    assert [claim(0), claim(30), claim(45), claim(45, server_id=2)] == [0, 0, 15, 0]
    assert [claim(60), claim(61), claim(500), claim(500), claim(500)] == [0, 29, 0, 0, 60]
