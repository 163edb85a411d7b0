import pytest

from tests.support.courier import carry, packet, paste, press, send, text_of

CARD = "Mira keeps the ferry"


@pytest.fixture
async def party(party):
    party.first = await party.say(party.kit, "Is the ferry in?")
    await carry(party, "Not before dawn, and only if the wind drops. Ask me again at the third bell.")
    return party


async def next_packet(party, text="And the tide?"):
    await party.say(party.kit, text)
    return await packet(party)


async def test_a_delta_has_only_what_is_new_and_fits_a_message(party):
    await party.say(party.kit, "And the tide?")

    fetched = await press(party, "Get packet")

    text = await text_of(fetched)
    assert "Kit: And the tide?" in text and f"```md\n{text}\n```" in fetched
    assert not any(old in text for old in (CARD, "Is the ferry in?", "third bell"))


async def test_in_a_steady_scene_a_delta_is_at_most_a_tenth_of_the_whole(party):
    for number in range(30):
        await party.say(party.kit, f"I count {number} boats at the landing, and wonder aloud whose they all are. " * 2)
        await carry(party, f"She shrugs, and coils rope number {number} without looking up from the water. " * 4)

    delta = await next_packet(party, "I count the boats at the landing again, and wonder aloud whose they are. " * 2)

    assert len(delta) <= len(await packet(party, "Full context")) / 10


async def test_full_context_holds_for_one_turn(party):
    await party.say(party.kit, "And the tide?")

    assert CARD in await packet(party, "Full context")
    assert CARD in await carry(party, "High.")
    assert CARD not in await next_packet(party)


async def test_each_carrier_has_a_delta_of_their_own(party):
    await party.run(party.gm, "salon seat", character="Mira", courier=party.lou)
    await party.say(party.kit, "And the tide?")
    assert CARD in await carry(party, "High water at six.", party.lou)

    text = await next_packet(party, "Thank you.")

    assert CARD not in text and "And the tide?" in text and "High water at six." in text


async def test_a_cancelled_turn_moves_nothing(party):
    await next_packet(party)
    await press(party, "Cancel")

    assert "And the tide?" in await next_packet(party, "Well?")


async def test_informs_come_and_go(party):
    await party.run(party.gm, "inform", to="Mira", text="You have a limp.", standing=True)
    await party.run(party.gm, "inform", to="Mira", text="You smell smoke.")
    text = await next_packet(party)
    assert CARD not in text and text.index("You have a limp.") < text.index("You smell smoke.")
    await paste(party, "High.")

    text = await next_packet(party)
    assert "smoke" not in text and "has been used. These still stand: “You have a limp.”" in text
    await paste(party, "Still high.")

    listing = await party.run(party.gm, "informs")
    await listing.click(*listing.controls)
    assert "Withdrawn: “You have a limp.”" in await next_packet(party)


async def test_a_memory_is_sent_once_and_a_deleted_one_starts_over(party):
    await party.run(party.gm, "memory add", character="Mira", text="Kit owes her a lantern.", pinned=True)
    assert "lantern" in await next_packet(party)
    await paste(party, "High.")
    assert "lantern" not in await next_packet(party)

    await party.run(party.gm, "memory delete", character="Mira", memory="1")

    text = await packet(party)
    assert CARD in text and "lantern" not in text


async def test_a_new_player_is_introduced(party):
    await party.run(party.lou, "persona set", name="Vesna", description="A tax collector.")
    await party.say(party.lou, "Good evening.")

    text = await packet(party)

    assert CARD not in text and "A tax collector." in text


async def test_a_change_of_scene_is_told(party):
    await (await party.run(party.gm, "scene correct")).submit(place="the toll house")

    assert "the toll house" in await next_packet(party)


async def edit_card(party):
    await party.house.cast.edit(await party.character("Mira"), "personality", "Sour.")


async def edit_line(party):
    await party.kit.edit(party.first, "Is the barge in?")


async def delete_reply(party):
    await party.run(party.gm, "line strike", message=party.posts()[0].jump_url)


async def regenerate(party):
    await party.menu(party.gm, "Regenerate", party.posts()[0])
    await carry(party, "It sank.")


async def talk_at_length(party):
    await party.run(party.gm, "salon settings", pace="when nudged")
    for number in range(50):
        await party.say(party.lou, f"Remark {number}.")
    await party.run(party.gm, "salon settings", pace="every line")


@pytest.mark.parametrize("change", [edit_card, edit_line, delete_reply, regenerate, talk_at_length])
async def test_a_delta_gives_way_when_its_reader_holds_too_little_or_the_wrong_thing(party, change):
    await change(party)

    assert CARD in await next_packet(party)
    await paste(party, "High.")
    assert CARD not in await next_packet(party)


async def test_a_line_edited_while_the_packet_is_out_is_caught_next_time(party):
    asked = await party.say(party.kit, "And the tide?")
    await packet(party)
    await party.kit.edit(asked, "And the wind?")
    await paste(party, "High.")

    text = await next_packet(party, "Well?")

    assert CARD in text and "And the wind?" in text


async def test_a_question_from_afar_stands_alone(party):
    await party.run(party.gm, "ask", character="Mira", question="What is the fare?")
    listing = await party.run(party.gm, "courier")

    text = await text_of(await listing.click("Get packet"))
    await send(await listing.click("Paste reply"), "Two pence.")

    assert CARD in text and "Is the ferry in?" not in text
    assert CARD not in await next_packet(party)


async def carry_a_public_turn(party):
    await party.say(party.lou, "Mira, is it raining?")
    await carry(party, "It is.")


@pytest.mark.parametrize("meanwhile", [carry_a_public_turn, talk_at_length])
async def test_a_whisper_that_has_waited_is_in_the_packet_that_answers_it(party, meanwhile):
    await party.run(party.kit, "whisper", to="Mira", text="The key is under the zinc bucket.")
    await meanwhile(party)

    text = await text_of(await (await party.run(party.gm, "courier")).click("Get packet"))

    assert "The key is under the zinc bucket.\n\n[Notes for Mira" in text


@pytest.mark.parametrize("then", ["A smuggler.", None])
async def test_a_changed_persona_starts_over(party, then):
    await party.run(party.kit, "persona set", name="Vesna", description="A tax collector.")
    assert CARD not in await next_packet(party)
    await paste(party, "High.")
    if then:
        await party.run(party.kit, "persona set", name="Vesna", description=then)
    else:
        await party.run(party.kit, "persona clear")

    text = await next_packet(party)

    assert CARD in text and "tax collector" not in text
    await paste(party, "Still high.")
    assert CARD not in await next_packet(party)


@pytest.mark.parametrize("what", ["inform", "line"])
async def test_a_packet_fetched_again_starts_over_if_part_of_the_first_was_taken_back(party, what):
    await party.run(party.gm, "inform", to="Mira", text="You have a limp.", standing=True)
    asked = await party.say(party.kit, "And the tide?")
    await packet(party)
    assert CARD not in await packet(party)

    if what == "line":
        await party.kit.edit(asked, "And the wind?")
    else:
        listing = await party.run(party.gm, "informs")
        await listing.click(*listing.controls)

    assert CARD in await packet(party) and CARD in await carry(party, "High.")
    assert CARD not in await next_packet(party)


async def test_the_carrier_of_a_question_is_told_to_keep_the_usual_chat(party):
    await party.run(party.gm, "ask", character="Mira", question="What is the fare?")

    assert "keep your usual one" in await (await party.run(party.gm, "courier")).click("Get packet")
