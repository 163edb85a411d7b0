import pytest

from bot.memory import commonplace, librarian
from bot.scenes.chronicle import backlog, remembering
from tests.support.scene import GM, KIT, Scene
from tests.support.staff import end_chapter, number_of, quiet_scene, reader, remembered, transcript


def noting(*rules):
    """A clerk with rules of (words in the lines, note, field, words of the established memory)."""

    def clerk(call):
        notes = [
            {"about": "Kit", "text": note, "lines": [1]} | ({field: number_of(call, old)} if field else {})
            for words, note, field, old in rules
            if words in transcript(call)
        ]
        return {"summary": "Rain.", "notes": notes}

    return clerk


TEA = noting(
    ("I love tea", "Kit loves tea.", "replaces", "hates tea"),
    ("I hate tea", "Kit hates tea.", "replaces", "loves tea"),
)
CAT = noting(
    ("a cat called Fig", "Kit has a cat called Fig.", None, None),
    ("My cat's name", "The name of Kit's cat is Fig.", "repeats", "Fig"),
    ("Fig, my cat", "Kit has a cat.", "repeats", "Fig"),
)


@pytest.fixture
async def scene(house):
    return await quiet_scene(house, "Mira")


async def chapter_with(scene, text):
    message = await scene.say(KIT, text)
    await end_chapter(scene)
    return message


async def texts(scene, name="Mira"):
    return [memory.text for memory in await remembered(scene, name)]


async def test_a_memory_keeps_its_subject_importance_and_source(scene):
    scene.model.staff = {
        "summary": "Rain.",
        "notes": [{"about": "kit", "text": "Kit is heir.", "importance": 5, "lines": [2, 99]}],
    }

    await chapter_with(scene, "I am the heir.")

    [memory] = await remembered(scene, "Mira")
    [[source]] = await scene.house.db.rows("SELECT text FROM lines WHERE id = ?", memory.source_ids)
    assert (memory.about, memory.importance, memory.manual, source) == ("Kit", 0.9, False, "I am the heir.")


async def test_a_reading_is_told_its_own_sheet_and_of_others_only_their_identity(house):
    scene = await quiet_scene(house)
    await scene.character("Mira", personality="Mira fears the sea.")
    await scene.character("Bram", identity="The lock-keeper.", personality="Bram is a spy.")
    for name in ("Mira", "Bram"):
        await scene.seat(name)
    await scene.nudge("Bram")

    await end_chapter(scene)

    calls = {reader(call): call.text for call in scene.model.staff_calls()}
    assert "fears the sea" in calls["Mira"] and "The lock-keeper." in calls["Mira"] and "spy" not in calls["Mira"]
    assert "fears the sea" not in calls[None] + calls["Bram"] and "spy" not in calls[None]


async def test_case_32_a_fact_said_three_times_is_one_stronger_memory(scene):
    scene.model.staff = CAT
    for wording in ("I have a cat called Fig.", "My cat's name is Fig.", "Fig, my cat, is asleep."):
        await chapter_with(scene, wording)

    [memory] = await remembered(scene, "Mira")

    assert (memory.text, memory.repeats) == ("Kit has a cat called Fig.", 2)
    assert memory.weight > memory.importance


async def test_the_same_words_are_a_repeat_even_if_the_model_does_not_say_so(scene):
    scene.model.staff = CAT
    for _ in range(2):
        await chapter_with(scene, "I have a cat called Fig.")

    assert [memory.repeats for memory in await remembered(scene, "Mira")] == [1]


async def test_a_repeat_steps_forward_when_the_first_telling_is_deleted(scene):
    scene.model.staff = CAT
    first = await chapter_with(scene, "I have a cat called Fig.")
    await chapter_with(scene, "Fig, my cat, is asleep.")
    await chapter_with(scene, "My cat's name is Fig.")

    await scene.delete(first)

    assert [(each.text, each.repeats) for each in await remembered(scene, "Mira")] == [
        ("The name of Kit's cat is Fig.", 1)
    ]


async def test_case_33_the_newer_fact_replaces_the_older_for_as_long_as_it_was_said(scene):
    scene.model.staff = TEA
    await chapter_with(scene, "I love tea.")
    change_of_heart = await chapter_with(scene, "I hate tea now.")
    assert await texts(scene) == ["Kit hates tea."]

    await scene.delete(change_of_heart)

    assert await texts(scene) == ["Kit loves tea."]


async def test_an_old_chapter_that_is_read_again_does_not_overturn_a_newer_fact(scene):
    scene.model.staff = TEA
    first = await chapter_with(scene, "I love tea.")
    await chapter_with(scene, "I hate tea now.")

    await scene.edit(KIT, first, "I love tea!")

    assert await texts(scene) == ["Kit hates tea."]


async def test_case_30_memories_stay_in_their_campaign_unless_a_gm_wrote_them(house):
    house.model.staff = TEA
    here = await quiet_scene(house, "Mira", campaign="Harbour")
    await chapter_with(here, "I love tea.")
    mira = await here.character("Mira")
    await remembering.add(house, await here.salon(), mira, "Mira was born at sea.", only_here=False, pinned=False)
    await remembering.add(house, await here.salon(), mira, "Mira owns this inn.", only_here=True, pinned=False)

    sequel = await Scene.open(house, "Mira", channel_id=101, campaign="Harbour")
    other = await Scene.open(house, "Mira", channel_id=102, campaign="Desert")
    abroad = await Scene.open(house, "Mira", channel_id=103, gm=GM.model_copy(update={"server_id": 2}))

    assert await texts(sequel) == ["Kit loves tea.", "Mira was born at sea.", "Mira owns this inn."]
    assert await texts(other) == ["Mira was born at sea."]
    assert await texts(abroad) == []


async def test_no_reading_replaces_what_a_gm_wrote(scene):
    scene.model.staff = TEA
    mira = await scene.character("Mira")
    await remembering.add(scene.house, await scene.salon(), mira, "Kit loves tea.", only_here=True, pinned=False)

    await chapter_with(scene, "I hate tea now.")

    assert "Kit loves tea." in await texts(scene)


async def test_stale_trivia_is_tidied_away_and_nothing_else(scene, monkeypatch):
    monkeypatch.setattr(commonplace, "STALE_AFTER_READINGS", 2)
    notes = [("Kit sneezed.", 1), ("Kit hums.", 1), ("Kit limps.", 1), ("Kit yawned.", 1), ("Kit is heir.", 4)]
    scene.model.staff = {"summary": "Rain.", "notes": [{"text": text, "importance": level} for text, level in notes]}
    await end_chapter(scene)
    known = {memory.text: memory for memory in await remembered(scene, "Mira")}
    await remembering.pin(scene.house, known["Kit limps."], pinned=True)
    await remembering.reword(scene.house, await scene.salon(), known["Kit yawned."], "Kit never sleeps.")

    scene.model.staff = {"summary": "Rain.", "notes": [{"text": "Kit hums.", "importance": 1}]}
    await end_chapter(scene, more=1)

    assert set(await texts(scene)) == {"Kit hums.", "Kit limps.", "Kit never sleeps.", "Kit is heir."}


async def test_regenerating_replaces_extracted_memories_and_keeps_the_gms(scene):
    scene.model.staff = {"summary": "Rain.", "notes": [{"text": "A wrong note."}, {"text": "A pinned note."}]}
    await end_chapter(scene)
    house, salon = scene.house, await scene.salon()
    await remembering.pin(house, (await remembered(scene, "Mira"))[1], pinned=True)
    await remembering.add(house, salon, await scene.character("Mira"), "A GM's note.", only_here=True, pinned=False)

    scene.model.staff = "Out of order."
    await backlog.reread(house, salon, None)
    await scene.settle()
    assert "A wrong note." in await texts(scene), "an outage loses nothing"

    scene.model.staff = {"notes": [{"text": "A right note."}]}
    await backlog.release(house, salon)
    await scene.settle()
    assert await texts(scene) == ["A pinned note.", "A GM's note.", "A right note."]
    assert "A wrong note." not in scene.model.staff_calls()[-1].text


async def test_regenerating_a_long_campaign_still_finds_its_repeats(scene, monkeypatch):
    monkeypatch.setattr(librarian, "ESTABLISHED", 1)
    scene.model.staff = CAT
    await chapter_with(scene, "I have a cat called Fig.")
    scene.model.staff = {"summary": "Rain.", "notes": [{"text": "The name of my cat is Fig, as rain falls."}]}
    await chapter_with(scene, "My cat's name is Fig.")

    scene.model.staff = CAT
    await scene.do(backlog.reread, None)

    assert await texts(scene) == ["Kit has a cat called Fig."]


async def test_a_pin_outlasts_an_edit_nearby_but_not_one_of_its_own_line(scene):
    scene.model.staff = {"summary": "Rain.", "notes": [{"text": "Kit is heir to Marn.", "lines": [2]}]}
    await scene.say(KIT, "I am the heir.")
    land, typo = await scene.say(KIT, "To Marn."), await scene.say(KIT, "Godo night.")
    await end_chapter(scene)
    await remembering.pin(scene.house, (await remembered(scene, "Mira"))[0], pinned=True)

    await scene.edit(KIT, typo, "Good night.")
    assert [(each.pinned, each.repeats) for each in await remembered(scene, "Mira")] == [(True, 0)]

    scene.model.staff = {"summary": "Rain."}
    await scene.delete(land)
    assert await texts(scene) == []


async def test_a_repeat_in_one_campaign_does_not_show_in_another(house):
    house.model.staff = TEA
    here = await quiet_scene(house, "Mira", campaign="Harbour")
    other = await quiet_scene(house, "Mira", channel_id=101, campaign="Desert")
    await here.do(remembering.add, await here.character("Mira"), "Kit loves tea.", only_here=False, pinned=False)

    await chapter_with(here, "I love tea.")

    assert [(await remembered(each, "Mira"))[0].repeats for each in (here, other)] == [1, 0]
