"""A run from its first turn to its recap, and what people can do to it."""

import pytest

from bot.domain.enclave import Ending
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.request import PASS
from bot.domain.salon import Pace, SeatStatus, State
from bot.enclaves import founding, orders
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.scenes import cues, running
from bot.storage import confidences
from tests.support.confidences import open_to_questions, told, written_call
from tests.support.enclave import PRICED, Enclave, estate_at
from tests.support.model import ScriptedModel, Slow
from tests.support.scene import GM, KIT, Channels, Clock, Scene

DOWN = ModelFailure(Fault.TIMEOUT, "The provider did not answer.")


async def test_the_cast_has_the_topic_and_hears_no_onlooker(house):
    room = await Enclave.create(house)
    await room.say(KIT, "Mira, psst.")
    await room.say(GM, "Bram, psst.")
    await room.turns(2)

    assert len(room.lines) == 3
    assert "The ferry is late." in room.prompt and "psst" not in room.prompt


async def test_a_letter_to_a_player_of_the_campaign_waits_in_their_inbox(house):
    room = await Enclave.create(house)
    salon = await room.salon()
    table = await Scene.open(house, "Cato", channel_id=200, campaign=salon.campaign.name)
    await table.say(KIT, "Good evening.")
    await open_to_questions(table, "Tam")  # With nobody off the scene, no letter is offered.
    house.model.says(f"Hm. {written_call('send_letter', to='Kit', message='Come to the mill.')}")
    await room.turns(2)

    inbox = await confidences.inbox(house.db, KIT.account_id, salon.server.id)
    assert [line.text for line in inbox] == ["Come to the mill."]
    assert told(room, KIT) == ""


async def test_posts_keep_their_gap_and_a_long_reply_counts_as_several(house):
    house.model.says("Brief.", "A long sentence. " * 150)
    room = await Enclave.create(house, gap=10)

    counts = []
    for _ in range(7):
        await room.wait(seconds=5)
        counts.append(len(house.model.voice_calls()))

    assert counts == [1, 2, 2, 2, 2, 3, 3]


async def test_rooms_under_one_channel_share_its_pace_fairly(house):
    rooms = [await Enclave.create(house, channel_id=100 + number, parent_id=9) for number in range(3)]
    for _ in range(8):
        await rooms[0].turns(1)
        for room in rooms[1:]:
            await room.wait()

    assert [len(room.lines) for room in rooms] == [3, 3, 3]


async def test_whoever_is_addressed_answers_but_two_cannot_shut_out_a_third(house):
    house.model.voice = lambda call: "Bram, what do you think?" if call.speaker != "Bram" else "Mira, you tell me."
    room = await Enclave.create(house, "Mira", "Bram", "Cato")
    await room.play_out()

    assert room.speakers[1] == ("Mira" if room.speakers[0] == "Bram" else "Bram")
    assert 1 < room.speakers.count("Cato") < room.speakers.count("Bram")


async def test_a_round_of_passes_ends_the_run(house):
    house.model.says("Well?", PASS, "Nobody?")
    house.model.voice = PASS
    room = await Enclave.create(house, "Mira", "Bram", "Cato")
    run = await room.play_out()

    assert (run.ending, run.turns, len(room.lines)) == (Ending.PASSES, 6, 2)
    assert room.told("nobody had anything to add")


async def test_failures_are_retried_slowly_and_then_pause_the_run(house):
    house.model.voice = DOWN
    room = await Enclave.create(house)
    await room.wait(seconds=14)
    assert len(house.model.calls) == 1
    for _ in range(4):
        await room.wait(minutes=1)
    assert len(house.model.calls) == 3
    assert room.told("did not answer. The run is paused")

    house.model.voice = "Back again."
    await room.do(orders.resume)
    assert room.texts == ["Back again."] and (await room.run()).seconds == 0


async def test_a_fault_ends_a_scheduled_run_so_that_the_next_slot_is_free(house):
    house.model.says(ModelFailure(Fault.SET_UP, "No credit is left."))
    room = await Enclave.create(house, cron="0 4 * * *")
    await room.tick(hours=8)
    assert (await room.run()).ending == Ending.FAULT and room.told("No credit is left")

    await room.tick(days=1)
    assert room.lines


async def test_a_cast_of_one_pauses_the_run(house):
    room = await Enclave.create(house)
    await room.seat("Bram", status=SeatStatus.ABSENT)
    await room.turns(3)

    assert len(room.lines) == 1 and (await room.salon()).state == State.PAUSED


async def test_a_courier_is_refused_and_one_that_the_operator_brings_in_pauses_the_run(tmp_path):
    same = {"model": ScriptedModel(), "channels": Channels(), "clock": Clock()}
    async with estate_at(tmp_path, **same) as house:
        room = await Enclave.create(house)
    async with estate_at(tmp_path, profiles=[Profile(name="default", model="", by_courier=True)], **same) as house:
        with pytest.raises(SoireeError, match="nobody is there to carry packets"):
            await Enclave.create(house, channel_id=200)
        room = Enclave(house, room.id)
        await room.turns(2)

        assert len(house.model.calls) == 1 and room.told("speaks through the Courier")


async def test_resume_keeps_the_tallies_and_start_begins_from_nought(house):
    room = await Enclave.create(house, turns=5)
    await room.turns(1)
    with pytest.raises(SoireeError, match="A run is under way"):
        await room.do(orders.start, GM)

    await room.do(running.pause, GM)
    await room.turns(3)
    await room.do(orders.resume)
    assert (await room.run()).turns == len(room.lines) == 3

    await room.do(orders.pause, GM)
    await room.do(orders.start, GM)
    await room.play_out()
    assert len(room.lines) == 3 + 5
    assert "gathers again" in room.prompt


async def test_stop_drops_the_reply_in_flight(house):
    house.model.says(slow := Slow())
    room = await Enclave.create(house, wait=False)
    await slow.asked.wait()
    await room.do(orders.stop)
    await room.turns(2)

    assert not room.lines and (await room.run()).ending == Ending.STOPPED


async def test_a_run_goes_on_after_a_crash_in_the_middle_of_a_turn(tmp_path):
    same = {"model": ScriptedModel(), "channels": Channels(), "clock": Clock(), "profiles": [PRICED]}
    async with estate_at(tmp_path, **same) as house:
        room = await Enclave.create(house, turns=4)
        house.model.says(slow := Slow())
        house.clock.now = house.clock.now.replace(minute=1)
        await room.say(KIT, "Go on.", wait=False)
        await slow.asked.wait()
    async with estate_at(tmp_path, **same) as house:
        room = Enclave(house, room.id)

        assert (await room.play_out()).turns == len(room.lines) == 4


async def test_the_recap_tells_only_what_was_public_and_goes_with_a_struck_line(house):
    house.model.says("Fine weather.\n[Whispers to Bram] The key is under the heron.")
    house.model.staff = lambda call: {"summary": "They spoke of a heron." if "heron" in call.text else "Small talk."}
    room = await Enclave.create(house, "Mira", "Bram", "Cato", turns=4, cron="0 4 * * *")
    await room.do(orders.start, GM)
    await room.do(orders.stop)
    assert any("heron" in call.text for call in house.model.staff_calls())

    [recap] = room.told("**Recap**")
    assert "Small talk." in recap and "the run cost $0.00" in recap
    assert "heron" not in "".join(room.notices + room.texts)

    await room.delete(room.lines[0].id)
    assert not room.told("**Recap**")


async def test_a_recap_tells_of_its_own_run(house):
    house.model.staff = lambda call: {"summary": "Later." if "gathers again" in call.text else "Earlier."}
    room = await Enclave.create(house, turns=2)
    await room.play_out()
    await room.do(orders.start, GM)
    await room.play_out()

    assert [text.splitlines()[1] for text in room.told("**Recap**")] == ["Earlier.", "Later."]


async def test_a_nudge_is_one_of_the_runs_turns(house):
    room = await Enclave.create(house, turns=3)
    seat = (await room.salon()).seat_of((await room.character(room.speakers[0])).id)
    with pytest.raises(NotAllowed, match="hears no player"):
        await room.do(cues.nudge, KIT, seat)

    await room.do(cues.nudge, GM, seat)
    await room.play_out()
    assert len(room.lines) == 3 and room.speakers[0] == room.speakers[1]
    with pytest.raises(SoireeError, match="No run is under way"):
        await room.do(cues.nudge, GM, seat)


async def test_regenerate_is_charged_to_the_run_and_stops_at_its_tokens(house):
    room = await Enclave.create(house, turns=1)
    spent = (await room.run()).dear_tokens
    await room.do(founding.amend, tokens=spent + 1)

    await room.regenerate(room.lines[0].id)
    assert room.texts[0].startswith("Reply 2")
    with pytest.raises(SoireeError, match="No run has tokens left"):
        await room.regenerate(room.lines[0].id)


async def test_the_cast_reads_on_past_a_line_that_a_game_master_says_for_one_of_them(house):
    room = await Enclave.create(house)
    await room.do(cues.speak_as, GM, (await room.salon()).seats[0], "I see a sail.")
    await room.turns(2)

    assert "I see a sail." in room.prompt and "Reply 2" in room.prompt


async def test_closing_ends_the_run_and_the_schedule(house):
    room = await Enclave.create(house, cron="0 * * * *")
    await room.tick(hours=1)
    with pytest.raises(SoireeError, match="no players to wait for"):
        await room.adjust(pace=Pace.NUDGED)
    await room.do(running.close)
    await room.tick(hours=3)

    assert (await room.run()).ending == Ending.CLOSED and len(room.lines) == 1
    assert "The run is over" in (notices := "\n".join(room.notices)) and "**Recap**" in notices
    with pytest.raises(SoireeError, match="has been closed"):
        await room.do(orders.start, GM)
