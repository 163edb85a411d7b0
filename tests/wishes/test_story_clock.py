from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import SoireeError
from bot.domain.story_time import Moment, skip_in, typed_moment, typed_skip
from tests.support.staff import chatter


def after(start, text):
    moment, skip = typed_moment(start, None), skip_in(text)
    return str(moment.after(skip) if skip else moment)


@pytest.mark.parametrize(
    ("start", "text", "expected"),
    [
        ("21:30", "Two hours later, the fire is out.", "Day 1, 23:30"),
        ("21:30", "She waits. *Half an hour passes.*", "Day 1, 22:00"),
        ("21:30", "((! 3 days later.))", "Day 4, 21:30"),
        ("21:30", "The next morning, Mira wakes.", "Day 2, 08:00"),
        ("Day 2, 2am", "The next morning, Mira wakes.", "Day 2, 08:00"),
        ("21:30", "Dawn breaks.", "Day 2, 06:00"),
        ("9am", "Night falls.", "Day 1, 22:00"),
        ("21:30", "That evening, they dine.", "Day 1, 21:30"),
        ("Harvest Eve, dusk", "A day later it rains.", "1 day after Harvest Eve, 18:00"),
        ("noon", '"We ran. Two days later, he died," she says.', "Day 1, 12:00"),
        ("noon", "Meet me two hours later than planned.", "Day 1, 12:00"),
        ("noon", "We ran. Two days later, he died.", "Day 1, 12:00"),
        ("noon", "I sit down. Two hours later, I wake.", "Day 1, 14:00"),
        ("noon", "The rain went on. Two hours later, it stopped.", "Day 1, 14:00"),
        ("noon", '"Wait," I said. Two hours later, she came.', "Day 1, 14:00"),
        ("noon", "*She looks away.* The ship sank. Two days later, he died.", "Day 1, 12:00"),
        ("noon", "So be it. *I sat down. Two hours later, I stood.*", "Day 1, 14:00"),
        ("noon", "It is *very* cold. An hour passes.", "Day 1, 13:00"),
        ("noon", "‘It sank. Two days later, he died,’ she says.", "Day 1, 12:00"),
        ("noon", "— It sank. Two days later, he died.", "Day 1, 12:00"),
        ("noon", '"It sank. Two days later, he died.', "Day 1, 12:00"),
        ("noon", "Two days later? That is too late.", "Day 1, 12:00"),
        ("noon", "Two hours later, at the mill, we'll meet.", "Day 1, 12:00"),
        ("noon", "Night falls early here.", "Day 1, 12:00"),
        ("noon", "The next day will be hard.", "Day 1, 12:00"),
        ("noon", "I left home. Ten years later I came back.", "Day 1, 12:00"),
    ],
)
def test_narration_moves_the_clock_and_talk_does_not(start, text, expected):
    assert after(start, text) == expected


WORDS = ("day", "Day 3", "the", "next", "morning", "MİDNİGHT", "2", "25:61", "9", "pm", ",", "hours", "later", "٣", '"')


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=6).map(" ".join), st.integers(0, 10**6))
def test_any_words_are_read_or_refused_and_time_never_runs_back(words, minutes):
    now = Moment(minutes=minutes)
    if skip := skip_in(words):
        assert now.after(skip).minutes >= minutes
    with suppress(SoireeError):
        assert now.after(typed_skip(words)).minutes >= minutes
    with suppress(SoireeError):
        moment = typed_moment(words, now)
        assert str(typed_moment(str(moment), None)) == str(moment)


@pytest.fixture
async def party(party):
    await party.open("Mira")
    await party.run(party.gm, "clock set", to="Day 3, 9pm")
    return party


async def shown(party):
    return (await party.run(party.kit, "clock show")).text


async def test_the_cast_and_the_table_are_told(party):
    await party.run(party.gm, "clock advance", by="90 minutes")

    assert "It is now Day 3, 22:30." in party.notices()
    assert "In the story it is Day 3, 22:30" in await party.prompt("Mira")
    assert "Day 3, 22:30" in await party.run(party.kit, "recap")
    assert not party.model.staff_calls()


async def test_a_reply_that_repeats_a_skip_does_not_double_it(party):
    party.model.says("The next morning, Mira is up first.")

    await party.say(party.kit, "The next morning, I come downstairs.")

    assert "Day 4, 08:00" in await shown(party)


async def test_a_whisper_does_not_move_it(party):
    party.model.says("Three days later, she answers.")

    await party.run(party.kit, "whisper", to="Mira", text="Two hours later, I slip out.")

    assert "Day 3, 21:00" in await shown(party)
    assert "In the story it is Day 3, 21:00" in await party.prompt("Mira")


async def test_it_follows_edits_and_deletions_far_back(party):
    skips, plain = await party.say(party.kit, "An hour passes."), await party.say(party.kit, "I wait.")
    await chatter(party.house, party.house.salon_ids[party.channel.id], 60)
    assert "Day 3, 22:00" in await party.prompt("Mira")

    await party.kit.edit(plain, "Ten minutes later, I knock.")
    assert "Day 3, 22:10" in await shown(party)
    await party.kit.delete(skips)
    await party.restart()
    assert "Day 3, 21:10" in await shown(party)


async def test_a_rewind_takes_a_setting_back(party):
    await party.run(party.gm, "clock set", to="23:15")
    assert "Day 3, 23:15" in await shown(party)

    await (await party.run(party.gm, "salon rewind")).click("Undo 1")

    assert "Day 3, 21:00" in await shown(party)


async def test_with_its_only_setting_undone_there_is_no_clock(party):
    await (await party.run(party.gm, "salon rewind")).click("Undo 1")
    party.model.staff = {"summary": "It rained.", "time": "teatime"}
    await chatter(party.house, party.house.salon_ids[party.channel.id], 24)
    await party.house.workers.idle()

    assert "teatime" in await shown(party)


async def test_where_speech_goes_unmarked_only_actions_move_it(party):
    await party.run(party.gm, "template set", template="Quilltap RP")

    await party.say(party.kit, "Two days later, he died.")
    await party.say(party.kit, "Well. [An hour passes.]")
    await party.run(party.gm, "announce", text="Ten minutes later, a bell rings.")

    assert "Day 3, 22:10" in await shown(party)


async def test_correcting_the_scene_sets_it_too(party):
    form = await party.run(party.gm, "scene correct")
    assert form.controls["time"]["value"] == "Day 3, 21:00"

    await form.submit(place="the quay", time="Day 5, dawn")

    assert "Day 5, 06:00" in await shown(party)


async def test_bad_input_and_stopping(party):
    assert "End with the time of day" in await party.run(party.gm, "clock set", to="25:00")
    assert "Say how long" in await party.run(party.gm, "clock advance", by="a while")
    assert "Day 3, 21:00" in await shown(party)

    await party.run(party.gm, "clock stop")

    assert "no story clock" in await party.run(party.gm, "clock advance", by="1 hour")
    assert "In the story it is" not in await party.prompt("Mira")
