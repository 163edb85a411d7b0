"""What becomes of an entry when a line that its writer had in view changes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.typos import misspelt, pieces
from bot.scenes import housekeeping, revisions
from bot.scenes.players import privacy
from bot.scenes.prospero import withholding
from tests.support.confidences import told, written_call
from tests.support.scene import GM, KIT
from tests.support.tools import result_of, write, written

DIARY = {"diary.md": "The ferry is #late."}


@pytest.fixture
async def said(scene):
    said = await scene.say(KIT, "teh ferry is delayd")
    await write(scene, "Mira", DIARY["diary.md"])
    return said


async def restore(scene):
    await scene.do(withholding.restore, await scene.character("Mira"), "diary", None)


async def a_minute(scene):
    await housekeeping.each_minute(scene.house)
    await scene.settle()


async def test_a_mended_typo_changes_nothing(scene, said):
    await scene.edit(KIT, said, "The ferry is delayed!")
    await a_minute(scene)

    assert await written(scene, "Mira") == DIARY and not told(scene, GM)


async def test_nor_does_one_in_a_characters_line(scene):
    scene.model.says("Good evenign.")
    await scene.nudge("Bram")
    await write(scene, "Mira", DIARY["diary.md"])

    await scene.do(revisions.edit, scene.lines[0].id, "Good evening.")

    assert await written(scene, "Mira") == DIARY


async def test_an_entry_that_took_up_the_old_spelling_is_withheld(scene):
    said = await scene.say(KIT, "The spy is Mara.")
    await write(scene, "Mira", "Mara spies.")

    await scene.edit(KIT, said, "The spy is Mora.")

    assert await written(scene, "Mira") == {}


@pytest.mark.parametrize("change", ["edit", "edit and then a typo", "deletion"])
async def test_a_real_change_withholds_it_until_a_game_master_gives_it_back(scene, said, change):
    await (scene.delete(said) if change == "deletion" else scene.edit(KIT, said, "The ferry has snuk."))
    if "typo" in change:
        await scene.edit(KIT, said, "The ferry has sunk.")
    for tool, arguments in (("read_document", {"path": "diary"}), ("search", {"query": "ferry"})):
        assert "#late" not in await result_of(scene, "Mira", tool, **arguments)
    for _ in range(2):
        await a_minute(scene)
    assert told(scene, GM).count("/documents restore") == 1 and not told(scene, KIT)

    await restore(scene)
    copying = written_call("write_document", path="copy", text="Late.")
    scene.model.says(written_call("read_document", path="diary"), f"So. {copying}")
    await scene.nudge("Mira")
    await scene.wait(days=31)
    await a_minute(scene)

    assert await written(scene, "Mira") == DIARY | {"copy.md": "Late."}


async def test_what_was_written_in_silence_outlives_the_line_before_it(scene):
    await write(scene, "Mira", DIARY["diary.md"], line="[NOTHING TO ADD]")
    await scene.delete(scene.greeting)
    assert await written(scene, "Mira") == {}

    await restore(scene)
    assert await written(scene, "Mira") == DIARY


@pytest.mark.parametrize("ending", ["a month", "an erasure"])
async def test_what_is_withheld_is_not_kept_for_good(scene, said, ending):
    for message_id in (scene.greeting, said):
        await scene.delete(message_id)
    await a_minute(scene)

    await (scene.wait(days=31) if ending == "a month" else privacy.erase(scene.house, KIT))
    await a_minute(scene)

    assert not await scene.house.db.rows("SELECT 1 FROM document_entries")


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("i dont know", "*I don’t know.*", set()),
        ("Teh harbor is quiett", "The harbour is quiet", {"teh", "harbor", "quiett"}),
        ("I can go", "I can't go", None),
        ("It is now open", "It is not open", None),
        ("It is open", "It is not open", None),
        ("Go east", "Go west", None),
        ("Pay 1200", "Pay 2100", None),
        ("Pay 1.5", "Pay 15", None),
        ("Deal 👍", "Deal 👎", None),
        ("我今天会来这里", "我今天不来这里", None),
        ("…", "", None),
    ],
)
def test_what_counts_as_a_typo(before, after, words):
    assert misspelt(before, after) == words


@given(st.text(), st.text())
def test_a_typo_adds_and_drops_no_word(before, after):
    assert misspelt(before, f"{before} not") is None
    assert (misspelt(before, after) or set()) <= set(pieces(before))
