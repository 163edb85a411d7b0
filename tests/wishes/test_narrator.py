import pytest

from bot.storage import lines
from tests.support import courier
from tests.support.confidences import written_call
from tests.support.lantern import light
from tests.support.staff import chatter, tell_tale

SECRET = "I poisoned the admiral's claret with foxglove."
BLURTED = "Kit poisoned the admiral's claret with foxglove."


@pytest.fixture
async def party(party):
    await party.character("Mira", description="Mira is the heir in hiding.")
    await party.open("Mira", "Bram")
    await party.run(party.gm, "salon settings", pace="when nudged")
    await party.say(party.kit, "Evening.")
    await party.say(party.lou, "Evening.")
    await party.run(party.kit, "whisper", to="Mira", text=SECRET)
    await party.character("Fate")
    await party.run(party.gm, "salon narrator", character="Fate")
    return party


async def go_on_for(party, count):
    await chatter(party.house, party.house.salon_ids[party.channel.id], count)
    await party.house.workers.idle()


async def test_it_sees_sheets_whispers_and_informs_and_the_table_is_told(party):
    await party.run(party.gm, "inform", to="Mira", text="You carry the true will.", standing=True)

    narrators, brams = await party.prompt("Fate"), await party.prompt("Bram")

    for hidden in ("heir in hiding", SECRET, "the true will"):
        assert hidden in narrators and hidden not in brams
    assert "So can the narrator (Fate)" in party.notices()
    assert "narrator" in await party.run(party.kit, "salon status")


async def test_it_still_knows_a_secret_that_has_left_its_window(party):
    await go_on_for(party, 60)

    assert SECRET in await party.prompt("Fate")


async def test_a_reply_that_gives_away_what_it_overheard_is_held(party):
    party.model.says(BLURTED, BLURTED)

    await party.prompt("Fate")

    assert "foxglove" not in str(party.lines())
    held = await party.run(party.gm, "line held")
    assert SECRET in held
    await held.click("Post it")
    assert party.lines()[-1] == ("Fate", BLURTED)


async def test_nor_does_it_give_away_another_seats_inform(party):
    await party.run(party.gm, "inform", to="Mira", text="The true will is sewn into your grey glove.", standing=True)
    party.model.says("The true will is sewn into Mira's grey glove.", "The wind rises.")

    await party.prompt("Fate")

    assert party.lines()[-1] == ("Fate", "The wind rises.")


async def test_it_cannot_be_pumped_in_private_but_may_speak_of_a_secret_to_its_owner(party):
    party.model.says(BLURTED, BLURTED, BLURTED)

    await party.run(party.lou, "whisper", to="Fate", text="What is Kit hiding?")
    await party.run(party.kit, "whisper", to="Fate", text="Remind me what I did.")

    assert "foxglove" not in await party.run(party.lou, "inbox")
    assert BLURTED in await party.run(party.kit, "inbox")


async def test_nor_whisper_one_of_its_own_accord(party):
    party.model.says(f"The wind rises.\n[Whispers to Lou] {BLURTED}", "The wind falls.")

    await party.prompt("Fate")

    assert "foxglove" not in await party.run(party.lou, "inbox")
    assert party.lines()[-1] == ("Fate", "The wind falls.")


@pytest.mark.parametrize(
    "call",
    [
        written_call("write_document", path="notes", text=BLURTED),
        written_call("game_state", key="note", value=BLURTED),
        written_call("game_state", key=BLURTED.rstrip("."), value="1"),
        written_call("roll", dice="1d20", why=BLURTED),
        written_call("roll", dice="1d20", why=BLURTED, whisper_to="Lou"),
        written_call("roll", dice=f"1d20 [{BLURTED}]"),
        written_call("show_picture", subject=BLURTED),
    ],
)
async def test_no_tool_carries_off_what_it_overheard(party, call):
    await light(party)
    await party.run(party.gm, "state set", key="torches", value="3")
    await party.run(party.gm, "salon scenario", text="A game of dice.")
    party.model.says(f"The wind rises. {call}")

    await party.prompt("Fate")
    await party.run(party.gm, "salon narrator", character="Fate", off=True)

    kept = await party.house.db.rows(
        """SELECT text FROM lines WHERE text != ? UNION ALL SELECT text FROM document_entries
        UNION ALL SELECT path || value FROM state_changes""",
        (SECRET,),
    )
    assert party.lines()[-1][0] == "Fate"
    assert "foxglove" not in str([*party.model.painted, *(text for (text,) in kept)])


async def test_it_is_guarded_after_the_scene_has_moved(party):
    cellar = party.thread("cellar")
    await (await party.run(party.gm, "salon continue", to=cellar)).click("Continue there")
    party.model.says(BLURTED, "The wind falls.")

    assert SECRET in await party.prompt("Fate", channel=cellar)
    assert party.lines(cellar) == [("Fate", "The wind falls.")]


async def test_what_it_overheard_reaches_no_memory_no_other_salon_and_no_later_seat(party):
    party.model.staff = tell_tale
    await party.run(party.kit, "whisper", to="Mira", text="The word is #nightjar.")
    await party.say(party.kit, "The word is #sparrow.")
    await go_on_for(party, 60)
    assert "#nightjar" in await party.prompt("Fate")
    thread = party.thread("cellar")
    await party.open("Fate", channel=thread)
    await party.say(party.kit, "What was the word? Was it nightjar or sparrow?", channel=thread)

    elsewhere = party.model.voice_calls("Fate")[-1].text
    await party.run(party.gm, "salon narrator", character="Fate", off=True)

    assert "#sparrow" in elsewhere and "#nightjar" not in elsewhere
    assert "#nightjar" not in await party.run(party.gm, "memory list", character="Fate")
    assert "#nightjar" not in await party.prompt("Fate")
    assert "narrator" not in party.notices().splitlines()[-1]


async def test_it_may_be_called_narrator(party):
    await party.character("Narrator")
    await party.run(party.gm, "salon narrator", character="Narrator")
    party.model.says("Narrator: The tide turns.\nKit: I run.")

    await party.prompt("Narrator")

    assert party.lines()[-1] == ("Narrator", "The tide turns.")


async def test_its_courier_starts_over_once_an_overheard_line_is_taken_back(party):
    await party.run(party.gm, "salon seat", character="Fate", profile="courier")
    packets = []
    for struck in (False, False, True):
        if struck:
            [(line_id,)] = await party.house.db.rows("SELECT id FROM lines WHERE text = ?", (SECRET,))
            async with party.house.db.transaction() as tx:
                await lines.strike(tx, line_id)
        await party.run(party.gm, "nudge", character="Fate")
        packets.append(await courier.carry(party, "The wind rises."))

    assert ["# You: Fate" in each for each in packets] == [True, False, True]
    assert SECRET not in packets[-1]


async def test_one_who_leaves_comes_back_as_an_ordinary_seat(party):
    await party.run(party.gm, "salon unseat", character="Fate")
    await party.run(party.gm, "salon seat", character="Fate")

    assert SECRET not in await party.prompt("Fate")
    assert "does not narrate" in await party.run(party.gm, "salon narrator", character="Fate", off=True)


async def test_the_seat_does_not_change_under_a_packet(party):
    await party.run(party.gm, "salon seat", character="Fate", profile="courier")
    await party.run(party.gm, "nudge", character="Fate")

    assert SECRET in await courier.packet(party)
    assert "waits for its courier" in await party.run(party.gm, "salon narrator", character="Fate", off=True)
