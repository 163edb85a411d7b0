import pytest
import simcord
from simcord.enums import ChannelType


@pytest.fixture
async def thread(party):
    """A Salon in a thread, where Mira has answered once."""
    thread = party.thread("cellar")
    await party.open("Mira", channel=thread)
    await party.say(party.kit, "It is dark.", channel=thread)
    return thread


async def change(party, thread, **metadata):
    party.backend.edit_channel(thread.id, {}, thread_metadata=metadata)
    await party.env.settle()


@pytest.mark.parametrize("kind", ["thread", "private thread", "forum post"])
async def test_case_18_a_thread_uses_its_parents_webhook_and_has_its_own_history(party, kind):
    parent = party.guild.create_forum_channel("tales") if kind == "forum post" else party.channel
    thread = party.thread("cellar", parent, private=kind == "private thread")
    await party.open("Mira", campaign="Upstairs")
    await party.open("Mira", channel=thread, campaign="Downstairs")

    await party.say(party.kit, "It is dark down here.", channel=thread)
    [post] = party.posts(thread)
    assert party.backend.webhooks[post.webhook_id].channel_id == parent.id
    assert not party.posts()

    await party.menu(party.kit, "Regenerate", post, channel=thread)
    assert party.lines(thread) == [("Mira", "Reply 2 from Mira.")]
    await party.run(party.gm, "line strike", channel=thread)
    assert not party.lines(thread)
    assert "Kit: It is dark down here." not in await party.prompt("Mira")


async def test_a_thread_under_a_salon_is_no_part_of_it(party):
    await party.open("Mira")

    await party.say(party.kit, "Table talk.", channel=party.thread("chat"))

    assert "Table talk" not in await party.prompt("Mira")


async def test_a_thread_needs_its_own_permission(party):
    await party.permit(send_messages_in_threads=False)

    assert f"I lack Send Messages in Threads in {party.channel.mention}" in await party.open(channel=party.thread("x"))


async def test_a_private_thread_that_the_bot_is_not_in(party):
    made = party.backend.create_thread(
        party.channel.id, "x", party.gm.id, type=ChannelType.PRIVATE_THREAD, broadcast=False
    )
    party.env.inject_error("*", f"/channels/{made.id}*", status=403, code=50001, times=None)

    assert "mention me" in await party.open(channel=simcord.ChannelHandle(party.env, party.guild, made))
    assert not party.house.salon_ids


async def test_an_archived_thread_is_reopened_for_an_edit(party, thread):
    await change(party, thread, archived=True)
    await party.restart()

    await party.run(party.gm, "line regenerate", channel=thread)

    assert party.lines(thread) == [("Mira", "Reply 2 from Mira.")]


async def test_a_locked_thread_pauses_until_it_is_unlocked(party, thread):
    await change(party, thread, locked=True)

    await party.run(party.gm, "nudge", channel=thread, character="Mira")

    assert "locked" in party.gm.user.dm_channel.last_message.content
    assert "locked" in await party.run(party.gm, "salon resume", channel=thread)
    await change(party, thread, locked=False)
    await party.run(party.gm, "salon resume", channel=thread)
    assert len(party.lines(thread)) == 2


@pytest.mark.parametrize("gone", ["thread", "parent"])
async def test_a_salon_closes_with_its_thread_or_its_channel(party, thread, gone):
    party.backend.delete_channel(thread.id if gone == "thread" else party.channel.id)
    await party.env.settle()

    assert "no open Salon" in await party.run(party.gm, "campaign list", channel=party.guild.create_text_channel("x"))


async def test_a_salon_whose_thread_was_deleted_while_the_bot_was_down(party, thread):
    async with party.down():
        party.backend.delete_channel(thread.id)

    assert "no open Salon" in await party.run(party.gm, "campaign list")
