import asyncio

import pytest

from bot.discord_io.posting import delivery
from bot.llm.profiles import Profile


async def test_opening_says_where_words_go_and_works_once(party):
    await party.open()

    assert "stored by this bot's operator" in party.notices()
    assert "already open" in await party.run(party.gm, "salon open")


async def test_a_voice_channel_holds_no_salon(party):
    assert "needs a text channel" in await party.open(channel=party.guild.create_voice_channel("lounge"))


async def test_nothing_from_before_or_outside_a_salon_is_heard(party):
    await party.say(party.kit, "said before")
    await party.open("Mira")
    await party.say(party.kit, "said elsewhere", channel=party.guild.create_text_channel("general"))
    await party.restart()

    prompt = await party.prompt("Mira")
    assert "said before" not in prompt and "said elsewhere" not in prompt
    assert len(party.model.calls) == 1


async def test_seating_takes_any_letter_case_and_names_the_choices(party):
    await party.open()

    assert "Odile's seat is active" in await party.run(party.gm, "salon seat", character="oDILE")
    assert "Try: Fenwick, Odile, Tuppence" in await party.run(party.gm, "salon seat", character="Zed")
    assert "profiles are: default" in await party.run(party.gm, "salon seat", character="Odile", profile="huge")
    assert "no such prompt" in await party.run(party.gm, "salon seat", character="Odile", prompt="Loud")


async def test_an_absent_character_witnesses_nothing(party):
    await party.open("Mira", "Bram")
    await party.run(party.gm, "salon seat", character="Bram", status="absent")
    await party.say(party.kit, "The password is heron.")
    assert "is absent" in await party.run(party.kit, "nudge", character="Bram")

    await party.run(party.gm, "salon seat", character="Bram")

    assert "heron" not in await party.prompt("Bram")
    assert "heron" in await party.prompt("Mira")


async def test_an_unseated_character_answers_no_more(party):
    await party.open("Mira", "Bram")

    assert "Mira has left" in await party.run(party.gm, "salon unseat", character="mira")
    await party.say(party.kit, "Mira, are you there?")

    assert not party.model.voice_calls("Mira")


async def test_suggestions(party):
    party.profiles.append(Profile(name="grand", model="scripted"))
    await party.restart()
    await party.open("Odile", "Fenwick")
    await party.run(party.gm, "salon seat", character="Fenwick", status="absent")

    assert await party.suggest(party.gm, "salon seat", "character", "EN") == ["Fenwick", "Tuppence"]
    assert await party.suggest(party.gm, "salon seat", "profile") == ["default", "grand", "courier"]
    assert await party.suggest(party.gm, "salon seat", "prompt", "hou", character="Odile") == ["(house)"]
    assert await party.suggest(party.gm, "salon seat", "prompt") == []
    assert await party.suggest(party.gm, "salon unseat", "character") == ["Odile", "Fenwick"]
    assert await party.suggest(party.gm, "salon speak", "character") == ["Odile"]
    assert await party.suggest(party.kit, "nudge", "character") == ["Odile"]


async def test_settings_change_who_answers(party):
    await party.open("Mira")

    shown = await party.run(party.gm, "salon settings", pace="when nudged", length="short", chain=2)
    await party.say(party.kit, "Mira, hello.")

    assert shown.text == "Pace: when nudged. Replies: short, at most 2 in a row."
    assert not party.lines()
    assert "speaks next" in await party.run(party.kit, "nudge", character="Mira")
    assert "in the queue" in await party.run(party.kit, "nudge", character="Mira", queue=True)
    assert len(party.lines()) == 2


async def test_status_tells_a_player_less_than_a_game_master(party):
    await party.open("Mira")

    assert "**Mira**: active, profile default" in await party.run(party.gm, "salon status")
    assert (await party.run(party.kit, "salon status")).text.endswith("**Mira**: active")


async def test_status_names_whom_a_round_waits_for(party):
    await party.open("Mira")
    await party.run(party.gm, "salon settings", pace="by round")
    await party.say(party.kit, "I light the lamp.")
    await party.say(party.lou, "I bar the door.")

    assert f"waits for {party.kit.mention}" in await party.run(party.lou, "salon status")


async def test_a_game_master_speaks_as_a_character(party):
    await party.open("Mira", "Bram")

    await party.run(party.gm, "salon speak", character="Mira", text="Bram, fetch the rope.")

    assert party.lines() == [("Mira", "Bram, fetch the rope."), ("Bram", "Reply 1 from Bram.")]


@pytest.fixture
def typing_at_once(monkeypatch):
    monkeypatch.setattr(delivery, "SLOW", 0.01)


async def test_a_moderator_pauses_in_the_middle_of_a_reply(party, typing_at_once):
    await party.open("Mira")
    party.model.says(lambda _: party.env.external_wait(asyncio.Event().wait(), reason="a slow model"))
    await party.say(party.kit, "Tell me everything.")

    await party.run(party.moderator, "salon pause")
    await party.say(party.kit, "Still there?")

    assert not party.lines()
    assert "paused" in await party.run(party.kit, "nudge", character="Mira")
    await party.run(party.moderator, "salon resume")
    assert len(party.lines()) == 1
    assert "not paused" in await party.run(party.moderator, "salon resume")


async def test_a_slow_reply_shows_the_typing_indicator(party, typing_at_once):
    await party.open("Mira")
    party.model.says(lambda _: party.env.external_wait(asyncio.sleep(3, "At last."), reason="a slow model"))

    await party.say(party.kit, "Take your time.")
    await party.env.advance_time(3)

    assert [request.path for request in party.env.http_requests].count(f"/channels/{party.channel.id}/typing") == 1
    assert party.lines() == [("Mira", "At last.")]


async def test_who_is_typing_reaches_the_scene(party):
    await party.open("Mira")

    await party.lou.typing(party.channel)

    assert [list(typists) for typists in party.house.typists.values()] == [[party.lou.id]]


async def test_a_rewind_asks_first(party):
    await party.open("Mira")
    await party.say(party.kit, "I knock.")
    await party.say(party.kit, "I break the door.")

    question = await party.run(party.gm, "salon rewind", lines=2)
    assert "**Kit:** I break the door." in question
    assert len(party.lines()) == 2

    assert not (await question.click("Undo 2")).controls
    assert len(party.lines()) == 1
    assert "break the door" not in await party.prompt("Mira")


async def test_a_rewind_to_a_link_removes_players_messages_where_it_may(party):
    await party.permit(manage_messages=True)
    await party.open("Mira")
    kept = await party.say(party.kit, "I knock.")
    await party.say(party.lou, "I break the door.")

    await (await party.run(party.gm, "salon rewind", to=kept.jump_url)).click("Undo 3")

    assert [message.content for message in party.channel.history() if not message.author.bot] == ["I knock."]
    assert "Copy Message Link" in await party.run(party.gm, "salon rewind", to="the knock")


async def test_a_closed_salon_hears_nothing(party):
    await party.open("Mira")
    question, twin = await party.run(party.gm, "salon close"), await party.run(party.gm, "salon close")

    await question.click("Close the Salon")
    await party.say(party.kit, "Hello?")

    assert not party.model.voice_calls()
    assert "no Salon here" in await party.run(party.kit, "salon status")
    await party.open()
    assert "already closed" in await twin.click("Close the Salon")
