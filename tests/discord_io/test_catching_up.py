import pytest


@pytest.fixture(autouse=True)
async def salon(party):
    await party.open("Mira")


def chatter(party, count):
    for number in range(count):
        party.backend.create_message(party.channel.id, party.lou.id, f"// chatter {number}")


async def test_what_was_said_meanwhile_is_answered_once_and_together(party):
    nicknamed = party.guild.add_member(party.env.create_user("robin42"), nick="Robin")
    async with party.down():
        await party.say(party.kit, "First.")
        await party.say(nicknamed, "Second.")
        await party.say(party.gm, "((! It rains.))")
    await party.restart()

    [call] = party.model.voice_calls()
    assert call.text.index("Kit: First.") < call.text.index("Robin: Second.") < call.text.index("It rains.")
    assert len(party.lines()) == 1


async def test_a_player_who_has_since_left_is_still_heard(party):
    async with party.down():
        await party.say(party.kit, "Farewell.")
        party.guild.remove_member(party.kit)

    assert "Kit: Farewell." in party.model.voice_calls()[0].text


@pytest.mark.parametrize("messages_since", [0, 98, 230])
async def test_edits_and_deletions_are_found_however_much_was_said_since(party, messages_since):
    edited, deleted = await party.say(party.kit, "The key is red."), await party.say(party.kit, "I am the thief.")

    async with party.down():
        await party.kit.edit(edited, "The key is blue.")
        await party.kit.delete(deleted)
        await party.moderator.delete(party.posts()[0])
        await party.say(party.kit, "Before the chatter.")
        chatter(party, messages_since)

    prompt = party.model.voice_calls()[-1].text
    assert all(words in prompt for words in ("key is blue", "Reply 2", "Before the chatter."))
    assert not any(words in prompt for words in ("key is red", "thief", "Reply 1"))


async def test_lines_further_back_than_it_reads_are_not_taken_for_deleted(party):
    await party.say(party.kit, "Long ago.")
    chatter(party, 110)
    await party.env.settle()

    await party.restart()

    assert "Long ago." in await party.prompt("Mira")


async def test_a_twin_from_before_a_crash_is_deleted(party):
    await party.say(party.kit, "Hello.")
    [post] = party.posts()

    async with party.down():
        party.backend.create_message(party.channel.id, post.webhook_id, post.content, webhook_id=post.webhook_id)

    assert party.posts() == [post]


async def test_a_saved_line_is_posted_after_a_restart_without_asking_again(party):
    party.env.inject_error("POST", "/webhooks/*", status=403, code=50013)
    await party.say(party.kit, "Hello.")
    assert not party.lines()

    await party.restart()

    assert party.lines() == [("Mira", "Reply 1 from Mira.")]


async def test_a_failed_catch_up_is_tried_again_and_newer_lines_do_not_hide_the_gap(party):
    async with party.down():
        await party.say(party.kit, "In the gap.")
        party.env.inject_error("GET", "/channels/*/messages", status=502, times=2)
    await party.say(party.kit, "After it.")

    await party.env.advance_time(31)

    assert "In the gap." in await party.prompt("Mira")


async def test_what_was_said_while_the_bot_was_shut_out_is_read_when_it_is_let_in(party):
    await party.permit(view_channel=False)
    party.backend.create_message(party.channel.id, party.kit.id, "Unseen.", broadcast=False)

    await party.permit(view_channel=True)

    assert "Kit: Unseen." in party.model.voice_calls()[0].text
