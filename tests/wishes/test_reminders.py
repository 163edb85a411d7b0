import pytest

from tests.support import courier
from tests.support.reminders import hours_pass, pinged


@pytest.fixture
async def party(party):
    """The cast has answered a round, and waits for Kit and Lou. Only Kit wants reminders."""
    await party.open("Mira")
    await party.run(party.gm, "salon settings", pace="by round")
    await party.say(party.kit, "I knock.")
    await party.say(party.lou, "I wait.")
    await party.say(party.kit, "I knock again.")
    await party.run(party.kit, "reminders on", hours=12)
    return party


async def test_one_ping_for_each_wait_whatever_restarts(party):
    await hours_pass(party, 11)
    assert pinged(party) == []

    await party.restart()
    await hours_pass(party, 2)
    await party.restart()
    await hours_pass(party, 100)
    assert party.notices().count("whenever you are ready") == 1
    assert pinged(party) == [party.kit.id]

    await party.say(party.kit, "Sorry! I open the door.")
    await party.say(party.lou, "I follow.")
    await hours_pass(party, 13)
    assert pinged(party) == [party.kit.id] * 2
    assert "whenever you are ready" not in await party.prompt("Mira")


async def test_one_who_has_posted_is_left_in_peace(party):
    await party.say(party.kit, "I look round.")

    await hours_pass(party, 48)

    assert pinged(party) == []
    assert "not your turn" in await party.run(party.kit, "reminders list")
    assert "**your turn**" in await party.run(party.lou, "reminders list")


async def test_at_another_pace_it_is_your_turn_once_someone_else_has_had_the_last_word(party):
    await party.run(party.gm, "salon settings", pace="when nudged")
    await party.run(party.lou, "reminders on", hours=12)
    await party.say(party.lou, "Kit, your move.")

    await hours_pass(party, 13)

    assert pinged(party) == [party.kit.id]


@pytest.mark.parametrize("why", ["paused", "closed", "off", "onlooker", "shut out", "erased", "courier"])
async def test_nobody_is_pinged_who_cannot_or_will_not_play(party, why):
    match why:
        case "paused":
            await party.run(party.gm, "salon pause")
        case "closed":
            await (await party.run(party.gm, "salon close")).click("Close the Salon")
        case "off":
            await party.run(party.kit, "reminders off", channel=party.guild.create_text_channel("general"))
        case "onlooker":
            await (await party.run(party.kit, "privacy")).click("Become an onlooker")
        case "shut out":
            await party.permit(party.kit, view_channel=False)
        case "erased":
            page = await party.run(party.kit, "privacy")
            asking = await page.click(next(label for label in page.controls if "Erase" in label))
            await asking.click(next(iter(asking.controls)))
            assert not await party.house.db.rows("SELECT 1 FROM reminders")
        case "courier":
            await party.run(party.gm, "salon seat", character="Mira", profile="courier")
            await party.run(party.gm, "nudge", character="Mira")

    await hours_pass(party, 48)

    assert party.kit.id not in pinged(party)


async def test_the_button_stops_them_for_whoever_presses_it(party):
    await hours_pass(party, 13)
    [reminder] = courier.with_button(party, "Stop reminding me")

    assert "no reminders here" in await courier.press(party, "Stop reminding me", party.lou, reminder)
    assert "no more reminders" in await courier.press(party, "Stop reminding me", party.kit, reminder)
