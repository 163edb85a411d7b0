"""What people write, attach, edit and delete."""

import discord
import pytest
from simcord.backend.models import MessageSticker, Poll, PollAnswer

from bot.llm.profiles import Profile
from tests.characters.samples import picture


@pytest.fixture(autouse=True)
async def salon(party):
    await party.open("Mira")


def last_prompt(party):
    return party.model.voice_calls()[-1].text


async def arrives(party, content="", **fields):
    """A kind of message that simcord's members cannot send."""
    party.backend.create_message(party.channel.id, party.kit.id, content, **fields)
    await party.env.settle()


async def test_a_reply_is_answered_by_the_character_replied_to(party):
    await party.run(party.gm, "salon seat", character="Odile", talkativeness=1.0)
    await party.run(party.gm, "salon seat", character="Mira", talkativeness=0.0)
    await party.prompt("Mira")

    await party.say(party.kit, "Is that so?", reply_to=party.posts()[0])

    assert [name for name, _ in party.lines()] == ["Mira", "Mira"]


async def test_a_line_to_another_player_is_left_to_them(party):
    line = await party.say(party.kit, f"{party.lou.mention} hold the lamp <:lamp:123456789012345678>")
    await party.say(party.lou, "Got it.", reply_to=line)

    assert not party.lines()
    assert "Kit: @Lou hold the lamp :lamp:" in await party.prompt("Mira")


async def test_case_4_other_bots_and_webhooks_start_no_turn(party):
    await party.say(party.kit, "Hello.")
    parrot = party.guild.add_member(party.env.create_user("Parrot", bot=True))

    await party.say(parrot, "Mira, squawk!")
    await party.say(parrot, "Squawk!", reply_to=party.posts()[0])
    await party.guild.create_webhook(party.channel).send("Mira, squawk!", username="Kit")
    await party.restart()

    assert len(party.model.voice_calls()) == 1
    assert "squawk" not in (await party.prompt("Mira")).lower()


async def test_case_5_characters_who_keep_naming_each_other_stop(party):
    await party.run(party.gm, "salon seat", character="Odile")
    await party.run(party.gm, "salon settings", chain=4)
    party.model.voice = lambda call: f"{'Mira' if call.speaker == 'Odile' else 'Odile'}, what do you say?"

    await party.say(party.kit, "Mira, begin.")
    await party.restart()

    assert [name for name, _ in party.lines()] == ["Mira", "Odile", "Mira", "Odile"]


async def test_case_34_out_of_character_reaches_no_model(party):
    for text in ("((brb, dinner))", "// afk", "OOC: is Mira on?", "((! The roof falls in.))"):
        await party.say(party.kit, text)
    await party.say(party.gm, "((! The lamp goes out.))")
    assert not party.model.calls

    prompt = await party.prompt("Mira")
    assert "The lamp goes out." in prompt
    assert not any(words in prompt for words in ("dinner", "afk", "Mira on", "roof"))


async def test_an_edit_changes_the_story_and_starts_no_turn(party):
    line = await party.say(party.kit, "The key is red.")

    await party.kit.edit(line, "The key is blue.")

    assert len(party.lines()) == 1
    prompt = await party.prompt("Mira")
    assert "key is blue" in prompt and "key is red" not in prompt


async def test_deleting_a_players_or_a_characters_message_changes_the_story(party):
    party.model.says("It fits the cellar.")
    line = await party.say(party.kit, "The key is red.")

    await party.kit.delete(line)
    await party.moderator.delete(party.posts()[0])

    prompt = await party.prompt("Mira")
    assert "key is red" not in prompt and "cellar" not in prompt


async def test_a_purge_takes_all_its_lines(party):
    await party.say(party.kit, "Kept.")
    await party.say(party.kit, "Purged.")

    party.backend.bulk_delete_messages(party.channel.id, [message.id for message in party.channel.history()[-2:]])

    await party.env.settle()
    prompt = await party.prompt("Mira")
    assert "Kept." in prompt and "Reply 1" in prompt
    assert "Purged." not in prompt and "Reply 2" not in prompt


async def test_a_pin_or_an_unfurled_link_is_no_edit(party):
    line = await party.say(party.kit, "See https://example.com")

    await party.moderator.set_pinned(line, True)
    party.backend.edit_message(party.channel.id, line.id, {"embeds": [{"title": "Example"}]})
    await party.env.settle()

    assert len(party.model.calls) == 1
    assert "prompt is attached" in await party.run(party.gm, "line inspect")


async def test_forwards_polls_and_discords_own_messages_are_no_lines(party):
    outside = await party.say(party.lou, "said in private", channel=party.guild.create_text_channel("general"))

    await party.kit.forward(outside, party.channel)
    await arrives(party, poll=Poll("Pizza tonight?", [PollAnswer(1, "Yes")], "2027-01-01T00:00:00+00:00"))
    party.guild.create_system_message(party.channel, discord.MessageType.new_member.value, author=party.lou)
    party.thread("Pizza talk")
    await party.env.settle()

    assert not party.model.calls
    prompt = await party.prompt("Mira")
    assert "said in private" not in prompt and "Pizza" not in prompt


async def test_a_sticker_is_named(party):
    sticker = party.guild.create_sticker("wave")

    await arrives(party, stickers=[MessageSticker(sticker.id, "wave", 1, party.guild.id)])

    assert "Kit: [shows a sticker: wave]" in last_prompt(party)


async def test_a_voice_message_gets_a_notice_and_no_turn(party):
    [sound] = party.backend.store_attachments(party.channel.id, [("voice-message.ogg", b"OggS")])

    await arrives(party, attachments=[sound | {"duration_secs": 2.0, "waveform": "AAAA"}])

    assert f"{party.kit.mention}, the cast cannot read a voice message" in party.notices()
    assert not party.model.calls


async def test_a_long_post_comes_as_message_txt(party):
    await party.say(
        party.kit, attachments=[("message.txt", "Café.\r\n((typo, sorry))\r\nThe end.".encode("utf-8-sig"))]
    )

    assert "Kit: Café.\nThe end." in last_prompt(party)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([("notes.txt", "Café".encode("cp1252"))], "`notes.txt`: It is not UTF-8"),
        ([("notes.txt", "Кафе".encode("utf-16-le"))], "`notes.txt`: It is not UTF-8"),
        ([("notes.txt", b"a" * 20_001)], "limit of 20,000 characters"),
        ([("1.txt", b"a " * 6000), ("2.txt", b"b " * 6000)], "more than 20,000 characters"),
        ([("notes.txt", b"")], "`notes.txt`: It is empty"),
        ([("rules.pdf", b"%PDF")], "that kind of file"),
        ([("map.png", b"smudge")], "`map.png`: "),
        ([("map.png", picture())] * 5, "pictures in one message"),
    ],
    ids=["cp1252", "utf-16", "long", "long together", "empty", "pdf", "broken picture", "many pictures"],
)
async def test_what_cannot_be_read_is_named_and_the_words_still_count(party, files, cause):
    await party.say(party.kit, "Look at this.", attachments=files)

    assert cause in party.notices()
    assert "Look at this." in last_prompt(party)


async def test_a_picture_reaches_only_a_profile_that_can_see(party):
    party.profiles.append(Profile(name="sighted", model="scripted", vision=True))
    await party.restart()
    await party.run(party.gm, "salon seat", character="Odile", profile="sighted")

    await party.say(party.kit, "((my cat))", attachments=[("cat.png", picture())])
    await party.say(party.kit, "Mira, Odile, look.", attachments=[("map.png", picture())])

    seen = {call.speaker: sum(len(each.images) for each in call.request.messages) for call in party.model.voice_calls()}
    assert seen == {"Mira": 0, "Odile": 1}
    assert "[shows a picture]" in party.model.voice_calls("Mira")[0].text
