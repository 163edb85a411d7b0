import sqlite3
from contextlib import closing

import discord
import pytest

from bot.domain.line import Viewer
from bot.domain.salon import Place
from bot.llm.profiles import Profile
from bot.scenes.campaigns import Room
from bot.scenes.players import privacy
from bot.scenes.story import backstory, sequels
from bot.scenes.story.sequels import Readers
from bot.storage import salons
from tests.storage.test_indexes import MOST_STEPS, Counting, lengthen
from tests.support import courier
from tests.support.model import png
from tests.support.scene import GM, KIT, Scene, house_at
from tests.support.staff import chatter, leave_unattended, tell_tale_of_lines


@pytest.fixture
async def party(party):
    await party.open("Mira", "Bram")
    await party.run(party.gm, "salon settings", pace="when nudged")
    party.said = await party.say(party.kit, "The key is red.")
    await party.run(party.kit, "whisper", to="Mira", text="I am the dauphin.")
    party.there = party.thread("the cellar")
    return party


async def go_on(party, to=None, channel=None):
    asking = await party.run(party.gm, "salon continue", to=to or party.there, channel=channel)
    return await asking.click("Continue there")


async def merge(party, button="Merge"):
    """The main channel's scene, into one in the thread with Nell."""
    await party.open("Nell", channel=party.there)
    return await (await party.run(party.gm, "salon merge", source=party.channel, channel=party.there)).click(button)


async def prompt(party, name):
    return await party.prompt(name, channel=party.there)


@pytest.mark.parametrize("travel", [go_on, merge])
async def test_audiences_are_kept_and_informs_stay_behind(party, travel):
    await party.run(party.gm, "inform", to="Mira", text="Your ankle aches.", standing=True)
    await party.run(party.gm, "inform", to="Bram", text="You smell smoke.")

    await travel(party)
    await party.character("Nell")
    await party.run(party.gm, "salon seat", character="Nell", channel=party.there)
    mira, bram, nell = [await prompt(party, name) for name in ("Mira", "Bram", "Nell")]

    assert "The key is red." in mira and "I am the dauphin." in mira and "ankle" not in mira
    assert "The key is red." in bram and "dauphin" not in bram and "smoke" not in bram
    assert "key is red" not in nell and "dauphin" not in nell
    assert "I am the dauphin." in await party.run(party.kit, "recap", channel=party.there)
    recap = await party.run(party.lou, "recap", channel=party.there)
    assert "The key is red." in recap and "dauphin" not in recap


@pytest.mark.parametrize("travel", [go_on, merge])
async def test_an_edit_a_deletion_and_an_erasure_reach_what_travelled(party, travel):
    party.model.staff = tell_tale_of_lines
    summarised, deleted = [await party.say(party.kit, f"I bring #{thing}.") for thing in ("rope", "salt")]
    await chatter(party.house, party.house.salon_ids[party.channel.id], 60, party.lou.id, "Lou")
    latest = await party.say(party.kit, "The door is oak.")
    await travel(party)
    assert "They spoke of #rope #salt." in await prompt(party, "Mira")

    await party.kit.edit(summarised, "I bring #wire.")
    await party.kit.edit(latest, "The door is iron.")
    await party.kit.delete(deleted)
    await party.house.workers.idle()
    told = await prompt(party, "Mira")
    assert "They spoke of #wire." in told and "door is iron" in told
    assert not any(word in told for word in ("#rope", "#salt", "is oak"))

    await privacy.erase(party.house, KIT.model_copy(update={"account_id": party.kit.id, "server_id": party.guild.id}))
    told = await prompt(party, "Mira")
    assert not any(word in told for word in ("#wire", "is iron", "dauphin"))


async def test_continuing_takes_the_table_along_and_closes_the_old_salon(party):
    await party.run(party.gm, "salon scenario", text="A storm has cut the road.")
    await party.run(party.gm, "clock set", to="Day 2, dusk")
    await party.run(party.gm, "salon narrator", character="Bram")
    await party.run(party.kit, "reminders on")
    await party.prompt("Mira")

    await go_on(party)
    await party.restart()
    await party.say(party.kit, "Nobody hears this.")

    told = await prompt(party, "Bram")
    assert all(each in told for each in ("A storm has cut", "In the story it is Day 2, 18:00", "I am the dauphin."))
    assert "Nobody hears" not in told and party.there.mention in party.notices()
    assert "when nudged" in await party.run(party.kit, "salon status", channel=party.there)
    assert f"{party.there.mention}: **your turn**" in await party.run(party.kit, "reminders list")
    assert [name for name, _ in party.lines(party.there)] == ["Bram"]


async def test_a_scene_can_go_on_twice_and_back_to_where_it_began(party):
    await go_on(party)
    await party.say(party.kit, "The cellar is damp.", channel=party.there)
    await go_on(party, party.channel, party.there)

    told = await party.prompt("Mira")
    await party.run(party.gm, "line regenerate")

    assert told.index("The key is red.") < told.index("The cellar is damp.")
    assert party.model.voice_calls("Mira")[-1].text.endswith(told[told.index("The key is red.") :])


async def test_no_part_is_lost_however_often_it_goes_on(party):
    party.model.staff = tell_tale_of_lines
    await party.say(party.kit, "I bring #rope.")
    await chatter(party.house, party.house.salon_ids[party.channel.id], 60, party.lou.id, "Lou")
    here = party.channel
    for day in range(6):
        party.there = party.thread(f"day {day}")
        await go_on(party, party.there, here)
        here = party.there

    told = await prompt(party, "Mira")

    assert "They spoke of #rope." in told and told.count("Rain falls.") >= 24
    assert "#rope" in await party.run(party.lou, "recap", channel=here)


async def test_a_merge_brings_what_the_source_had_taken_in_and_says_what_no_longer_fits(party):
    await merge(party)
    await party.open("Mira", channel=(roof := party.thread("roof")))

    async def asking(source):
        return await party.run(party.gm, "salon merge", source=source, channel=roof)

    await (await asking(party.there)).click("Merge")
    assert "The key is red." in await party.run(party.lou, "recap", channel=roof)
    warned = []
    for name in ("attic", "yard"):
        await party.open("Nell", channel=(thread := party.thread(name)))
        answer = await asking(thread)
        warned.append(f"{party.channel.mention} will be left to memory" in answer)
        await answer.click("Merge")

    assert warned == [False, True]
    assert "I am the dauphin." in await party.run(party.gm, "whispers show", channel=roof)


async def test_a_scene_that_was_merged_and_then_went_on_is_told_once(party):
    await merge(party)
    await go_on(party, roof := party.thread("roof"))

    await (await party.run(party.gm, "salon merge", source=roof, channel=party.there)).click("Merge")

    assert (await party.run(party.lou, "recap", channel=party.there)).text.count("The key is red.") == 1


@pytest.mark.parametrize("travel", [go_on, merge])
async def test_the_game_master_reads_the_secrets_that_travelled(party, travel):
    await travel(party)
    if travel is merge:
        await party.run(party.kit, "whisper", to="Mira", text="This came afterwards.")

    shown = await party.run(party.gm, "whispers show", channel=party.there)

    assert "I am the dauphin." in shown and "afterwards" not in shown


async def test_rewinding_stops_at_the_move_and_leaves_the_clock(party):
    await party.run(party.gm, "clock set", to="Day 2, dusk")
    await go_on(party)
    await party.say(party.kit, "An hour passes.", channel=party.there)

    await (await party.run(party.gm, "salon rewind", lines=5, channel=party.there)).click("Undo 1")

    told = await prompt(party, "Mira")
    assert "In the story it is Day 2, 18:00" in told and "The key is red." in told


async def test_a_line_from_before_a_merge_is_said_anew_without_it(party):
    await party.run(party.gm, "salon seat", character="Bram", status="absent")
    await party.open("Mira", channel=party.there)
    await prompt(party, "Mira")
    await (await party.run(party.gm, "salon merge", source=party.channel, channel=party.there)).click("Merge")

    for knows in (False, True):
        await party.run(party.gm, "line regenerate", channel=party.there)
        assert ("What happened elsewhere" in party.model.voice_calls("Mira")[-1].text) == knows
        await prompt(party, "Mira")


@pytest.mark.parametrize("travel", [go_on, merge])
async def test_a_courier_starts_over_once_and_then_has_deltas(party, travel):
    async def is_whole(channel):
        await party.run(party.gm, "nudge", character="Mira", channel=channel)
        [waiting] = courier.with_button(party, "Get packet", channel)
        packet = await courier.text_of(await courier.press(party, "Get packet", message=waiting))
        await courier.send(await courier.press(party, "Paste reply", message=waiting), "Quite.")
        return "# You: Mira" in packet and "I am the dauphin." in packet

    if travel is merge:
        await party.open("Mira", channel=party.there)
    before = party.there if travel is merge else party.channel
    await party.run(party.gm, "salon seat", character="Mira", profile="courier", channel=before)
    await is_whole(before)

    await travel(party)

    assert [await is_whole(party.there) for _ in range(2)] == [True, False]


async def test_a_picture_from_before_the_move_is_still_seen(party):
    party.profiles = [Profile(name="default", model="scripted", vision=True)]
    await party.restart()
    await party.say(party.kit, "My map.", attachments=[("map.png", png())])

    await go_on(party)
    await prompt(party, "Mira")

    assert any(message.images for message in party.model.voice_calls("Mira")[-1].request.messages)


async def test_a_smaller_room_keeps_the_recap_and_waits_for_nobody_outside(party):
    await party.run(party.gm, "salon settings", pace="by round")
    for player in (party.kit, party.lou, party.kit):
        await party.say(player, "I creep on.")
    party.there = party.guild.create_text_channel("study")
    await party.permit(party.lou, channel=party.there, view_channel=False)

    asking = await party.run(party.gm, "salon continue", to=party.there)
    await asking.click("Continue there")
    await party.say(party.kit, "I shut the door.", channel=party.there)

    assert "⚠️" not in asking and party.there.mention not in party.notices()
    assert "I creep on." in await party.run(party.kit, "recap", channel=party.there)
    assert party.lines(party.there)
    assert party.there.mention not in await party.run(party.lou, "reminders list")


async def test_a_report_is_not_left_behind_in_a_closed_salon(party):
    await party.run(party.lou, "report", message=party.said.jump_url)

    assert "/moderate review" in await party.run(party.gm, "salon continue", to=party.there)


async def test_other_readers_get_a_warning_and_no_recap_or_link(party):
    await party.permit(party.lou, view_channel=False)
    party.there = party.guild.create_text_channel("square")

    asking = await party.run(party.gm, "salon continue", to=party.there)
    await asking.click("Continue there")

    assert "may have readers" in asking
    assert "key is red" not in await party.run(party.lou, "recap", channel=party.there)
    assert party.channel.mention not in party.notices(party.there)
    assert "The key is red." in await prompt(party, "Mira")


async def test_state_and_dice_rules_travel_and_players_are_still_in_reach(party):
    await party.run(party.gm, "state set", key="torches", value="3", scope="scene")
    await party.run(party.gm, "dice settings", players="game masters")

    await go_on(party)
    await party.run(party.lou, "whisper", to="Kit", text="Mind the step.", channel=party.there)

    assert "torches" in await party.run(party.gm, "state show", channel=party.there)
    assert "game masters" in await party.run(party.gm, "dice settings", channel=party.there)
    assert "Mind the step." in await party.run(party.kit, "inbox")


async def test_a_talk_by_dm_follows_the_scene(party):
    await go_on(party)

    await party.kit.send_dm("And my uncle knows.")

    assert "And my uncle knows." in await prompt(party, "Mira")


async def test_a_pause_travels(party):
    await party.run(party.kit, "xcard")

    await go_on(party)

    assert "is paused" in await party.run(party.kit, "nudge", character="Mira", channel=party.there)


async def test_what_is_said_in_the_source_after_a_merge_stays_there(party):
    await merge(party)
    await party.say(party.kit, "The lamp gutters.")

    assert "lamp gutters" not in (await prompt(party, "Mira")).partition("[Notes for")[0]
    assert "lamp gutters" in await party.prompt("Mira")


async def test_a_narrator_does_not_read_a_merged_scenes_secrets(party):
    await merge(party, "Merge, and close that Salon")
    await party.run(party.gm, "salon narrator", character="Nell", channel=party.there)

    assert "dauphin" not in await prompt(party, "Nell")
    assert party.channel.id not in party.house.salon_ids


async def test_what_is_refused(party, monkeypatch):
    async def continuing(to):
        return await party.run(party.gm, "salon continue", to=to)

    assert "A Salon is open there" in await continuing(party.channel)
    late = party.guild.create_text_channel("late")
    monkeypatch.setattr(discord.TextChannel, "is_nsfw", lambda channel: channel.id == late.id)
    assert "all-ages channel" in await continuing(late)
    shut = party.guild.create_text_channel("shut")
    await party.permit(party.gm, channel=shut, send_messages=False)
    assert "You cannot write there" in await continuing(shut)
    await party.open(channel=(other := party.guild.create_text_channel("other")), campaign="Another")
    assert "no other Salon there" in await party.run(party.gm, "salon merge", source=other)
    assert "no other Salon there" in await party.run(party.gm, "salon merge", source=party.channel)
    await party.open(channel=party.there)
    await leave_unattended(party.house, party.house.salon_ids[party.there.id])
    assert "An Enclave cannot" in await party.run(party.gm, "salon merge", source=party.there)


async def test_a_turn_that_waits_for_its_courier_is_not_lost(party):
    asking = await party.run(party.gm, "salon continue", to=party.there)
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.run(party.gm, "nudge", character="Mira")

    assert "waits for its courier" in await asking.click("Continue there")
    assert "waits for its courier" in await merge(party, "Merge, and close that Salon")
    await courier.carry(party, "Here I am.")
    assert party.lines()[-1] == ("Mira", "Here I am.")


async def test_a_long_scene_costs_no_more_to_continue_merge_or_read(tmp_path):
    """By SQLite's own count of steps."""
    async with house_at(tmp_path) as house:
        long = await Scene.open(house, "Mira", campaign="Saga")
        other = await Scene.open(house, "Nell", channel_id=200, campaign="Saga")
        await house.workers.stop()
        await lengthen(house, await long.salon())
        writer = await house.db.maintain(Counting)

        await sequels.merge(house, await other.salon(), 100, Readers(True, True), close=False)
        room = Room(Place(channel_id=300), "next", False, False, (), 0)
        await sequels.go_on(house, await long.salon(), GM, room, Readers(True, True))

        assert 0 < writer.steps < 4 * MOST_STEPS
        mira = Viewer(character_id=(await long.character("Mira")).id)
        continued, merged = await salons.in_channel(house.db, 300), await other.salon()

    with closing(sqlite3.connect(tmp_path / "soiree.db")) as connection:
        db = Counting(connection)
        assert len(await backstory.latest(db, mira, continued, 48)) == 48
        assert (await backstory.story(db, mira, merged)).elsewhere
        assert db.steps < 2 * MOST_STEPS


async def test_a_tool_run_by_hand_finds_the_players_who_came_along(party):
    await go_on(party)

    await party.run(
        party.gm,
        "tools run",
        tool="whisper",
        character="Bram",
        arguments='{"to": "Kit", "message": "Psst."}',
        channel=party.there,
    )

    assert "Psst." in await party.run(party.gm, "whispers show", channel=party.there)
