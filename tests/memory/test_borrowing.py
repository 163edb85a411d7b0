"""A reading is shown older memories. What it copies from them goes when their lines do."""

import asyncio

import pytest

from tests.support.scene import KIT
from tests.support.staff import chatter, end_chapter, quiet_scene, reader, remembered, transcript


def gossip(call):
    """Notes each chapter's news, and adds who the poisoner is whenever it is shown that."""
    notes = {
        "arsenic": "Kit told of arsenic.",
        "fled": "Kit fled.",
        "sailed": "Kit sailed.",
        "sang": "Kit told a tale.",
    }
    known = " The arsenic was Kit's." * ("arsenic" in call.request.messages[-1].text)
    found = [
        {"text": note + known * (word != "sang"), "lines": [int(row[1 : row.index("]")])]}
        for row in transcript(call).split("\n\n")
        for word, note in notes.items()
        if word in row
    ]
    return {"summary": "Rain.", "notes": found}


@pytest.fixture
async def scene(house):
    house.model.staff = gossip
    scene = await quiet_scene(house, "Mira", campaign="Fog")
    scene.confession, scene.aside = await scene.say(KIT, "I bought arsenic."), await scene.say(KIT, "Godo night.")
    await end_chapter(scene)
    return scene


async def play(scene, *said):
    for text in said:
        await scene.say(KIT, text)
        await end_chapter(scene)


async def texts(scene):
    return sorted(memory.text for memory in await remembered(scene, "Mira"))


async def test_borrowed_words_go_at_once_with_their_line(scene):
    await play(scene, "I, Kit, fled.", "I, Kit, sailed.", "I, Kit, sang.")
    assert sum("arsenic" in text for text in await texts(scene)) == 3
    scene.model.staff = "Out of order."

    await scene.delete(scene.confession)

    assert await texts(scene) == ["Kit told a tale."]


async def test_only_the_chapters_that_borrowed_are_read_again_in_any_salon(scene):
    sequel = await quiet_scene(scene.house, "Mira", channel_id=101, campaign="Fog")
    await play(sequel, "I, Kit, fled.", "I, Kit, sang.")
    before = len(scene.model.staff_calls())

    await scene.delete(scene.confession)

    assert await texts(scene) == ["Kit fled.", "Kit told a tale."]
    assert [reader(call) for call in scene.model.staff_calls()[before:]] == [None, "Mira", "Mira"]


async def test_an_edit_of_another_line_reads_only_its_own_chapter_again(scene):
    await play(scene, "I, Kit, fled.", "I, Kit, sailed.")
    before = len(scene.model.staff_calls())

    await scene.edit(KIT, scene.aside, "Good night.")

    assert [reader(call) for call in scene.model.staff_calls()[before:]] == [None, "Mira"]


async def test_a_reading_whose_lender_goes_meanwhile_is_done_again(scene):
    begun, go_on = asyncio.Event(), asyncio.Event()

    async def slow(call):
        if reader(call) and not begun.is_set():
            begun.set()
            await go_on.wait()
        return gossip(call)

    scene.model.staff = slow
    await scene.say(KIT, "I, Kit, fled.")
    await chatter(scene.house, scene.id, 23)
    await begun.wait()

    await scene.delete(scene.confession, wait=False)
    go_on.set()
    await scene.settle()

    assert await texts(scene) == ["Kit fled."]
