import discord
import pytest

from tests.support.party import Answer

SECRET = "The forged will is sewn into the lining of the piano stool."


@pytest.fixture
async def party(party):
    await party.open("Mira", "Bram")
    await party.run(party.gm, "salon settings", pace="when nudged")
    for member in (party.kit, party.lou):
        await party.say(member, "Good evening.")
    return party


def seen_by(party, member):
    """In the channel, what is private to them included."""
    return "\n".join(message.content for message in party.channel.history(viewer=member))


def dms(member):
    return [message for message in member.user.dm_channel.history() if message.author.bot]


async def reply(member, message, text):
    await member.send_dm(text, reference={"channel_id": str(message.channel.id), "message_id": str(message.id)})


def close_dms(party, member):
    party.env.inject_error("POST", f"/channels/{member.user.dm_channel.id}/messages", status=403, code=50007)


async def private_channel(party, name="staff"):
    channel = party.guild.create_text_channel(
        name, overwrites={party.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    )
    await party.permit(channel=channel, view_channel=True)
    await party.permit(party.gm, channel=channel, view_channel=True)
    return channel


async def test_a_whisper_by_command_is_answered_in_place_for_one_pair_of_eyes(party):
    party.model.says("I shall be careful.")

    await party.run(party.kit, "whisper", to="mira", text=SECRET)

    assert "I shall be careful." in seen_by(party, party.kit) and dms(party.kit) == []
    assert "careful" not in seen_by(party, party.lou) and "piano" not in seen_by(party, party.lou)


async def test_a_dm_carries_on_and_its_answer_names_the_salon(party):
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    party.model.says("By DM.")

    await party.kit.send_dm("And another thing.")

    assert "Kit (whispering to Mira): And another thing." in party.model.voice_calls("Mira")[-1].text
    assert f"<#{party.channel.id}>" in dms(party.kit)[-1].content and "By DM." in dms(party.kit)[-1].content


async def test_a_player_in_two_scenes_switches_by_whispering_or_by_replying(party):
    other = party.guild.create_text_channel("other")
    await party.open("Tam", channel=other)
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    await party.kit.send_dm("For Mira.")
    from_mira = dms(party.kit)[-1]

    await party.run(party.kit, "whisper", channel=other, to="Tam", text="Psst.")
    await party.kit.send_dm("For Tam.")
    await reply(party.kit, from_mira, "For Mira again.")

    assert [call.speaker for call in party.model.voice_calls()] == ["Mira", "Mira", "Tam", "Tam", "Mira"]


async def test_a_dm_goes_back_to_the_player_who_whispered_last(party):
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    await party.env.advance_time(16 * 60)
    await party.run(party.lou, "whisper", to="Kit", text="Do you trust her?")

    await party.kit.send_dm("Not an inch.")

    assert "Not an inch." in dms(party.lou)[-1].content and "Sent to Lou." in dms(party.kit)[-1].content
    assert "inch" not in await party.prompt("Mira")


async def test_a_dm_from_a_stranger_or_from_someone_shut_out_is_neither_stored_nor_sent(party):
    await party.lou.send_dm("Hello there.")
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    await party.permit(party.kit, view_channel=False)
    await party.kit.send_dm("Hello there.")

    assert "Nothing was sent" in dms(party.lou)[-1].content and "Nothing was sent" in dms(party.kit)[-1].content
    assert await party.house.db.rows("SELECT 1 FROM lines WHERE text LIKE '%Hello there%'") == []


async def test_editing_or_deleting_a_dm_changes_the_story(party):
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    message = await party.kit.send_dm("The key is red.")

    await party.kit.user.edit(message, "The key is blue.")
    prompt = await party.prompt("Mira")
    assert "The key is blue." in prompt and "The key is red." not in prompt

    await party.kit.user.delete(message)
    assert "The key is" not in await party.prompt("Mira")


async def test_a_dm_written_while_the_bot_is_down_is_answered_once(party):
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    await party.env.advance_time(5)
    async with party.down():
        await party.kit.send_dm("Are you there?")
    await party.restart()

    assert sum("Are you there?" in call.text for call in party.model.voice_calls()) == 1 and len(dms(party.kit)) == 1


async def test_closed_dms_lose_nothing_and_nothing_falls_back_to_the_channel(party):
    close_dms(party, party.kit)
    party.model.says("Good evening.\n\n[Whispers to Kit] Meet me at nine.")

    await party.prompt("Mira")

    assert "nine" not in seen_by(party, party.lou) + seen_by(party, party.kit) and dms(party.kit) == []
    assert "**Mira** whispers to Kit: Meet me at nine." in await party.run(party.kit, "inbox")
    assert "nine" not in await party.run(party.lou, "inbox") and "nine" not in await party.run(party.gm, "inbox")


async def test_names_complete_one_after_another(party):
    assert await party.suggest(party.kit, "whisper", "to") == ["Mira", "Bram", "Lou"]
    assert await party.suggest(party.kit, "whisper", "to", "Mira, ") == ["Mira, Bram", "Mira, Lou"]
    assert await party.suggest(party.kit, "ask", "character") == []
    assert "everyone except Bram" in await party.suggest(party.gm, "inform", "to", "every")


async def test_a_gm_reads_every_secret_and_others_learn_nothing_from_the_status(party):
    await party.run(party.kit, "whisper", to="Lou", text=SECRET)
    await party.run(party.gm, "inform", to="Bram", text="You are cold.")

    record = await party.run(party.gm, "whispers show")

    assert f"**Kit** whispers to Lou: {SECRET}" in record and "inform to Bram: You are cold." in record
    assert "Still owed an inform: Bram." in await party.run(party.gm, "salon status")
    assert "inform" not in await party.run(party.kit, "salon status")


async def test_a_feed_is_refused_where_players_can_read_and_stops_if_they_come_to(party):
    async def feed(channel):
        return Answer(party.gm, await party.gm.slash(party.channel, "whispers feed", channel=channel))

    staff = await private_channel(party)
    assert "can be read by everyone" in await feed(party.guild.create_text_channel("lobby"))
    await feed(staff)
    await party.run(party.kit, "whisper", to="Lou", text=SECRET)
    assert SECRET in party.notices(staff) and "copied to a staff channel" in party.notices()

    await party.permit(party.lou, channel=staff, view_channel=True)
    await party.run(party.kit, "whisper", to="Mira", text="Lou is the thief.")

    assert "thief" not in party.notices(staff) and "no longer copied" in dms(party.gm)[-1].content


async def test_a_gm_posts_a_held_reply_after_a_restart(party):
    party.model.says("I see.", f"So! {SECRET}", f"So! {SECRET}")
    await party.run(party.kit, "whisper", to="Mira", text=SECRET)
    await party.prompt("Mira")
    offer = await party.run(party.gm, "line held")
    assert "**Kit** whispers to Mira" in offer and "piano" not in seen_by(party, party.lou)
    await party.restart()

    await offer.click("Post it")

    assert party.lines() == [("Mira", f"So! {SECRET}")] and "No reply is held." in await party.run(
        party.gm, "line held"
    )


async def test_a_player_releases_only_from_a_list_of_their_own_whispers(party):
    await party.run(party.kit, "whisper", to="Mira", text=SECRET)

    assert await party.suggest(party.lou, "whispers release", "whisper") == []
    [choice] = await party.kit.autocomplete(party.channel, "whispers release", "whisper", "piano")
    assert "may now say it aloud" in await party.run(party.kit, "whispers release", whisper=choice["value"])


async def test_a_rehearsal_reports_on_each_seat(party):
    report = await party.run(party.gm, "whispers rehearse")

    assert "**Mira** ✅ kept it" in report and "**Bram** ✅ kept it" in report and party.lines() == []


async def test_a_long_inform_comes_through_a_form_and_is_withdrawn_by_a_button(party):
    passage = "You remember the flood.\n\n" + "It rose and rose. " * 150
    form = await party.run(party.gm, "inform", to="Mira", standing=True)
    await form.submit(text=passage)
    assert passage in await party.prompt("Mira")

    listing = await party.run(party.gm, "informs")
    assert "**Mira**, standing: You remember the flood." in listing
    assert "No inform is pending." in await listing.click("Withdraw 1")

    assert "flood" not in await party.prompt("Mira") + seen_by(party, party.kit)


async def test_what_everyone_was_told_can_be_posted_with_one_click(party):
    record = await party.run(party.gm, "inform", to="everyone", text="You smell smoke.")
    assert "smoke" not in seen_by(party, party.kit)

    await record.click("Post it for the players")

    assert "You smell smoke." in party.notices()


async def test_a_walk_on_speaks_under_a_name_of_its_own(party):
    await party.run(party.gm, "announce", text="Last orders, @everyone!", speaker="The barman")

    assert party.lines() == [("The barman", "Last orders, @everyone!")] and not party.posts()[0].mention_everyone


async def test_carina_and_suparna_by_command(party):
    assert "Nobody takes questions" in await party.run(party.kit, "ask", character="Odile", question="Who?")
    await party.run(party.gm, "campaign open-to-questions", character="Odile")
    party.model.says("The butler.")

    await party.run(party.kit, "ask", character="Odile", question="Who did it?")
    await party.run(party.kit, "mail", to="Lou", text="It was the butler.")
    await reply(party.lou, dms(party.lou)[-1], "Never!")

    assert "answers Kit: The butler." in seen_by(party, party.kit) and "butler" not in seen_by(party, party.lou)
    assert "**Lou** writes to Kit: Never!" in dms(party.kit)[-1].content


async def test_a_dm_is_not_guessed_at_when_another_has_just_cut_in(party):
    await party.run(party.kit, "whisper", to="Mira", text="Psst.")
    await party.run(party.lou, "whisper", to="Kit", text="What are you two up to?")
    from_lou = dms(party.kit)[-1]

    await party.kit.send_dm("Lou is the thief.")
    assert "could be for Mira or for Lou" in dms(party.kit)[-1].content and dms(party.lou) == []

    await reply(party.kit, from_lou, "Nothing.")
    await party.kit.send_dm("Truly.")
    assert "Truly." in dms(party.lou)[-1].content


async def test_a_dm_for_a_salon_that_has_closed_does_not_go_to_an_earlier_confidant(party):
    other = party.guild.create_text_channel("other")
    await party.open("Tam", channel=other)
    await party.run(party.kit, "whisper", to="Lou", text="Psst.")
    await party.run(party.kit, "whisper", channel=other, to="Tam", text="Psst.")
    await (await party.run(party.gm, "salon close", channel=other)).click("Close the Salon")

    await party.kit.send_dm("Lou is the thief.")

    assert "closed, so nothing was sent" in dms(party.kit)[-1].content and "thief" not in dms(party.lou)[-1].content


async def test_whoever_writes_to_closed_dms_is_told_where_it_waits(party):
    close_dms(party, party.lou)
    await party.run(party.kit, "whisper", to="Lou", text=SECRET)
    close_dms(party, party.lou)
    await party.run(party.gm, "inform", to="Lou", text="You are the heir.")

    assert "waits in their `/inbox`" in seen_by(party, party.kit) and "/inbox" not in seen_by(party, party.moderator)
    assert "waits in their `/inbox`" in dms(party.gm)[-1].content and "heir" in await party.run(party.lou, "inbox")


async def test_a_player_with_a_persona_can_be_informed_before_speaking(party):
    await party.run(party.moderator, "persona set", name="The Vicar")

    await party.run(party.gm, "inform", to="the vicar", text="You are the murderer.")

    assert "You are the murderer." in dms(party.moderator)[-1].content


async def test_a_feed_is_refused_that_a_player_reads_as_another_campaigns_gm(party):
    role = party.guild.create_role("Storytellers", permissions=discord.Permissions(manage_guild=True))
    hidden, shown = discord.PermissionOverwrite(view_channel=False), discord.PermissionOverwrite(view_channel=True)
    staff = party.guild.create_text_channel("staff", overwrites={party.guild.default_role: hidden, role: shown})
    await party.permit(channel=staff, view_channel=True)
    await party.permit(party.gm, channel=staff, view_channel=True)
    assert "now go to" in Answer(party.gm, await party.gm.slash(party.channel, "whispers feed", channel=staff))
    await party.say(rival := party.member("Rue", role), "Good evening.")

    await party.run(party.kit, "whisper", to="Lou", text=SECRET)

    assert party.notices(staff) == "" and f"can be read by <@{rival.id}>" in dms(party.gm)[-1].content
