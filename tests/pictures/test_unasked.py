"""Backgrounds, and portraits that follow the outfit."""

from bot.llm.failures import Fault, ModelFailure
from bot.scenes import beginning, housekeeping, seating
from bot.scenes.chronicle import remembering
from bot.scenes.lantern import asking
from tests.support.confidences import told
from tests.support.lantern import captions
from tests.support.model import png
from tests.support.scene import GM, KIT, Scene
from tests.support.staff import end_chapter
from tests.support.wardrobe import clothe, wear


async def test_both_are_off_by_default(scene):
    await clothe(scene, "Mira")
    await scene.do(remembering.correct, "the pier", "", "")
    await scene.say(KIT, "Hello.")
    await wear(scene, "Mira", "Rain cloak")
    await scene.settle()

    assert not scene.model.painted


async def test_each_place_gets_one_background(scene):
    await scene.do(beginning.set_scenario, "{{char}} waits at the customs house.")
    await scene.do(asking.adjust, backgrounds=True, style="woodcut")
    assert not scene.model.painted, "the table has not been shown the scenario"

    await scene.do(beginning.begin, GM)
    scene.model.staff = {"summary": "They walked.", "place": "The Pier"}
    await end_chapter(scene)
    for place in ("the cellar", "the pier"):
        await scene.do(remembering.correct, place, "", "")

    first, second, third = scene.model.painted
    assert "Mira waits at the customs house" in first and "The Pier" in second and "the cellar" in third
    assert "woodcut" in first and captions(scene) == ["-# The setting"] * 3


async def test_an_outfit_is_paid_for_once_in_any_salon(scene):
    await clothe(scene, "Mira")
    other = await Scene.open(scene.house, "Mira", channel_id=200)
    for each in (scene, other):
        await each.say(KIT, "Hello.")
        await each.do(asking.adjust, portraits=True)
    usual = dict(scene.house.faces[scene.id])

    for typed in ("Rain cloak", "Ball gown", "Wool jacket, Grey skirt"):
        await wear(scene, "Mira", typed)
        await scene.settle()
    assert scene.house.faces[scene.id] == usual and len(scene.model.painted) == 3
    assert len(captions(other)) == 1 and not any("knife" in prompt for prompt in scene.model.painted)

    await seating.retire(scene.house, await scene.character("Mira"))
    await housekeeping.each_minute(scene.house)
    await scene.settle()
    assert not captions(scene) and not await scene.house.db.rows("SELECT 1 FROM paintings")


async def test_a_failure_is_not_tried_at_every_line(scene):
    await clothe(scene, "Mira")
    scene.model.painter = ModelFailure(Fault.SET_UP, "No key.")
    await scene.do(asking.adjust, portraits=True)
    for _ in range(3):
        await scene.say(KIT, "Hello.")
    assert len(scene.model.painted) == told(scene, GM).count("No key.") == 1

    scene.model.painter = ModelFailure(Fault.REFUSED, "It declined.")
    for _ in range(2):
        await scene.wait(hours=2)
    assert len(scene.model.painted) == 2

    scene.model.painter = png()
    await scene.do(asking.adjust)
    assert len(captions(scene)) == 1
