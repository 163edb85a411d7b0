"""Calling on a character, next or later."""

import pytest

from bot.domain.errors import SoireeError
from bot.domain.request import PASS
from bot.domain.salon import SeatStatus
from bot.scenes import cues, running, seating
from tests.support.scene import GM, KIT


async def call_on(scene, name, *, later=False):
    salon = await scene.salon()
    await cues.nudge(scene.house, salon, GM, await seating.seated(scene.house, salon, name), later=later)


async def test_a_nudged_character_speaks_and_is_offered_no_pass(trio):
    call = await trio.nudge("Cato", KIT)

    assert trio.speakers == ["Cato"]
    assert PASS not in call.text


@pytest.mark.parametrize(("later", "order"), [(False, ["Mira", "Cato", "Bram"]), (True, ["Mira", "Bram", "Cato"])])
async def test_a_nudge_goes_ahead_of_those_owed_a_turn_and_a_queued_turn_after(trio, later, order):
    slow = await trio.ponder(KIT, "Mira and Bram, report!")

    await call_on(trio, "Cato", later=later)
    slow.finish()
    await trio.settle()

    assert trio.speakers == order
    assert not any(PASS in call.text for call in trio.model.voice_calls())


async def test_a_queued_turn_does_not_revive_a_chain_that_the_cap_ended(trio):
    await trio.adjust(chain_cap=2)
    trio.model.says("Bram, your move.")
    slow = await trio.ponder(KIT, "Mira, begin.", "Mira, yours.")

    await call_on(trio, "Cato", later=True)
    slow.finish()
    await trio.settle()

    assert trio.speakers == ["Mira", "Bram", "Cato"]


async def test_two_nudges_at_once_give_one_turn(trio):
    slow = await trio.ponder(KIT, "Mira, hello.")

    await call_on(trio, "Cato")
    with pytest.raises(SoireeError, match="already been asked"):
        await call_on(trio, "Cato")
    slow.finish()
    await trio.settle()

    assert trio.speakers == ["Mira", "Cato"]


async def test_a_nudge_lapses_when_its_character_leaves(trio):
    await trio.ponder(KIT, "Mira, hello.")
    await call_on(trio, "Cato")

    await trio.seat("Cato", status=SeatStatus.ABSENT)
    await trio.seat("Cato")

    assert trio.speakers == ["Mira"]


async def test_a_nudge_that_is_met_with_a_pass_is_acknowledged(trio):
    trio.model.says(PASS)

    await trio.nudge("Cato")

    assert not trio.lines
    assert trio.notices[-1] == "Cato has nothing to add."


async def test_nobody_absent_or_paused_can_be_nudged(trio):
    await trio.seat("Cato", status=SeatStatus.ABSENT)
    with pytest.raises(SoireeError, match="Cato is absent"):
        await call_on(trio, "Cato")

    await trio.do(running.pause, GM)
    with pytest.raises(SoireeError, match="paused"):
        await call_on(trio, "Mira")
