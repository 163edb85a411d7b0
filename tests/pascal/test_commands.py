import json

import discord

from tests.support.confidences import written_call
from tests.support.courier import carry, packet, paste, placeholders, send
from tests.support.pascal import definition


async def test_a_roll_is_posted_by_the_bot_itself_and_a_secret_one_is_not(party):
    await party.open("Mira")
    await party.run(party.kit, "roll", dice="1d1+2", reason="luck")
    secret = await party.run(party.gm, "roll", dice="1d1+76", secret=True)

    assert "**Kit** rolls 1d1 (**1**) + 2 = `3` for “luck”" in party.notices()
    assert "`77`" in secret and "77`" not in party.notices() and not party.posts()
    assert "`77`" in await party.run(party.gm, "whispers show")
    assert "1 to 100 dice" in await party.run(party.kit, "roll", dice="1000000d1000000")
    assert await party.suggest(party.kit, "roll", "dice", "co") == ["co", "coin"]


async def test_a_game_master_chooses_who_may_roll(party):
    await party.open("Mira")
    trusted = party.guild.create_role("Trusted")
    ada = party.member("Ada", trusted)
    assert "That is for" in await party.run(party.kit, "dice settings", players="everyone")

    await party.run(party.gm, "dice settings", role=trusted)
    assert "Only game masters and" in await party.run(party.kit, "roll")
    assert "Rolled" in await party.run(ada, "roll")

    await party.run(party.gm, "dice settings", players="game masters")
    assert "Only game masters roll" in await party.run(ada, "roll")
    assert "Rolled" in await party.run(party.gm, "roll")


async def test_a_game_master_keeps_state(party):
    await party.open("Mira")
    assert "no state yet" in await party.run(party.gm, "state show")
    await party.run(party.gm, "state set", key="kit.health", value="7", scope="campaign")
    await party.run(party.gm, "state set", key="weather", value="rain")
    assert "set for the campaign" in await party.run(party.gm, "state set", key="kit.health", value="6")

    shown = await party.run(party.gm, "state show")
    assert shown.text == '**Scene**\n- weather: "rain"\n**Campaign**\n- kit: {"health": 6}'
    assert await party.suggest(party.gm, "state clear", "key", "we") == ["weather"]
    assert "cleared" in await party.run(party.gm, "state clear", key="weather")
    assert "no such key" in await party.run(party.gm, "state clear", key="weather")
    assert "A key looks like" in await party.run(party.gm, "state set", key="a..b", value="1")
    assert "That is for" in await party.run(party.kit, "state show")


async def test_a_game_master_adds_a_tool_and_a_player_uses_it(party):
    await party.open("Mira")
    content = json.dumps(definition(message="A coin!")).encode()
    broken = await party.run(party.gm, "custom add", file=("bad.tool.json", content.replace(b'"info"', b'"fine"')))
    assert "`bad.tool.json`: `outcomes[0].state` must be one of success" in broken
    assert "That is for" in await party.run(party.kit, "custom add", file=("a.tool.json", content))

    for whose in ({}, {"character": "Mira"}):
        assert "now has `dig`" in await party.run(party.gm, "custom add", file=("a.tool.json", content), **whose)
        assert "replaced" in await party.run(party.gm, "custom add", file=("b.tool.json", content), **whose)
        assert (await party.run(party.kit, "custom list")).text == "- `dig`: Dig for treasure."
        assert await party.suggest(party.kit, "custom run", "tool") == ["dig"]
        assert await party.suggest(party.gm, "custom remove", "tool", **whose) == ["dig"]
        assert "A coin!" in await party.run(party.kit, "custom run", tool="dig", secret=True)
        await party.run(party.kit, "custom run", tool="dig")

        assert await (await party.run(party.gm, "custom remove", tool="dig", **whose)).file() == (
            "dig.tool.json",
            content,
        )
        assert "no such tool" in await party.run(party.gm, "custom remove", tool="../description.md", **whose)
        assert "no custom tools" in await party.run(party.gm, "custom list")
    assert party.notices().count("**Kit** uses Dig\n🔹 A coin!") == 2


async def test_a_roll_run_by_hand_in_private_posts_nothing(party):
    await party.open("Mira")
    assert "Mira** secretly rolls" in await party.run(party.gm, "tools run", tool="roll", arguments="1d6", public=False)
    assert "🎲" not in party.notices()


async def test_a_custom_tool_is_run_by_hand(party):
    await party.open("Mira")
    tool = definition(message="{{params.depth}} feet.", parameters={"depth": {"type": "integer", "default": 2}})
    await party.run(party.gm, "custom add", file=("a.tool.json", json.dumps(tool).encode()))

    for arguments, result in [("dig", "2 feet"), ('{"tool": "dig", "values": "depth=5"}', "5 feet")]:
        assert result in await party.run(party.gm, "tools run", tool="custom_tool", arguments=arguments, public=True)
        assert result in party.notices()


async def test_a_couriers_reply_is_written_after_its_roll(party):
    await party.character("Mira")
    await party.open()
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.say(party.kit, "Roll for it, Mira.")
    assert "the next packet has the result" in await packet(party)

    assert "the roll stands" in await paste(party, f"A natural twenty! {written_call('roll', dice='1d1+2')}")
    assert "= `3`" in party.notices() and not party.posts()

    second = await carry(party, "Only three.")
    assert "= `3`" in second and "goes on from the last packet" in second
    assert party.lines() == [("Mira", "Only three.")] and not placeholders(party)


async def test_a_private_roll_is_in_the_recaps_transcripts_feed_and_packets_of_its_readers_alone(party):
    hidden = {party.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    staff = party.guild.create_text_channel("staff", overwrites=hidden)
    await party.permit(channel=staff, view_channel=True)
    await party.permit(party.gm, channel=staff, view_channel=True)
    await party.character("Mira")
    await party.open()
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.gm.slash(party.channel, "whispers feed", channel=staff)
    for member in (party.kit, party.lou):
        await party.say(member, "Good evening.")
    await party.run(party.kit, "roll", reason="filching", secret=True)
    await party.run(party.gm, "roll", reason="ambush", secret=True)
    await party.run(party.gm, "roll", reason="noticing", to="Lou, Mira")

    def told_of(text):
        return {reason for reason in ("filching", "ambush", "noticing") if reason in text}

    async def exported(member, view):
        return told_of((await (await party.run(member, "salon export", view=view)).file())[1].decode())

    everything = {"filching", "ambush", "noticing"}
    for member, known in [(party.kit, {"filching"}), (party.lou, {"noticing"}), (party.moderator, set())]:
        assert told_of((await party.run(member, "recap")).text) == await exported(member, "mine") == known
    assert told_of(party.notices(staff)) == await exported(party.gm, "everything") == everything
    assert told_of(party.notices()) == await exported(party.gm, "public") == set()
    assert told_of(await packet(party)) == {"noticing"}


async def test_a_courier_who_rolls_in_answer_to_a_whisper_shows_the_table_nothing(party):
    await party.character("Mira")
    await party.open()
    await party.run(party.gm, "salon seat", character="Mira", profile="courier")
    await party.run(party.kit, "whisper", to="Mira", text="Roll for it.")
    errand = await party.run(party.gm, "courier")

    async def bring(text):
        _, carried = await (await errand.click("Get packet")).file()
        await send(await errand.click("Paste reply"), text)
        return carried.decode()

    await bring(written_call("roll", dice="1d1+2"))
    assert "= `3`" in await bring("Only three.")
    inbox = await party.run(party.kit, "inbox")
    assert "= `3`" in inbox and "Only three." in inbox and "🎲" not in party.notices() and not party.posts()
