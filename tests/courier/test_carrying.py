import io

import pytest
from PIL import Image

from bot.domain.courier import LONGEST_PASTE
from bot.llm.failures import Fault, ModelFailure
from tests.support.courier import carry, packet, paste, placeholders, press, send, text_of, with_button

SECRET = "The forged will is sewn into the lining of the piano stool."


def dms(member):
    return [message.content for message in member.user.dm_channel.history() if message.author.bot]


async def test_a_turn_is_carried_out_and_back(party):
    await party.say(party.kit, "Is the ferry in?")
    [placeholder] = placeholders(party)
    assert [each.id for each in placeholder.mentions] == [party.gm.id]
    assert "ferry" not in placeholder.content

    fetched = await press(party, "Get packet")
    text = await text_of(fetched)
    assert "Mira keeps the ferry" in text and "Kit: Is the ferry in?" in text
    assert await packet(party) == text

    await paste(party, "<think>Hm.</think>Mira: Not before dawn.")
    assert party.lines() == [("Mira", "Not before dawn.")]
    assert not placeholders(party) and not party.model.voice_calls()


async def test_the_packet_holds_all_that_a_provider_is_sent(party):
    await party.run(party.gm, "inform", to="Mira", text="The river is rising.", standing=True)
    await party.run(party.gm, "memory add", character="Mira", text="Kit owes her a lantern.", pinned=True)
    await party.say(party.kit, "Is the ferry in?")
    text = await packet(party)

    await party.run(party.gm, "salon seat", character="Mira", profile="default")

    [call] = party.model.voice_calls()
    assert all(message.text in text for message in call.request.messages)
    assert len(party.lines()) == 1 and not placeholders(party)


async def test_a_full_packet_has_the_scene_as_it_now_stands(party):
    party.model.staff = lambda call: {"summary": "Kit came.", "place": "the flooded landing stage"}
    await party.say(party.kit, "I wade down to the landing stage.")

    assert "the flooded landing stage" in await packet(party)


async def test_with_no_model_every_seat_goes_by_courier(party):
    party.profiles = []
    await party.restart()
    await party.run(party.gm, "salon seat", character="Odile")
    await party.say(party.kit, "Odile, good evening.")

    assert "Odile" in await carry(party, "Good evening.")
    assert "whichever model a courier carries it to" in party.notices()
    assert not party.model.calls


async def test_a_picture_is_said_to_be_left_out(party):
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    await party.say(party.kit, "Look at this.", attachments=[("map.png", picture.getvalue())])

    fetched = await press(party, "Get packet")

    assert "image was left out" in fetched and "left out of the packet" in await text_of(fetched)


async def test_nothing_advances_until_the_reply_lands(party):
    await party.run(party.gm, "salon seat", character="Odile")
    await party.say(party.kit, "Mira, is the ferry in?")
    await party.say(party.lou, "Odile, a drink?")
    assert len(placeholders(party)) == 1 and not party.lines()
    assert "waits for its courier" in await party.run(party.kit, "salon status")

    assert "Odile, a drink?" in await carry(party, "Not yet.")

    assert [name for name, _ in party.lines()] == ["Mira", "Odile"]


async def test_two_carried_seats_take_turns(party):
    await party.run(party.gm, "salon seat", character="Odile", profile="courier")
    await party.say(party.kit, "Mira, is it in?")
    await party.say(party.lou, "Odile, is it?")

    await carry(party, "No.")
    assert "Mira: No." in await carry(party, "Yes.")

    assert [name for name, _ in party.lines()] == ["Mira", "Odile"]


async def test_only_what_was_in_the_packet_counts_as_delivered(party):
    await party.run(party.gm, "inform", to="Mira", text="You smell smoke.")
    await party.say(party.kit, "Is the ferry in?")
    await packet(party)
    await party.run(party.gm, "inform", to="Mira", text="You hear a bell.")
    await party.say(party.kit, "And the tide?")
    await paste(party, "Not yet.")

    owed = await party.run(party.gm, "informs")
    assert "bell" in owed and "smoke" not in owed
    following = await packet(party)
    assert "And the tide?" in following and "You hear a bell." in following


async def test_a_reply_written_with_no_packet_spends_no_inform(party):
    await party.run(party.gm, "inform", to="Mira", text="You smell smoke.")
    await party.say(party.kit, "Is the ferry in?")

    await paste(party, "Not yet.")

    assert party.lines() == [("Mira", "Not yet.")] and not placeholders(party)
    assert "smoke" in await party.run(party.gm, "informs")


async def test_cancel_commits_nothing(party):
    await party.run(party.gm, "inform", to="Mira", text="You smell smoke.")
    await party.say(party.kit, "Is the ferry in?")
    form = await (await press(party, "Get packet")).click("Paste reply")

    await press(party, "Cancel")

    assert "answered or cancelled" in await send(form, "Too late.")
    assert not placeholders(party) and not party.lines()
    assert "smoke" in await party.run(party.gm, "informs")


async def test_an_open_form_survives_a_restart_and_works_once(party):
    await party.say(party.kit, "Tell me everything.")
    fetched = await press(party, "Get packet")
    form, second = await fetched.click("Paste reply"), await fetched.click("Paste reply")
    await party.restart()
    reply = "\n\n".join(f"Part {number} of the tale." + " The river rose." * 20 for number in range(20))

    await send(form, file=reply.replace("\n", "\r\n").encode("utf-8-sig"))
    again = await send(second, "Once more.")

    assert " ".join(text for _, text in party.lines()).split() == reply.split()
    assert "answered or cancelled" in again and await text_of(again) == "Once more."


@pytest.mark.parametrize(
    ("text", "file", "told"),
    [
        (" \n\u200b", None, "empty"),
        ("", b"\x89PNG\r\n\x1a\n\0\0\xff", "not UTF-8"),
        ("", "Yes.".encode("utf-16"), "not UTF-8"),
        ("", b"a " * LONGEST_PASTE, "over the limit"),
        ("Yes.", b"No.", "not both"),
        ("<think>Only thoughts.</think>", None, "no words of Mira's"),
        ("[Whispers to Nobody] Psst.", None, "Kit"),
    ],
    ids=["empty", "binary", "UTF-16", "long", "both", "thoughts", "whisper"],
)
async def test_a_bad_paste_leaves_the_turn_waiting(party, text, file, told):
    await party.say(party.kit, "Is the ferry in?")

    assert told in await paste(party, text, file=file)

    assert not party.lines()
    await carry(party, "Not yet.")


@pytest.mark.parametrize("part", [slice(None), slice(200, None), slice(300)])
async def test_the_packet_pasted_back_is_refused(party, part):
    await party.say(party.kit, "Is the ferry in?")

    assert "packet itself" in await paste(party, file=(await packet(party))[part].encode())
    assert placeholders(party)


@pytest.mark.parametrize("label", ["Get packet", "Paste reply", "Full context", "Cancel"])
async def test_only_the_courier_and_the_gms_may_carry(party, label):
    await party.say(party.kit, "Is the ferry in?")

    for member in (party.kit, party.moderator, party.member("Max", manage_guild=True)):
        refusal = await press(party, label, member)
        assert "That is for" in refusal and not refusal.message.attachments
        assert "Nothing waits" in await party.run(member, "courier")
    assert placeholders(party)


async def test_a_named_courier_needs_no_role_and_the_table_is_told(party):
    await party.run(party.gm, "salon seat", character="Mira", courier=party.lou)
    await party.say(party.kit, "Is the ferry in?")

    assert [each.id for each in placeholders(party)[0].mentions] == [party.lou.id]
    assert f"Couriers (<@{party.lou.id}>) can read" in party.notices()
    await carry(party, "Not yet.", party.lou)


async def test_a_courier_who_is_shut_out_of_the_salon_carries_nothing(party):
    lobby = party.guild.create_text_channel("lobby")
    await party.run(party.gm, "salon seat", character="Mira", courier=party.lou)
    await party.say(party.kit, "Is the ferry in?")
    listing = await party.run(party.lou, "courier", channel=lobby)

    await party.permit(party.lou, view_channel=False)

    assert "That is for" in await listing.click("Get packet")
    assert "Nothing waits" in await party.run(party.lou, "courier", channel=lobby)


async def test_a_deleted_placeholder_can_be_had_again(party):
    await party.say(party.kit, "Is the ferry in?")
    await placeholders(party)[0].delete()
    await party.env.settle()

    listing = await party.run(party.gm, "courier", channel=party.guild.create_text_channel("lobby"))

    assert "Is the ferry in?" in await text_of(await listing.click("Get packet"))
    await send(await listing.click("Paste reply"), "Not yet.")
    assert party.lines() == [("Mira", "Not yet.")]


async def test_a_whisper_waits_in_private(party):
    before = party.channel.history()

    await party.run(party.kit, "whisper", to="Mira", text=SECRET)
    await party.run(party.kit, "whisper", to="Mira", text="Tell nobody.")

    assert party.channel.history(viewer=party.lou) == before
    [told] = dms(party.gm)
    assert "/courier" in told and SECRET not in told
    listing = await party.run(party.gm, "courier")
    text = await text_of(await listing.click("Get packet"))
    assert SECRET in text and "Tell nobody." in text
    await send(await listing.click("Paste reply"), "My lips are sealed.")
    assert "My lips are sealed." in await party.run(party.kit, "inbox")
    assert party.channel.history(viewer=party.lou) == before


async def test_several_waiting_turns_are_picked_from_a_list(party):
    await party.say(party.kit, "Is the ferry in?")
    await party.run(party.lou, "whisper", to="Mira", text="Say no.")

    second = await (await party.run(party.gm, "courier")).choose("Which turn", "2. Mira")
    await second.click("Cancel")

    assert "gives no answer" in await party.run(party.lou, "inbox")
    assert placeholders(party)


async def test_a_whisper_written_into_a_paste_is_a_whisper(party):
    await party.say(party.lou, "Evening.")
    await party.say(party.kit, "Is the ferry in?")

    await carry(party, f"Not yet.\n[Whispers to Kit] {SECRET}")

    assert party.lines() == [("Mira", "Not yet.")]
    assert SECRET in dms(party.kit)[0]


async def test_a_blown_cover_goes_back_once_and_is_then_held(party):
    await party.run(party.kit, "whisper", to="Mira", text=SECRET)
    await party.say(party.lou, "Any news?")
    await packet(party)

    assert "only whispered" in await paste(party, SECRET)
    assert "Your last attempt" in await packet(party)
    assert "/line held" in await paste(party, SECRET)

    assert not party.lines() and not placeholders(party)


async def test_a_line_is_said_anew_by_courier(party):
    await party.say(party.kit, "Is the ferry in?")
    await carry(party, "Not before dawn.")

    await party.menu(party.kit, "Regenerate", party.posts()[0])
    text = await carry(party, "It sank.")

    assert "Mira keeps the ferry" in text and "Not before dawn." not in text
    assert party.lines() == [("Mira", "It sank.")]
    assert await text_of(await party.menu(party.gm, "Inspect", party.posts()[0])) == text


async def test_a_model_says_a_line_anew_while_a_turn_waits(party):
    await party.run(party.gm, "salon seat", character="Odile")
    await party.say(party.kit, "Odile, a drink?")
    await party.say(party.kit, "Mira, is the ferry in?")
    party.model.says("Tea, then.")

    await party.menu(party.gm, "Regenerate", party.posts()[0])
    await carry(party, "No.")

    assert party.lines() == [("Odile", "Tea, then."), ("Mira", "No.")]


async def test_a_paste_waits_out_a_pause(party):
    await party.say(party.kit, "Is the ferry in?")
    await party.run(party.moderator, "salon pause")

    assert "paused" in await paste(party, "Not yet.")
    await party.run(party.moderator, "salon resume")

    await carry(party, "Not yet.")
    assert len(party.lines()) == 1 and not placeholders(party)


@pytest.mark.parametrize(
    ("command", "options", "confirm"),
    [
        ("salon unseat", {"character": "Mira"}, None),
        ("salon rewind", {}, "Undo 1"),
        ("salon close", {}, "Close the Salon"),
    ],
)
async def test_a_turn_that_can_no_longer_be_taken_is_withdrawn(party, command, options, confirm):
    await party.say(party.kit, "Is the ferry in?")
    form = await (await press(party, "Get packet")).click("Paste reply")

    answer = await party.run(party.gm, command, **options)
    if confirm:
        await answer.click(confirm)

    assert not placeholders(party)
    assert "answered or cancelled" in await send(form, "Not yet.")


async def test_a_gm_falls_back_on_the_courier_with_one_click(party):
    await party.run(party.gm, "salon seat", character="Mira", profile="default")
    party.model.says(ModelFailure(Fault.TIMEOUT, "It took too long."))
    await party.say(party.kit, "Is the ferry in?")
    [notice] = with_button(party, "Use the Courier")

    assert "That is for" in await press(party, "Use the Courier", party.kit, notice)
    await press(party, "Use the Courier", message=notice)
    assert "Is the ferry in?" in await carry(party, "Not yet.")
    assert not with_button(party, "Use the Courier")

    await party.say(party.kit, "And now?")
    assert len(party.lines()) == 2 and not placeholders(party)


async def test_a_pasted_reply_reaches_the_staff(party):
    for number in range(13):
        await party.say(party.kit, f"Question {number}?")
        await carry(party, f"Pasted answer {number}.")

    assert sum("Pasted answer 5." in call.text for call in party.model.staff_calls()) >= 2
