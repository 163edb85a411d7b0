"""What ends a run, and what the Host says on the way."""

from datetime import timedelta

import pytest

from bot.domain.enclave import Ending
from bot.domain.errors import SoireeError
from bot.domain.request import Completion, Usage
from bot.enclaves import allowance, founding, orders
from bot.llm.budgets import Caps
from bot.llm.profiles import Profile
from bot.scenes import estate, seating
from tests.support.enclave import PRICED, Enclave, estate_at
from tests.support.model import ScriptedModel
from tests.support.scene import GM, KIT, Channels, Clock, Scene


def costing(tokens, cached=0):
    usage = Usage(prompt_tokens=tokens + cached, cached_tokens=cached, completion_tokens=0, usd=tokens * 1e-6)
    return Completion(text="Indeed.", usage=usage)


async def ledger_total(house, column, condition="1"):
    return (await house.db.rows(f"SELECT total({column}) FROM ledger WHERE {condition}"))[0][0]


async def test_with_no_cap_a_run_has_thirty_turns_and_the_cast_reads_both_marks(house):
    room = await Enclave.create(house)

    assert (await room.play_out()).ending == Ending.TURNS
    assert len(room.lines) == 30
    assert all(first != second for first, second in zip(room.speakers, room.speakers[1:], strict=False))
    prompts = [call.text for call in house.model.voice_calls()]
    assert ["Half of the turns" in text for text in prompts].index(True) == 15
    assert ["3 turns to speak remain" in text for text in prompts].index(True) == 27
    assert room.told("The run is over: it reached its cap on turns. It took 30 turns")


@pytest.mark.parametrize("turns", [1, 2, 3, 8])
async def test_a_cap_on_turns_is_exact(house, turns):
    room = await Enclave.create(house, turns=turns)
    await room.play_out()

    assert len(room.lines) == turns
    assert len(room.told("One turn to speak remains")) == 1


async def test_a_warned_cast_has_no_grace_turn_and_the_staff_are_not_charged(house):
    house.model.voice = costing(95)
    room = await Enclave.create(house, tokens=3000, turns=100)
    run = await room.play_out()

    assert (run.ending, run.turns, run.dear_tokens) == (Ending.TOKENS, 32, 32 * 95)
    assert house.model.staff_calls()
    assert room.told("Half of the words") and room.told("Few of the words") and not room.told("the last word")


async def test_a_turn_that_jumps_the_warning_is_followed_by_one_grace_turn(house):
    house.model.voice = costing(400)
    room = await Enclave.create(house, tokens=1000)

    assert (await room.play_out()).turns == 4
    assert "the last word" in room.prompt and not room.told("Few of the words")


@pytest.mark.parametrize(("dear_only", "turns"), [(True, 20), (False, 10)])
async def test_cached_tokens_count_only_if_asked(house, dear_only, turns):
    house.model.voice = costing(50, cached=50)
    room = await Enclave.create(house, tokens=1000, dear_only=dear_only)

    assert (await room.play_out()).turns == turns


async def test_minutes_leave_out_pauses_and_downtime(tmp_path):
    same = {"model": ScriptedModel(), "channels": Channels(), "clock": Clock()}
    async with estate_at(tmp_path, **same) as house:
        room = await Enclave.create(house, minutes=1)
        await room.turns(8)
        await room.do(orders.pause, GM)
        await room.wait(hours=1)
        await room.do(orders.resume)
        await room.turns(4)
    async with estate_at(tmp_path, **same) as house:
        room = Enclave(house, room.id)
        await room.wait(hours=5)
        assert (await room.run()).seconds == 30
        run = await room.play_out()

    assert (run.ending, run.seconds) == (Ending.MINUTES, 60)
    assert room.told("Half of the time") and room.told("The time is nearly up")


async def test_dollars_include_the_staff_and_the_warning_comes_before_the_gate_shuts(house):
    room = await Enclave.create(house, usd=0.04)

    assert (await room.play_out()).ending == Ending.USD
    assert await ledger_total(house, "usd", "purpose != 'voice' AND run_id") > 0
    assert 0.02 < await ledger_total(house, "usd") <= 0.04
    assert "nearly empty" in room.prompt
    assert "Reply" not in room.told("**Recap**")[0], "the last summary was paid for"


async def test_the_grace_turn_gives_way_to_the_dollars(house):
    house.model.voice = lambda call: Completion(
        text="Indeed.", usage=Usage(prompt_tokens=1000, completion_tokens=0, usd=0.0001)
    )
    room = await Enclave.create(house, tokens=1500, usd=1)
    await room.turns(1)
    await room.do(founding.amend, usd=0.001)

    assert (await room.play_out()).turns == 2
    assert room.told("the last word")


async def test_dollars_too_few_for_one_turn_say_what_a_turn_needs(house):
    room = await Enclave.create(house, usd=0.0001)

    assert not house.model.calls
    assert room.told("must have room for its worst case")


async def test_notes_that_a_run_could_not_pay_for_are_written_once_there_is_room(house):
    room = await Enclave.create(house, usd=1, turns=5)
    await room.turns(1)
    await room.do(founding.amend, usd=0.0001)
    assert not house.model.staff_calls()
    assert "Reply 2 from" in room.told("**Recap**")[0]

    await room.do(founding.amend, usd=1)
    assert house.model.staff_calls()


@pytest.mark.parametrize("unpriced", ["default", "utility", "spare"])
async def test_dollars_are_refused_if_any_model_has_no_price(tmp_path, unpriced):
    def profile(name):
        base = Profile(name=name, model="scripted") if name == unpriced else PRICED
        return base.model_copy(update={"name": name, "fallback": "spare" if name == "default" else None})

    async with estate_at(tmp_path, profiles=map(profile, ("default", "utility", "spare"))) as house:
        with pytest.raises(SoireeError, match=f"“{unpriced}” is unknown"):
            await Enclave.create(house, usd=1)


async def test_a_seat_moved_to_an_unpriced_model_spends_nothing_under_a_cap_in_dollars(tmp_path):
    async with estate_at(tmp_path, profiles=[PRICED, Profile(name="local", model="scripted")]) as house:
        room = await Enclave.create(house, usd=1)
        await room.do(seating.seat, await room.character(room.speakers[0]), profile="local")
        await room.regenerate(room.lines[0].id)
        await room.turns(3)

        assert len(house.model.calls) == 1
        assert room.told("paused until `/enclave resume`")


async def test_a_raised_cap_keeps_the_tally_and_the_marks_come_again(house):
    room = await Enclave.create(house, turns=4)
    await room.turns(2)
    await room.do(founding.amend, turns=10)
    await room.play_out()

    assert len(room.lines) == 10
    assert len(room.told("One turn to speak remains")) == 2


async def test_enclaves_rest_at_half_the_days_tokens_and_go_on_after_the_servers_midnight(tmp_path):
    async with estate_at(tmp_path, caps=Caps(daily_tokens=30_000)) as house:
        live = await Scene.open(house, "Cato", channel_id=500)
        await estate.set_zone(house, (await live.salon()).server, "Europe/Paris")
        room = await Enclave.create(house, turns=100)
        rested = await room.play_out()
        assert rested.resting and await ledger_total(house, "tokens") <= 15_000

        await live.say(KIT, "Is anything left for us?")
        assert live.lines

        await room.wait(hours=2, minutes=50)
        assert len(room.lines) == rested.turns
        await room.wait(minutes=10)
        run = await room.run()
        assert (run.id, run.turns, run.resting) == (rested.id, rested.turns + 1, False)


async def test_a_servers_own_daily_cap_holds_and_raising_it_ends_the_rest(house):
    room = await Enclave.create(house, turns=100)
    server = (await room.salon()).server
    await allowance.set_tokens(house, server, 10_000)
    rested = await room.play_out()
    assert rested.resting and await ledger_total(house, "tokens") <= 10_000

    await allowance.set_tokens(house, server, 50_000)
    await allowance.rouse(house, server.id)
    await room.turns(1)
    assert len(room.lines) == rested.turns + 1


async def test_enclaves_leave_half_the_houses_dollars(tmp_path):
    async with estate_at(tmp_path, profiles=[PRICED], caps=Caps(daily_usd=0.03)) as house:
        room = await Enclave.create(house, turns=100)

        assert (await room.play_out()).resting
        assert 0 < await ledger_total(house, "usd") <= 0.015


async def test_a_daily_cap_that_no_turn_fits_is_said_and_not_waited_for(tmp_path):
    async with estate_at(tmp_path, caps=Caps(daily_tokens=1000)) as house:
        room = await Enclave.create(house)

        assert room.told("more than this server's daily allowance")
        assert not (await room.run()).resting


async def test_a_lowered_cap_on_turns_gives_no_grace_turn(house):
    room = await Enclave.create(house, turns=20)
    await room.turns(2)
    await room.do(founding.amend, turns=3)

    run = await room.play_out()

    assert (run.ending, run.turns) == (Ending.TURNS, 3)


async def test_a_cast_whose_time_runs_out_during_a_gap_is_told(house):
    def slowly(call):
        house.clock.now += timedelta(seconds=8)
        return "Indeed."

    house.model.voice = slowly
    room = await Enclave.create(house, minutes=1, gap=50)
    await room.wait(seconds=42)  # The second turn ends at 58 s, and a third is not due until 100 s.
    await room.wait(seconds=2)

    assert (await room.play_out()).ending == Ending.MINUTES
    assert "The time is up" in house.model.voice_calls()[-1].text


async def test_a_long_gap_does_not_hold_a_run_past_its_minutes(house):
    alarms = []
    house.workers.wake_in = lambda seconds, key, job: alarms.append(seconds)
    room = await Enclave.create(house, minutes=5, gap=3600)
    await room.wait(seconds=alarms[-1])

    run = await room.run()

    assert (run.ending, run.turns, run.seconds) == (Ending.MINUTES, 2, 300)
