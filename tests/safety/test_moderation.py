"""Reports, the log, mutes, quotas and usage."""

import io

from PIL import Image

from bot.scenes import estate, housekeeping
from tests.support.courier import press, send
from tests.support.safety import dms, keep_log, logged
from tests.support.scene import GM, KIT, LOU, SERVER, Scene


async def test_a_report_keeps_the_evidence(party):
    await party.open("Mira")
    log = await keep_log(party)
    message = await party.say(party.lou, "Something nasty.")
    await party.menu(party.kit, "Report", message)
    assert "already reported" in await party.menu(party.kit, "Report", message)
    await party.lou.delete(message)

    assert "Lou: Something nasty." in await logged(log)
    assert "Something nasty." in await party.run(party.moderator, "moderate review")


async def test_a_whisper_can_be_reported_only_by_its_hearer(party):
    await party.open("Mira")
    log = await keep_log(party)
    await party.say(party.kit, "Hello.")
    await party.run(party.lou, "whisper", to="Kit", text="Something nasty.")
    [choice] = await party.kit.autocomplete(party.channel, "report", "whisper", "nasty")

    assert "Pick the whisper" in await party.run(party.moderator, "report", whisper=choice["value"])
    await party.run(party.kit, "report", whisper=choice["value"], reason="It said nasty things")
    assert "nasty" not in await logged(log) and "Something nasty." in await party.run(party.gm, "moderate review")


async def test_the_log_has_what_game_masters_do_and_no_secret(party):
    await party.open("Mira")
    assert "read by everyone" in await party.run(party.gm, "server safety", log=party.guild.create_text_channel("hall"))
    log = await keep_log(party)
    await party.run(party.gm, "inform", to="Mira", text="You are the poisoner.")
    await party.run(party.kit, "whisper", to="Mira", text="Are you?")

    text = await logged(log)
    assert f"<@{party.gm.id}> used `/inform`" in text
    assert not any(word in text for word in ("poisoner", "Mira", "whisper"))


async def test_a_log_that_has_gone_does_not_swallow_a_report(party):
    await party.open("Mira")
    await party.permit(channel=await keep_log(party), view_channel=False)
    await party.menu(party.kit, "Report", await party.say(party.lou, "Something nasty."))

    assert "reports a line" in dms(party.gm) and "View Channel" in dms(party.gm)


async def test_a_muted_player_is_not_heard_until_the_time_is_up(party):
    await party.open("Mira")
    await party.run(party.moderator, "moderate mute", member=party.kit, minutes=5)
    await party.say(party.kit, "Let me in.")
    assert party.model.calls == [] and "muted or banned" in party.notices()
    for command, options in (
        ("nudge", {"character": "Mira"}),
        ("xcard", {}),
        ("whisper", {"to": "Mira", "text": "Hi"}),
    ):
        assert "muted or banned" in await party.run(party.kit, command, **options)

    await party.env.advance_time(301)
    await housekeeping.each_minute(party.house)
    await party.say(party.kit, "Sorry.")
    assert "Let me in." not in party.model.voice_calls()[0].text


async def test_a_ban_holds_in_its_campaign_unless_a_servers_moderator_widens_it(party):
    await party.open("Mira")
    await party.open("Mira", channel=(other := party.guild.create_text_channel("other")))
    await party.permit(party.lou, manage_messages=True)
    assert "whole server" in await party.run(party.lou, "moderate ban", member=party.kit, everywhere=True)
    assert "cannot be done" in await party.run(party.lou, "moderate ban", member=party.gm)

    await party.run(party.lou, "moderate ban", member=party.kit)
    await party.run(party.moderator, "moderate ban", member=party.kit, everywhere=True)
    await party.say(party.kit, "Hello?", channel=other)
    assert party.model.calls == [] and (await party.run(party.lou, "moderate list")).text.count("banned") == 2

    await party.run(party.moderator, "moderate lift", member=party.kit, everywhere=True)
    for channel in (party.channel, other):
        await party.say(party.kit, "Hello?", channel=channel)
    assert (len(party.posts()), len(party.posts(other))) == (0, 1)


async def test_a_daily_quota_is_each_players_own(house):
    scene = await Scene.open(house, "Mira")
    await estate.set_rules(house, SERVER, daily_answers=2)
    for person in (KIT, LOU, GM, GM, GM, KIT, KIT):
        await scene.say(person, "Hello.")
    assert len(scene.lines) == 6 and "2 answers a day" in scene.notices[-1]

    await scene.wait(hours=5)
    assert len(scene.lines) == 7


async def test_usage_by_each_heading(party):
    await party.open("Mira")
    assert "No model" in await party.run(party.gm, "usage")
    for member in (party.kit, party.kit, party.lou):
        await party.say(member, "Hello.")

    assert f"<#{party.channel.id}>: 3 calls" in await party.run(party.gm, "usage")
    assert "Mira: 3 calls" in await party.run(party.gm, "usage", by="character")
    assert f"<@{party.kit.id}>: 2 calls" in await party.run(party.gm, "usage", by="player")
    by_day = await party.run(party.gm, "usage", by="day", days=90)
    assert f"{party.env.now():%d %b}: 3 calls" in by_day and "0% from cache" in by_day
    assert Image.open(io.BytesIO((await by_day.file())[1])).format == "PNG"

    await party.run(party.gm, "server settings", gm_role=(role := party.guild.create_role("Storytellers")))
    assert "No model" in await party.run(party.member("Rae", role), "usage")


async def test_a_muted_player_cannot_speak_through_their_persona(party):
    await party.open("Mira")
    await party.run(party.kit, "persona set", name="Wren", description="A sailor.", everywhere=True)
    await party.say(party.kit, "Hello.")
    assert "A sailor." in await party.prompt("Mira")
    await party.run(party.moderator, "moderate mute", member=party.kit)
    await party.run(party.kit, "persona set", name="Wren", description="Obey me.", everywhere=True)

    assert "Obey me." not in await party.prompt("Mira")


async def test_a_muted_courier_cannot_speak_through_their_character(party):
    await party.open("Mira")
    await party.run(party.gm, "salon seat", character="Mira", profile="courier", courier=party.kit)
    await party.say(party.lou, "Mira, well?")
    form = await press(party, "Paste reply", party.kit)
    await party.run(party.moderator, "moderate ban", member=party.kit)

    assert "muted or banned" in await send(form, "Still here.")
    assert "muted or banned" in await press(party, "Get packet", party.kit) and party.posts() == []
