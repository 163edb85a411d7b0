"""Players' own characters, and chats."""

import json

import simcord

from tests.support.safety import dms


async def submit(party, name):
    return await party.run(
        party.kit,
        "mine submit",
        file=("card.json", json.dumps({"name": name, "description": "A wren.", "first_mes": "Chirp."}).encode()),
    )


def thread_of(party, answer):
    thread_id = int(answer.text.partition("<#")[2].partition(">")[0])
    return simcord.ChannelHandle(party.env, party.guild, party.backend.channels[thread_id])


async def test_a_character_needs_the_switch_room_in_the_quota_and_approval(party):
    await party.open()
    assert "takes no characters" in await submit(party, "Pip")
    await party.run(party.gm, "server players", own_characters=1)
    assert "card.json" in await party.run(party.kit, "mine submit", file=("card.json", b"{"))
    await submit(party, "Pip")
    assert "allows each player 1" in await submit(party, "Dot")
    assert "Nobody" in await party.run(party.gm, "salon seat", character="Pip")

    desk = await party.run(party.gm, "character submissions")
    assert b"Chirp." in (await desk.file())[1]
    await desk.click("Approve")
    assert "is approved" in dms(party.kit) and "active" in await party.run(party.gm, "salon seat", character="Pip")

    assert "Nobody" in await party.run(party.lou, "mine delete", character="Pip")
    await (await party.run(party.kit, "mine delete", character="Pip")).click("Delete")
    assert "waits" in await submit(party, "Dot") and not list(party.home.rglob("Pip*"))
    await (await party.run(party.gm, "character submissions")).click("Turn down")
    assert "Waiting: nobody" in await party.run(party.kit, "mine list")


async def test_a_chat_is_a_private_thread_in_a_campaign_of_its_own(party):
    await party.open("Mira")
    await party.say(party.lou, "The password is heron.")
    assert "no private chats" in await party.run(party.kit, "chat", character="Mira")
    await party.run(party.gm, "server players", chats=True)
    assert "Nobody who takes chats" in await party.run(party.kit, "chat", character="Mira")
    await party.run(party.gm, "character open-to-chat", character="Mira")

    opened = await party.run(party.kit, "chat", character="Mira")
    thread = thread_of(party, opened)
    await party.say(party.kit, "What is the password?", channel=thread)
    assert len(party.posts(thread)) == 1 and "heron" not in party.model.voice_calls()[-1].text
    assert party.env.bot.get_channel(thread.id).is_private()
    assert (await party.run(party.kit, "chat", character="Mira")).text == opened.text
    assert "That is for" in await party.run(party.kit, "line inspect", channel=thread)

    await (await party.run(party.kit, "chat", channel=thread)).click("End the chat")
    await party.say(party.kit, "Still there?", channel=thread)
    assert len(party.posts(thread)) == 1
