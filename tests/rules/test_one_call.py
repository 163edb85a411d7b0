"""Rule 5: a reply costs one call, and a Salon always comes to rest."""

import asyncio
from contextlib import suppress
from itertools import count
from random import Random

import pytest

from bot.domain.errors import SoireeError
from bot.domain.request import PASS
from bot.domain.salon import Pace, SeatStatus, State
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import conductor, cues, running, seating
from tests.support.scene import GM, KIT, LOU, MAX, Scene

CAST = ("Mira", "Bram", "Cato")
CHAIN_CAP = 4
MOST_STEPS = 1000


@pytest.fixture(autouse=True)
def no_endless_worker(monkeypatch):
    """It ends in an incident, which fails the test instead of hanging it."""
    step, steps = conductor._step, count()

    async def counted(*arguments):
        assert next(steps) < MOST_STEPS
        return await step(*arguments)

    monkeypatch.setattr(conductor, "_step", counted)


def remark(chance):
    first, second = chance.sample((*CAST, "Kit", "Lou"), 2)
    return chance.choice(("Well.", f"{first}, well?", f"{first} and {second}, well?", f"I saw {first} there."))


@pytest.mark.parametrize("pace", [Pace.LIVELY, Pace.ADDRESSED, Pace.ROUND])
async def test_each_reply_takes_one_call(house, pace):
    scene, chance = await Scene.open(house, *CAST), Random(pace)
    await scene.adjust(pace=pace)
    scene.model.voice = lambda call: remark(chance)

    for _ in range(20):
        before = len(scene.lines)
        await scene.say(chance.choice((KIT, LOU)), remark(chance))
        assert len(scene.lines) - before <= CHAIN_CAP

    assert len(scene.model.voice_calls()) == len(scene.lines) > 5


async def meddle(scene, chance):
    """One thing that someone might do, without waiting for the cast."""
    house, salon = scene.house, await scene.salon()
    seat = chance.choice(salon.seats)
    match chance.randrange(12):
        case 0:
            await cues.nudge(house, salon, GM, seat, later=chance.random() < 0.5)
        case 1:
            await seating.seat(house, salon, seat.character, status=chance.choice(list(SeatStatus)))
        case 2:
            await seating.seat(house, salon, seat.character, status=SeatStatus.ACTIVE)
        case 3:
            await running.adjust(house, salon, chance.choice(list(Pace)), None, None)
        case 4:
            await running.pause(house, salon, GM)
            await running.resume(house, salon)
        case 5 if scene.lines:
            await scene.delete(scene.lines[-1].id, wait=False)
        case 6:
            await cues.speak_as(house, salon, GM, seat, remark(chance))
        case _:
            await scene.say(chance.choice((KIT, LOU, MAX)), remark(chance), wait=False)


@pytest.mark.parametrize("seed", range(5))
async def test_the_worker_comes_to_rest_whatever_people_and_models_do(house, seed):
    scene, chance = await Scene.open(house, *CAST), Random(seed)
    troubles = (PASS, "", ModelFailure(Fault.TIMEOUT, "Too slow."))
    scene.model.voice = lambda call: chance.choice(troubles) if chance.random() < 0.3 else remark(chance)
    for _ in range(50):
        with suppress(SoireeError):
            await meddle(scene, chance)
        if chance.random() < 0.4:
            await scene.settle()
    await scene.settle()

    salon, calls = await scene.salon(), len(scene.model.voice_calls())
    assert (salon.state, salon.cues, salon.has_undelivered, salon.floor.under_way) == (State.OPEN, (), False, False)
    assert not await house.db.rows("SELECT 1 FROM turns WHERE state = 'asking'")
    assert asyncio.all_tasks() == {asyncio.current_task()}
    await scene.wait()
    assert len(scene.model.voice_calls()) == calls > 0
