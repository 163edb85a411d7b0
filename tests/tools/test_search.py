from bot.domain.salon import SeatStatus
from bot.scenes.chronicle import remembering
from tests.support.confidences import ask, open_to_questions, told, whisper, written_call
from tests.support.lore import attach
from tests.support.scene import KIT
from tests.support.staff import end_chapter
from tests.support.tools import put_in_vault, result_of, switch


async def test_it_finds_what_was_said_long_ago_in_its_own_view_only(scene):
    await scene.say(KIT, "The lighthouse keeper is called #Orrin.")
    await whisper(scene, KIT, "Mira", "The lighthouse hides a #smuggler.")
    await scene.seat("Bram", status=SeatStatus.ABSENT)
    await scene.say(KIT, "The lighthouse has a #cellar.")
    await scene.seat("Bram", status=SeatStatus.ACTIVE)
    await end_chapter(scene, more=2)

    mira, bram = [await result_of(scene, name, "search", query="lighthouse") for name in ("Mira", "Bram")]

    assert "#Orrin" in mira and "#smuggler" in mira and "#cellar" in mira
    assert "#Orrin" in bram and "#smuggler" not in bram and "#cellar" not in bram


async def test_it_finds_memories_and_knowledge(scene):
    for name, text in (("Mira", "The ferry owes me #six crowns."), ("Bram", "The ferry owes me #nothing.")):
        await scene.do(remembering.add, await scene.character(name), text, only_here=False, pinned=False)
    await attach(scene, "# Ferry\nIt sails at #dawn.", filename="Ferry.md")
    await put_in_vault(scene, "Mira", {"Knowledge/Ferry.md": "---\ncharacter_read: false\n---\nThe ferry will #sink."})

    found = await result_of(scene, "Mira", "search", query="ferry")

    assert "#six" in found and "#dawn" in found and "#nothing" not in found and "#sink" not in found


async def test_any_query_is_only_words(scene):
    await end_chapter(scene)

    for query in ('zebra" OR * NEAR(', "{% zebra %}", "?", "zebra " * 50_000):
        assert "You recall nothing more" in await result_of(scene, "Mira", "search", query=query)


async def test_one_who_answers_from_afar_cannot_search_the_scene(scene):
    await switch(scene, search=True)
    await open_to_questions(scene, "Mira")
    scene.model.says(written_call("search", query="evening"), "I could not say.")

    await ask(scene, KIT, "Mira", "What was said?")

    assert "There is no such tool" in scene.prompt and "Good evening" not in scene.prompt
    assert "I could not say." in told(scene, KIT)
