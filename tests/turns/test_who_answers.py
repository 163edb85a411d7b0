"""Whom a line wakes, and when the cast hands the floor back."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from bot.domain.request import PASS
from bot.domain.salon import Pace, SeatStatus
from bot.domain.turn import Floor
from bot.scenes import briefing, cues, running, seating
from bot.turns import choice
from bot.turns import floor as floors
from bot.turns.table import Member, Table
from tests.support.scene import GM, KIT, LOU, MAX, Scene


async def with_company(scene):
    await scene.say(KIT, "Mira, good evening.")
    await scene.say(LOU, "Mira, good evening.")
    return len(scene.lines)


async def test_a_character_who_is_spoken_to_answers_alone(trio):
    await trio.say(KIT, "Bram, what did Mira tell you?")

    assert trio.speakers == ["Bram"]
    assert PASS not in trio.prompt


async def test_an_alias_calls_its_bearer(trio):
    await trio.house.cast.edit(await trio.character("Cato"), "aliases", "the Professor, Prof")

    await trio.say(KIT, "Prof, a word?")

    assert trio.speakers == ["Cato"]


async def test_a_reply_calls_the_character_that_was_replied_to(trio):
    await trio.nudge("Cato")
    await trio.nudge("Mira")

    await trio.say(KIT, "Are you sure?", reply_to=trio.lines[0].id)

    assert trio.speakers == ["Cato", "Mira", "Cato"]


async def test_a_character_who_is_spoken_of_goes_first_and_may_pass(trio):
    await trio.say(KIT, "I wonder what Cato keeps in that box.")

    first = trio.model.voice_calls()[0]
    assert first.speaker == "Cato"
    assert PASS in first.text


async def test_players_can_talk_to_each_other_in_peace(trio):
    hello = await trio.say(LOU, "Mira, hello.")

    await trio.say(KIT, "Lou, do you trust Bram?")
    await trio.say(KIT, "Well, do you?", reply_to=hello)

    assert trio.speakers == ["Mira"]
    assert "Kit: Well, do you?" in (await trio.nudge("Bram")).text


async def test_a_line_for_a_player_and_a_character_is_answered(trio):
    await trio.say(LOU, "Mira, hello.")

    await trio.say(KIT, "Lou and Bram, follow me.")

    assert trio.speakers == ["Mira", "Bram"]


def first_speakers(*talkativeness, rounds=600):
    table = Table(tuple(Member(n, (f"Guest{n}",), each) for n, each in enumerate(talkativeness)), Pace.LIVELY, 4)
    floor, chance, firsts = Floor(), Random(0), []
    for _ in range(rounds):
        floor = floors.close(floor).but(draw=True)
        firsts.append(choice.choose(floor, table, chance).character_id)
        floor = choice.after_reply(floor, firsts[-1], "Indeed.", table, chance)
    return firsts


def test_the_draw_goes_by_talkativeness():
    turns = Counter(first_speakers(0.9, 0.1))

    assert turns[0] > 3 * turns[1] > 0


def test_equals_share_the_floor_and_seldom_speak_twice_running():
    firsts = first_speakers(0.5, 0.5, 0.5, 0.5)

    assert min(Counter(firsts).values()) > len(firsts) / 5
    assert sum(a == b for a, b in pairwise(firsts)) < len(firsts) / 7


async def test_a_character_of_no_talkativeness_speaks_only_when_called_on(solo):
    await solo.seat("Narrator", talkativeness=0)
    solo.model.says(PASS)

    for _ in range(5):
        await solo.say(KIT, "We make our plan.")
    assert not solo.model.voice_calls("Narrator")

    await solo.say(KIT, "Narrator, what do we see?")
    assert solo.speakers[-1] == "Narrator"


async def test_a_lone_player_can_call_on_the_whole_cast(trio):
    await trio.say(KIT, "Cato, Mira and Bram, report!")

    assert trio.speakers == ["Cato", "Mira", "Bram"]


async def test_in_company_at_most_two_answer(trio):
    before = await with_company(trio)

    await trio.say(KIT, "Cato, Mira and Bram, report!")
    assert trio.speakers[before:] == ["Cato", "Mira"]

    for player in [KIT, LOU] * 3:
        before = len(trio.lines)
        await trio.say(player, "What a night.")
        assert 1 <= len(trio.lines) - before <= 2


async def test_three_players_who_each_ask_someone_are_all_answered(trio):
    slow = await trio.ponder(GM, "Mira, welcome them.")
    await trio.say(KIT, "Mira and Bram, a drink?", wait=False)
    await trio.say(LOU, "Bram, a drink?", wait=False)
    await trio.say(MAX, "Cato, a drink?", wait=False)
    slow.finish()
    await trio.settle()

    assert trio.speakers == ["Mira", "Mira", "Bram", "Cato"]


async def test_a_character_can_call_on_another(trio):
    trio.model.says("Bram, you tell it.")

    await trio.say(KIT, "Mira, what happened?")

    assert trio.speakers == ["Mira", "Bram"]


@pytest.mark.parametrize("cap", [1, 4, 6])
async def test_case_5_characters_who_keep_naming_each_other_stop_at_the_cap(trio, cap):
    await trio.adjust(chain_cap=cap)
    trio.model.voice = lambda call: "Bram, your move." if call.speaker == "Mira" else "Mira, yours."

    await trio.say(KIT, "Mira, begin.")

    assert len(trio.lines) == len(trio.model.voice_calls()) == cap


async def test_case_5_a_moderator_stops_a_chain_at_once(trio):
    trio.model.says("Bram, your move.")
    await trio.ponder(KIT, "Mira, begin.")

    await trio.do(running.pause, GM)
    await trio.do(running.resume)

    assert trio.speakers == ["Mira"]


async def test_case_5_the_hosts_words_start_no_turn(trio):
    await trio.seat("Bram", status=SeatStatus.SILENT)
    await trio.adjust(pace=Pace.ADDRESSED)

    assert "Bram falls silent." in trio.notices
    assert not trio.model.calls


async def test_a_players_call_comes_before_the_casts_talk_among_itself(trio):
    slow = await trio.ponder(KIT, "Mira, what happened?", "Bram, you tell it.")

    await trio.say(LOU, "Cato, the roof is on fire!", wait=False)
    slow.finish()
    await trio.settle()

    assert trio.speakers == ["Mira", "Cato"]


async def test_a_question_still_unanswered_keeps_its_place_and_its_asker(trio):
    slow = await trio.ponder(KIT, "Mira and Bram, what happened?")

    await trio.say(LOU, "Cato, the roof is on fire!", wait=False)
    slow.finish()
    await trio.settle()
    assert trio.speakers == ["Mira", "Bram", "Cato"]

    trio.model.says("On second thoughts, nothing.")
    await trio.regenerate(trio.lines[1].id, by=KIT)
    assert trio.texts[1] == "On second thoughts, nothing."


async def test_lines_that_come_during_a_turn_are_answered_together(solo):
    slow = await solo.ponder(KIT, "Is the ferry in?", "Not yet.")

    await solo.say(LOU, "And the post?", wait=False)
    await solo.say(KIT, "And the tide?", wait=False)
    slow.finish()
    await solo.settle()

    _, second = solo.model.voice_calls()
    assert [message.text for message in second.request.messages if message.role == "assistant"] == ["Not yet."]
    assert "Lou: And the post?\n\nKit: And the tide?" in second.request.messages[-1].text


async def test_a_line_that_comes_just_after_the_speaker_is_chosen_is_answered_once(solo, monkeypatch):
    gather = briefing.for_seat

    async def after_another_line(*arguments, **options):
        monkeypatch.undo()
        await solo.say(LOU, "And the post?", wait=False)
        return await gather(*arguments, **options)

    monkeypatch.setattr(briefing, "for_seat", after_another_line)
    await solo.say(KIT, "Is the ferry in?")

    assert ["Lou: And the post?" in call.text for call in solo.model.voice_calls()] == [False, True]


async def test_a_pass_posts_nothing_and_another_is_drawn(trio):
    trio.model.says(PASS)
    notices = trio.notices

    await trio.say(KIT, "What a night.")

    assert trio.speakers
    assert trio.model.voice_calls()[0].speaker not in trio.speakers
    assert trio.notices == notices


@pytest.mark.parametrize(("cast", "offers"), [(1, [False]), (2, [True, False]), (5, [True, True, False])])
async def test_the_stall_guard_makes_the_last_one_asked_answer(house, cast, offers):
    scene = await Scene.open(house, *["Mira", "Bram", "Cato", "Dax", "Edda"][:cast])
    await scene.adjust(chain_cap=1)
    scene.model.voice = lambda call: PASS if PASS in call.text else "Very well."

    await scene.say(KIT, "What a night.")

    assert [PASS in call.text for call in scene.model.voice_calls()] == offers
    assert scene.texts == ["Very well."]


async def test_when_all_pass_regardless_the_host_says_so_once(trio):
    trio.model.voice = lambda call: PASS

    await trio.say(KIT, "What a night.")

    assert not trio.lines
    assert len(trio.model.voice_calls()) == 3
    assert sum("has nothing to add" in notice for notice in trio.notices) == 1


async def test_a_game_master_who_speaks_as_a_character_wakes_only_whom_the_line_calls(trio):
    mira = await trio.do(seating.seated, "mira")

    await trio.do(cues.speak_as, GM, mira, "What a night.")
    assert not trio.model.calls

    await trio.do(cues.speak_as, GM, mira, "Bram, lock the door.")
    assert trio.speakers == ["Mira", "Mira", "Bram"]
    assert "Mira: Bram, lock the door." in trio.prompt
    assert "Gale" not in trio.prompt
