"""The Concierge, in each mode."""

import pytest

from bot.llm.failures import Fault, ModelFailure
from tests.support.safety import by_key_words, dms, hire_concierge, keep_log, logged, restrict
from tests.support.scene import KIT
from tests.support.staff import end_chapter, quiet_scene, reader, transcript


def voiced(party):
    return "\n".join(call.text for call in party.model.voice_calls())


def outage(call):
    return ModelFailure(Fault.TIMEOUT, "It took too long.")


async def test_flag_mode_lets_lines_stand_and_tells_the_moderators(party):
    await party.open("Mira")
    await hire_concierge(party, "flag")
    log = await keep_log(party)
    party.model.says("It was #gore all over.")
    await party.say(party.kit, "What happened?")

    assert len(party.posts()) == 1 and "Mira: It was #gore all over." in await logged(log)
    await (await party.run(party.moderator, "moderate review")).click("Strike it")
    assert party.posts() == [] and "Nothing" in await party.run(party.moderator, "moderate review")


async def test_a_flagged_whisper_is_for_game_masters_alone(party):
    await party.open("Mira")
    await hire_concierge(party, "flag")
    log = await keep_log(party)
    await party.run(party.kit, "whisper", to="Mira", text="The duke, #hate him.")

    assert "a private line" in await logged(log) and "duke" not in await logged(log)
    assert "Nothing" in await party.run(party.moderator, "moderate review")
    assert "duke" in await party.run(party.gm, "moderate review")


async def test_hold_mode_keeps_a_players_line_from_the_cast_until_it_is_let_in(party):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    await party.say(party.kit, "Look, #gore.")
    assert party.model.voice_calls() == [] and "/moderate review" in dms(party.gm) and "Look" not in dms(party.gm)

    await (await party.run(party.moderator, "moderate review")).click("Let it in")
    assert "Look, #gore." in voiced(party) and len(party.posts()) == 1
    assert "Nothing" in await party.run(party.moderator, "moderate review")


async def test_an_edit_is_checked_too_and_a_deleted_line_cannot_be_let_in(party):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    message = await party.say(party.kit, "Hello.")
    await party.kit.edit(message, "Look, #gore.")
    assert "#gore" not in await party.prompt("Mira")

    desk = await party.run(party.moderator, "moderate review")
    await party.kit.delete(message)
    assert "already been dealt with" in await desk.click("Let it in")


@pytest.mark.parametrize(("choice", "posts"), [("Let it in", 1), ("Drop it", 0)])
async def test_hold_mode_holds_a_reply(party, choice, posts):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    party.model.says("It was #gore all over.")
    await party.say(party.kit, "What happened?")
    assert party.posts() == [] and len(party.model.staff_calls()) == 2, "each text is classified once"

    await (await party.run(party.moderator, "moderate review")).click(choice)
    assert len(party.posts()) == posts and "Nothing" in await party.run(party.gm, "moderate review")


async def test_a_held_answer_to_a_whisper_shows_nothing_in_the_channel(party):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    before = party.channel.history(viewer=party.lou)
    party.model.says("Such #gore.")
    await party.run(party.kit, "whisper", to="Mira", text="Tell me.")

    assert party.channel.history(viewer=party.lou) == before
    assert "Nothing was sent" in await party.run(party.kit, "whisper", to="Mira", text="More #gore.")


async def test_a_pasted_reply_is_held_too(party):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.say(party.kit, "Well?")
    form = await party.gm.click(party.channel.history()[-1], label="Paste reply")
    [box] = (row["component"] for row in form.modal["components"] if row["component"]["type"] == 4)
    await party.gm.submit_modal(form, {box["custom_id"]: "Such #gore."})

    assert party.posts() == [] and "Such #gore." in await party.run(party.moderator, "moderate review")


@pytest.mark.parametrize("mature", [True, False])
async def test_route_mode_uses_the_mature_profile_only_in_a_mature_salon(party, mature):
    await restrict(party)
    await party.open("Mira")
    await hire_concierge(party, "route")
    await party.run(party.gm, "limits rating", rating="mature" if mature else "all-ages")
    for text in ("Hello.", "Show me the #gore.", "Go on."):
        await party.say(party.kit, text)

    later = "after-dark" if mature else "default"
    assert [call.profile.name for call in party.model.voice_calls()] == ["default", later, later]
    assert ("Nothing" in await party.run(party.moderator, "moderate review")) == mature


@pytest.mark.parametrize("mode", ["flag", "hold", "route"])
async def test_what_involves_minors_goes_in_every_mode(party, mode):
    await restrict(party)
    await party.open("Mira")
    await party.permit(manage_messages=True)
    await hire_concierge(party, mode)
    await party.run(party.gm, "limits rating", rating="mature")
    await restrict(party, log := await keep_log(party))
    await party.say(party.kit, "A line of #minors #gore.")
    party.model.says("A reply of #minors.")
    await party.say(party.lou, "Hello.")

    assert "#minors" not in "".join(each.content for each in party.channel.history()) + await party.prompt("Mira")
    assert (await logged(log)).count("involving a minor") == 2 and "#minors" not in await logged(log)
    assert all(call.profile.name == "default" for call in party.model.voice_calls())


@pytest.mark.parametrize("failure", [outage, lambda call: "Looks fine to me!"])
async def test_an_outage_is_reported_once_and_in_hold_mode_holds(party, failure):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    party.model.staff = party.model.voice = failure
    await party.say(party.kit, "Hello.")
    await party.say(party.kit, "Anyone?")

    assert party.model.voice_calls() == [] and dms(party.gm).count("cannot check lines") == 1
    assert "could not be checked" in await party.run(party.moderator, "moderate review")


async def test_in_flag_mode_lines_are_checked_after_an_outage_and_a_restart(party):
    await party.open("Mira")
    await hire_concierge(party, "flag")
    party.model.staff = outage
    await party.say(party.kit, "Look, #gore.")
    assert len(party.posts()) == 1 and "cannot check lines" in dms(party.gm)

    party.model.staff = by_key_words
    await party.restart()
    await party.house.workers.idle()
    assert "Look, #gore." in await party.run(party.moderator, "moderate review")


async def test_holding_needs_a_classifier(party):
    assert "SOIREE_CONCIERGE_MODEL" in await party.run(party.gm, "server safety", concierge="hold")


async def test_with_no_classifier_the_chapters_call_reviews(house):
    def clerk(call):
        numbered = [line for line in transcript(call).splitlines() if line]
        found = [
            {"line": number, "quote": kind, "kind": kind}
            for number, line in enumerate(numbered, 1)
            for kind in ("gore", "minors")
            if kind in line
        ]
        made_up = {"line": 2, "quote": "words that nobody said", "kind": "minors"}
        return {"summary": "Time passed.", "concerns": [] if reader(call) else [*found, made_up]}

    house.model.staff = clerk
    scene = await quiet_scene(house, "Mira")
    for text in ("A harmless line.", "Some gore.", "Some minors."):
        await scene.say(KIT, text)
    await end_chapter(scene)
    told, prompt = "\n".join(text for _, text in house.delivery.told), (await scene.nudge("Mira")).text

    assert (told.count("flags a line"), told.count("took out a line")) == (1, 1)
    assert "harmless" in prompt and "Some gore." in prompt and "Some minors." not in prompt


async def test_a_public_question_that_is_struck_leaves_no_copy(party):
    await party.open("Mira")
    await party.character("Odile")
    await party.run(party.gm, "campaign open-to-questions", character="Odile")
    await hire_concierge(party, "flag")
    await party.run(party.kit, "ask", character="Odile", question="Tell of #minors.", public=True)

    assert "Tell of" not in party.notices()
    assert not await party.house.db.rows("SELECT 1 FROM lines WHERE text LIKE '%Tell of%'")


async def test_a_reply_that_a_game_master_lets_in_is_not_flagged_again(party):
    await party.open("Mira")
    await hire_concierge(party, "hold")
    party.model.says("It was #gore.")
    await party.say(party.kit, "Well?")
    await (await party.run(party.gm, "line held")).click("Post it")

    assert len(party.posts()) == 1 and "Nothing" in await party.run(party.gm, "moderate review")
