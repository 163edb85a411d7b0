"""The four paces."""

from bot.domain.salon import Pace
from bot.scenes.players import personas
from bot.turns.floor import awaited
from tests.support.scene import KIT, LOU, MAX


async def test_by_default_every_line_is_answered(solo):
    for text in ("Hello.", "*sits down*", "..."):
        await solo.say(KIT, text)

    assert len(solo.lines) == 3


async def test_when_addressed_the_cast_waits_for_a_name_or_a_reply(trio):
    await trio.adjust(pace=Pace.ADDRESSED)

    await trio.say(KIT, "What a night.")
    assert not trio.lines

    await trio.say(KIT, "I look over at Bram.")
    await trio.say(KIT, "Go on.", reply_to=trio.lines[0].id)
    assert trio.speakers == ["Bram", "Bram"]
    assert "Kit: What a night." in trio.prompt


async def test_when_nudged_nothing_else_wakes_the_cast(trio):
    await trio.adjust(pace=Pace.NUDGED)
    trio.model.says("Cato, you tell it.")

    await trio.say(KIT, "Mira, what happened?")
    call = await trio.nudge("Bram", KIT)

    assert trio.speakers == ["Bram"]
    assert "Kit: Mira, what happened?" in call.text


async def by_round(scene, *players):
    """Play until all these players have had a round together."""
    await scene.adjust(pace=Pace.ROUND)
    await scene.say(players[0], "I arrive.")
    for player in reversed(players):
        await scene.say(player, "I take a seat.")
    return len(scene.lines)


async def test_by_round_the_cast_waits_for_all_of_the_last_rounds_players(solo):
    before = await by_round(solo, KIT, LOU)

    await solo.say(KIT, "Mira, I open the door.")
    await solo.say(KIT, "And I step through.")
    assert len(solo.lines) == before
    assert awaited((await solo.salon()).floor) == (LOU.account_id,)

    await solo.say(LOU, "I follow.")
    assert len(solo.lines) == before + 1


async def test_by_round_whoever_was_asked_early_in_the_round_answers_first(trio):
    before = await by_round(trio, KIT, LOU)

    await trio.say(KIT, "Cato, what is in the box?")
    await trio.say(LOU, "I wait.")

    assert trio.speakers[before] == "Cato"
    assert len(trio.lines) == before + 2


async def test_by_round_a_nudge_goes_on_without_a_missing_player(solo):
    before = await by_round(solo, KIT, LOU)
    await solo.say(KIT, "I open the door.")

    await solo.nudge("Mira", KIT)
    await solo.say(KIT, "I step through.")

    assert len(solo.lines) == before + 2


async def test_by_round_nobody_waits_for_a_player_who_becomes_an_onlooker(solo):
    before = await by_round(solo, KIT, LOU)
    await solo.say(KIT, "I open the door.")

    await personas.look_on(solo.house, LOU, looks_on=True)
    await solo.settle()

    assert len(solo.lines) == before + 1


async def test_by_round_a_newcomer_who_posts_and_withdraws_is_not_awaited_next_round(solo):
    before = await by_round(solo, KIT, LOU)
    await solo.say(MAX, "I look in.")
    await personas.look_on(solo.house, MAX, looks_on=True)
    await solo.settle()
    assert len(solo.lines) == before

    for player in (KIT, LOU, KIT, LOU):
        await solo.say(player, "Onward.")

    assert len(solo.lines) == before + 2


async def test_a_change_of_pace_is_announced_and_ends_the_wait(solo):
    before = await by_round(solo, KIT, LOU)
    await solo.say(KIT, "I open the door.")

    await solo.adjust(pace=Pace.LIVELY)
    await solo.say(KIT, "I step through.")

    assert "now answers every line" in solo.notices[-1]
    assert len(solo.lines) == before + 1
