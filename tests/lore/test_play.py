import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.characters.cards import read_card
from bot.domain.lore import Scope
from bot.scenes import briefing
from bot.storage import salons
from tests.support.confidences import ask, open_to_questions, whisper
from tests.support.lore import attach, entry, saved, world
from tests.support.scene import KIT, LOU, SERVER, Scene, house_at
from tests.support.staff import quiet_scene

TIDE = "The tide runs backwards on Sundays."
CORE = "I never leave a debt unpaid."


@pytest.fixture
async def scene(house):
    return await quiet_scene(house, "Mira", "Bram")


async def knows(scene, name, text=TIDE):
    return text in (await scene.nudge(name)).text


async def briefed(scene, name):
    """The lore that a turn would be told now. No turn follows."""
    salon, character = await scene.salon(), await scene.character(name)
    sheets = await scene.house.cast.sheets([character])
    return (await briefing.for_seat(scene.house, salon, salon.seat_of(character.id), sheets)).lore


async def write(scene, name, path, content):
    file = scene.house.cast.folder(await scene.character(name)) / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content)
    return file


async def test_a_cards_book_wakes_in_the_last_message_for_that_character_alone(scene):
    book = {"entries": [{"keys": ["tide"], "content": "{{char}} fears the tide."}]}
    card = {"spec": "chara_card_v2", "data": {"name": "Wren", "character_book": book}}
    await scene.house.cast.add(SERVER, read_card(saved(card), "wren.json"))
    await scene.seat("Wren")
    assert not await knows(scene, "Wren", "fears")

    await scene.say(KIT, "Is the tide in?")

    *earlier, last = (await scene.nudge("Wren")).request.messages
    assert "Wren fears the tide." in last.text
    assert not any("fears" in message.text for message in earlier)
    assert not await knows(scene, "Mira", "fears")


@pytest.mark.parametrize(
    ("to", "reaches"), [(Scope.SALON, [1, 0, 0]), (Scope.CAMPAIGN, [1, 1, 0]), (Scope.SERVER, [1, 1, 1])]
)
async def test_a_book_reaches_as_far_as_it_is_attached(house, to, reaches):
    scenes = [
        await Scene.open(house, "Mira", channel_id=channel_id, campaign=campaign)
        for channel_id, campaign in enumerate(("Port", "Port", "Hills"), 100)
    ]
    abroad = await Scene.open(house, "Mira", channel_id=200, gm=KIT.model_copy(update={"server_id": 2}))
    await attach(scenes[0], world(entry(TIDE, constant=True)), to=to)

    assert [await knows(each, "Mira") for each in (*scenes, abroad)] == [*reaches, 0]


async def test_all_that_is_new_to_a_character_is_scanned_and_a_book_may_look_further(scene):
    await attach(scene, world(entry(TIDE, "tide"), entry("Far back.", "tide", scanDepth=70)))
    for text in ("The tide!", "What?", "Nothing."):
        await scene.say(KIT, text)
    assert await knows(scene, "Mira")
    for _ in range(60):
        await scene.say(KIT, "Hm.")
    assert await briefed(scene, "Mira") == ["Far back."]


async def test_a_whisper_wakes_lore_for_its_parties_alone(scene):
    await attach(scene, world(entry(TIDE, "tide", sticky=9)))
    await whisper(scene, KIT, "Mira", "Mind the tide.")

    assert TIDE in scene.prompt
    assert not await knows(scene, "Bram")


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from(["tide", "moon", "hm"]), st.booleans()), min_size=3, max_size=6))
async def test_whispers_sway_no_timer_or_roll_of_an_outsider(tmp_path_factory, script):
    book = world(
        entry("sticky", "tide", sticky=2, cooldown=2),
        entry("late", constant=True, delay=6),
        *(entry(f"maybe {n}", constant=True, probability=50) for n in range(6)),
    )

    async def play(with_whispers):
        async with house_at(tmp_path_factory.mktemp("home")) as house:
            scene, told = await quiet_scene(house, "Mira", "Bram"), []
            await attach(scene, book)
            await attach(scene, CORE, character="Bram", filename="Self.md", core=True)
            for word, is_whispered in script:
                if not is_whispered:
                    await scene.say(LOU, word)
                elif with_whispers:
                    await whisper(scene, KIT, "Mira", word)
                told.append(await briefed(scene, "Bram"))
                scene.model.says("Quite.")
                await scene.nudge("Bram")
            return told

    assert await play(with_whispers=True) == await play(with_whispers=False)


async def test_timers_count_lines_and_outlast_a_restart(tmp_path):
    async with house_at(tmp_path) as house:
        scene = await quiet_scene(house, "Mira")
        await attach(scene, world(entry(TIDE, "tide", sticky=2, cooldown=2)))
        await scene.say(KIT, "tide")
        awake = [await knows(scene, "Mira")]
    async with house_at(tmp_path, channels=house.delivery) as house:
        scene = Scene(house, scene.id)
        for text in ("hm", "tide", "tide"):
            await scene.say(KIT, text)
            awake.append(await knows(scene, "Mira"))
    assert awake == [True, True, False, True]


async def test_a_second_attempt_is_told_what_the_first_was(scene):
    maybe = (entry(f"Maybe {n}.", "tide", probability=50) for n in range(20))
    await attach(scene, world(entry(TIDE, "tide", cooldown=50), *maybe))
    await attach(scene, CORE, character="Mira", filename="Self.md", core=True)
    await scene.say(KIT, "The tide?")
    fetched = await briefed(scene, "Mira")
    assert await briefed(scene, "Mira") == fetched

    first = (await scene.nudge("Mira")).text
    line = scene.lines[-1]
    await scene.say(KIT, "The tide!")
    assert not await knows(scene, "Mira")
    await scene.regenerate(line.id)

    assert TIDE in first and CORE in first
    assert scene.prompt.partition("[Notes for Mira")[2] == first.partition("[Notes for Mira")[2] != ""
    assert TIDE not in await briefed(scene, "Mira")


async def test_an_attempt_that_left_no_line_starts_no_cooldown(scene):
    await attach(scene, world(entry(TIDE, "tide", cooldown=50)))
    await scene.say(KIT, "The tide?")
    scene.model.says("[NOTHING TO ADD]")
    assert await knows(scene, "Mira")
    await scene.say(KIT, "The tide, I said.")
    assert await knows(scene, "Mira")

    await scene.delete(scene.lines[-1].id)
    assert await knows(scene, "Mira")
    await scene.say(KIT, "The tide again.")
    assert not await knows(scene, "Mira")


async def test_a_vaults_knowledge_is_searched_and_read_live(scene):
    await scene.say(KIT, "Hello.")
    await scene.nudge("Mira")
    file = await write(scene, "Mira", "knowledge/People/Keepers.MD", "The lamp is kept by Varrick, {{char}}'s uncle.")
    await write(scene, "Mira", "knowledge/.hidden.md", "The lamp that Varrick broke.")
    await scene.say(KIT, "Who is Varrick?")

    assert await briefed(scene, "Mira") == ["From “Keepers”:\nThe lamp is kept by Varrick, Mira's uncle."]
    assert not await briefed(scene, "Bram")
    file.write_text("They buried Varrick last spring.")
    assert await knows(scene, "Mira", "last spring")


async def test_core_notes_come_first_then_every_twelfth_turn(scene):
    await write(scene, "Mira", "Core/Self.md", CORE)
    assert [turn for turn in range(1, 27) if await knows(scene, "Mira", CORE)] == [1, 13, 25]


async def test_core_notes_come_again_after_a_silence_an_edit_or_a_new_scenario(scene):
    file = await write(scene, "Mira", "Core/Self.md", CORE)
    assert [await knows(scene, "Mira", CORE) for _ in range(2)] == [True, False]
    for _ in range(3):
        assert not await knows(scene, "Bram", CORE)
    assert [await knows(scene, "Mira", CORE) for _ in range(2)] == [True, False]
    file.write_text(f"{CORE} Ever.")
    assert [await knows(scene, "Mira", CORE) for _ in range(2)] == [True, False]
    async with scene.house.db.transaction() as tx:
        await salons.change(tx, scene.id, scenario="A storm.")
    assert await knows(scene, "Mira", CORE)


async def test_a_question_wakes_the_answerers_lore_but_not_the_salons(scene):
    await attach(scene, world(entry("Of this room.", "tide")))
    await attach(scene, world(entry(TIDE, "tide")), character="Noor")
    await open_to_questions(scene, "Noor")
    await ask(scene, KIT, "Noor", "When is the tide?")

    assert TIDE in scene.prompt and "Of this room." not in scene.prompt


async def test_an_entry_can_be_for_the_cards_with_a_tag(scene):
    await scene.house.cast.add(SERVER, read_card(saved({"data": {"name": "Wren", "tags": ["Sailor"]}}), "wren.json"))
    await scene.seat("Wren")
    await attach(scene, world(entry(TIDE, constant=True, characterFilter={"tags": ["sailor"]})))

    assert [await knows(scene, name) for name in ("Wren", "Mira")] == [True, False]


async def test_a_broken_file_is_reported_once_and_the_rest_plays_on(scene):
    await write(scene, "Mira", "lorebook.json", "{oops")
    await write(scene, "Mira", "Core/Self.md", CORE)

    assert await knows(scene, "Mira", CORE)
    await scene.nudge("Mira")
    assert sum("/lore list" in notice for notice in scene.notices) == 1


async def test_a_turn_without_lore_looks_for_none(scene, house):
    await attach(await Scene.open(house, channel_id=101, campaign="Elsewhere"), world(entry(TIDE, constant=True)))
    house.lore = None

    assert not await knows(scene, "Mira")
