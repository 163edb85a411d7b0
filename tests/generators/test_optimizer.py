import pytest

from bot.generators.optimizer import FEWEST_LINES
from tests.support.author import material, order, tagged

PERSONALITY = "You love the tide.\nYou ask for two\nsignatures on everything."
DRIFT = tagged(pattern="He demands countersignatures before a player acts.", kind="Committee", weight=5)


def suggests(*changes):
    return lambda call: "".join(tagged(field=field, old=old, new=new, why="Drift.") for field, old, new in changes)


async def play(party, channel=None):
    return [
        await party.say(party.kit, f"I moor at Saltmere, berth {number}.", channel=channel)
        for number in range(FEWEST_LINES)
    ]


@pytest.fixture
async def said(party, author):
    await party.character("Corvin", personality=PERSONALITY)
    await party.open("Corvin")
    return await play(party)


async def optimized(party):
    return await party.run(party.gm, "character optimize", character="Corvin")


async def corvin(party):
    return await party.house.cast.sheet(await party.character("Corvin"))


async def test_drift_is_corrected_once_the_game_master_accepts(party, author, said):
    author.replies["observe"] = DRIFT + tagged(pattern="He coughs.", kind="trait", weight=1)
    author.replies["suggest"] = suggests(
        ("Personality", "You ask for two signatures on everything.", "You object out loud, once."),
        ("description", "", "He whistles."),
        ("prompt", "", "Argue, then let them act."),
        ("name", "", "Bob"),
    )

    review = await optimized(party)

    asked = order(author.asked("suggest")[0])
    assert "DRIFT TO CORRECT: He demands countersignatures" in asked and "coughs" not in asked
    assert (await corvin(party)).personality == PERSONALITY

    await (await review.choose("What to keep", "1. Personality", "3. Default system prompt")).click("Save")

    sheet = await corvin(party)
    assert (sheet.personality, sheet.description) == ("You love the tide.\nYou object out loud, once.", "")
    told = await party.prompt("Corvin")
    assert "Argue, then let them act." in told and "Stay in the fiction" in told


async def test_no_suggestion_constrains_a_player(party, author, said):
    author.replies["suggest"] = suggests(("personality", "You love the tide.", "{{user}} needs your sign-off to sail."))

    review = await optimized(party)

    assert "Sentences struck" in review
    assert "Nothing is ticked" in await review.click("Save")
    assert (await corvin(party)).personality == PERSONALITY


async def test_it_reads_no_whisper_inform_memory_or_other_campaign(party, author, said):
    elsewhere = party.guild.create_text_channel("elsewhere")
    await party.open("Corvin", channel=elsewhere, campaign="Other")
    await party.say(party.lou, "#elsewhere", channel=elsewhere)
    party.model.says("#answer")
    await party.run(party.kit, "whisper", to="Corvin", text="#whisper")
    await party.run(party.gm, "inform", to="Corvin", text="#inform", standing=True)
    await party.run(party.gm, "memory add", character="Corvin", text="#memory", pinned=True)
    await party.say(party.kit, "#public")
    secrets = ("#whisper", "#answer", "#inform", "#memory")
    assert all(each in party.model.voice_calls()[-1].text for each in secrets)

    await optimized(party)

    assert "#public" in material(author.calls[0])
    assert not any(each in call.text for call in author.calls for each in (*secrets, "#elsewhere"))


async def test_the_story_does_not_reach_the_steps_that_write_for_the_card(party, author, said):
    await party.say(party.kit, "the duke poisoned his own brother at supper")
    told = ["He is fond of Kit.", "He dreads saltmere.", "He knows the duke poisoned his own brother at supper."]
    author.replies["observe"] = DRIFT + "".join(tagged(pattern=text, kind="trait", weight=5) for text in told)

    review = await optimized(party)

    assert "named or quoted the story: 3" in review
    assert author.tasks == ["observe", "suggest", "suggest"]
    assert not any(word in call.text.lower() for call in author.calls[1:] for word in ("kit", "saltmere", "duke"))


async def test_a_deleted_line_takes_the_draft_with_it(party, author, said):
    author.replies["suggest"] = suggests(("personality", "", "You hum."))
    review = await optimized(party)

    await party.kit.delete(said[2])

    assert "That draft is gone" in await review.click("Save")


async def test_a_passage_that_has_changed_is_not_guessed_at(party, author, said):
    author.replies["suggest"] = suggests(("personality", "You love the tide.", "You love the ebb."))
    review = await optimized(party)
    await party.house.cast.edit(await party.character("Corvin"), "personality", "Rewritten.")

    assert "suggestion 1 replaces has changed" in await review.click("Save")
    assert (await corvin(party)).personality == "Rewritten."


async def test_no_patterns_cost_one_call(party, author, said):
    author.replies["observe"] = tagged(pattern="")

    assert "nothing to suggest" in await optimized(party)
    assert author.tasks == ["observe"]


async def test_it_needs_enough_play(party, author):
    await party.open("Corvin")
    await party.say(party.kit, "Hello.")

    assert "and finds 1" in await optimized(party)


async def test_age_restricted_play_does_not_shape_a_card_that_all_ages_meet(party, author, said):
    late = party.guild.create_text_channel("late")
    party.facts.age_restricted.add(late.id)
    party.backend.announce_channel_update(late.id)
    await party.open("Corvin", channel=late)
    await play(party, late)

    assert "all-ages campaign" in await party.run(party.gm, "character optimize", character="Corvin", channel=late)
