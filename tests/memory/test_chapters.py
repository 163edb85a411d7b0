import pytest

from bot.domain.line import TABLE
from bot.domain.request import estimate_tokens
from bot.domain.salon import SeatStatus
from bot.domain.story import Chapter, Detail, Minutes, Story, fold
from bot.domain.story import Scene as State
from bot.prompting.story import STORY_TOKENS, story_so_far
from bot.scenes import cues, revisions, running
from bot.scenes.chronicle import remembering
from bot.storage import chapters
from tests.support.scene import GM, KIT, Scene
from tests.support.staff import chatter, end_chapter, quiet_scene, reader, remembered, story_part, tell_tale_of_lines


@pytest.fixture
async def scene(house):
    house.model.staff = tell_tale_of_lines
    return await quiet_scene(house, "Mira")


async def test_a_chapter_takes_one_call_and_one_more_for_each_witness(house):
    scene = await quiet_scene(house, "Mira", "Bram")

    await end_chapter(scene)

    assert [reader(call) for call in scene.model.staff_calls()] == [None, "Mira", "Bram"]


async def test_the_calls_of_a_chapter_differ_only_in_their_last_message(scene):
    await end_chapter(scene)

    chapter, reading = (call.request for call in scene.model.staff_calls())
    assert (chapter.messages[:-1], chapter.json_schema) == (reading.messages[:-1], reading.json_schema)


async def test_lines_that_leave_the_window_are_told_in_summary(scene):
    await scene.say(KIT, "I hid the #lantern.")
    await end_chapter(scene)
    assert story_part(await scene.nudge("Mira")) == ""

    await end_chapter(scene)

    assert "They spoke of #lantern." in story_part(await scene.nudge("Mira"))


async def test_the_summary_changes_only_when_the_window_steps(house):
    house.model.staff = lambda call: {"summary": f"Chapter {len(house.model.staff_calls())}."}
    scene = await Scene.open(house, "Mira")

    for number in range(90):
        await scene.say(KIT, f"Line {number}.")

    openings = {call.request.messages[1].text for call in scene.model.voice_calls()[1:]}
    assert len(openings) <= 180 // 24


async def test_case_28_a_summary_holds_only_what_its_reader_witnessed(house):
    house.model.staff = tell_tale_of_lines
    scene = await quiet_scene(house, "Mira", "Bram")
    await scene.say(KIT, "Before, there was #bread.")
    await scene.seat("Bram", status=SeatStatus.ABSENT)
    await scene.say(KIT, "The password is #heron.")
    await scene.seat("Bram", status=SeatStatus.ACTIVE)
    await scene.seat("Noor")
    await end_chapter(scene, more=7)

    mira, bram, noor = [await scene.nudge(name) for name in ("Mira", "Bram", "Noor")]

    assert "#heron" in story_part(mira)
    assert "#bread" in story_part(bram) and "#heron" not in bram.text
    assert "#heron" not in noor.text and "#bread" not in noor.text


async def test_five_chapters_are_told_as_one(scene):
    await scene.say(KIT, "Mind the #stairs.")
    await end_chapter(scene, more=6)

    story = await chapters.story(scene.house.db, TABLE, scene.id)

    assert [chapter.level for chapter in story.chapters] == [1, 0, 0]
    assert story.chapters[0].minutes.summary == "They spoke of #stairs."


async def test_case_26_an_edit_far_back_rebuilds_one_chapter_and_its_ancestors(scene):
    message = await scene.say(KIT, "The key is #red.")
    await end_chapter(scene, more=6)
    before = len(scene.model.staff_calls())

    await scene.edit(KIT, message, "The key is #blue.")

    assert [reader(call) for call in scene.model.staff_calls()[before:]] == [None, "Mira", None]
    prompt = await scene.nudge("Mira")
    assert "#blue" in story_part(prompt) and "#red" not in prompt.text
    assert "#red" not in str(await remembered(scene, "Mira"))


async def test_case_26_a_deleted_line_leaves_every_note_before_anything_is_rebuilt(scene):
    message = await scene.say(KIT, "The key is #red.")
    await end_chapter(scene)
    await scene.say(KIT, "The door is #green.")
    await end_chapter(scene, more=5)
    scene.model.staff = "I would rather not."

    await scene.delete(message)

    prompt = await scene.nudge("Mira")
    assert "#red" not in prompt.text + str(await remembered(scene, "Mira"))
    assert "#green" in story_part(prompt), "the other parts of the rolled-up chapter stand in for it"


async def test_case_27_a_regenerated_line_leaves_its_own_prompt_and_all_notes(scene):
    scene.model.says("I #burned the map.", "I #hid the map.")
    await scene.nudge("Mira")
    await end_chapter(scene, more=2)
    salon = await scene.salon()

    await cues.regenerate(scene.house, salon, GM, await revisions.character_line(scene.house, salon, None))
    await scene.settle()

    assert "#burned" not in scene.model.voice_calls()[-1].text
    later = await scene.nudge("Mira")
    assert "#hid" in story_part(later) and "#burned" not in later.text + str(await remembered(scene, "Mira"))


async def test_closing_a_salon_folds_its_last_lines(scene):
    await scene.say(KIT, "Farewell, and keep the #ring.")

    await running.close(scene.house, await scene.salon())
    await scene.settle()

    assert [memory.text for memory in await remembered(scene, "Mira")] == ["There was talk of #ring."]


async def test_the_scene_state_is_labelled_as_older_than_the_lines(scene):
    scene.model.staff = {"summary": "Rain.", "place": "the quay", "people": [{"name": "kit", "doing": "coiling rope"}]}
    await end_chapter(scene, more=1)

    told = story_part(await scene.nudge("Mira"))

    assert "may have changed any of this.]\nPlace: the quay\n- Kit — coiling rope" in told


async def test_a_correction_reaches_the_cast_at_once_and_outlasts_the_window(scene):
    scene.model.staff = {"summary": "Rain.", "place": "the quay", "people": [{"name": "Lou", "doing": "rowing"}]}
    await end_chapter(scene)
    scene.model.staff = {"summary": "More rain."}

    await remembering.correct(scene.house, await scene.salon(), "the attic", "", "Kit: asleep")

    assert "Host: As things stand: Place — the attic; Kit — asleep." in (await scene.nudge("Mira")).text
    await end_chapter(scene, more=7)
    told = story_part(await scene.nudge("Mira"))
    assert "Place: the attic\n- Kit — asleep" in told and "rowing" not in told


async def test_a_late_joiner_is_not_told_an_earlier_correction(scene):
    await remembering.correct(scene.house, await scene.salon(), "the #vault", "", "")
    await scene.seat("Noor")
    await chatter(scene.house, scene.id, 60)
    await scene.settle()

    assert "#vault" not in (await scene.nudge("Noor")).text


def test_a_change_of_place_ends_what_people_were_doing():
    quay = State(place=Detail(text="the quay", as_of=1), people={"Kit": Detail(text="rowing", as_of=1)})
    stays = State(place=Detail(text="The Quay", as_of=2), people={"Lou": Detail(text="bailing", as_of=2)})
    inn = State(place=Detail(text="the inn", as_of=3), people={"lou": Detail(text="drinking", as_of=3)})

    assert fold([quay, stays]).present == {"Kit": "rowing", "Lou": "bailing"}
    assert fold([quay, stays, inn]).present == fold([inn, quay, stays]).present == {"lou": "drinking"}


def test_the_story_so_far_stays_short_and_keeps_its_beginning_and_its_end():
    # What 100,000 lines leave: up to four chapters of each of six levels.
    levels = [level for level in range(5, -1, -1) for _ in range(4)]
    story = Story(
        chapters=tuple(
            Chapter(level=level, minutes=Minutes(summary=f"Part {number}. " + "Things happened. " * 25))
            for number, level in enumerate(levels)
        )
    )

    told = story_so_far(story, 100_000)

    assert estimate_tokens(told) <= STORY_TOKENS
    assert "Part 0." in told and "(…)" in told and "Part 23." in told
