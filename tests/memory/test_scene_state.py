import pytest

from bot.llm.profiles import Profile
from bot.scenes.chronicle import remembering, scene_state
from tests.support.scene import KIT, house_at
from tests.support.staff import end_chapter, quiet_scene, tell_tale


@pytest.fixture
async def scene(house):
    house.model.staff = tell_tale
    return await quiet_scene(house, "Mira")


async def place(scene, name="Mira"):
    return (await scene.do(scene_state.fresh, (await scene.character(name)).id)).place.text


async def test_a_refresh_takes_one_call_and_none_while_nothing_is_new(scene):
    await scene.seat("Bram")
    await scene.say(KIT, "To the #quay.")

    assert [await place(scene), await place(scene)] == ["#quay", "#quay"]
    assert len(scene.model.staff_calls()) == 1

    await end_chapter(scene)
    calls = len(scene.model.staff_calls())
    assert await place(scene) == "#quay" and len(scene.model.staff_calls()) == calls


async def test_a_refresh_reads_only_what_the_character_witnessed_as_it_now_stands(scene):
    message = await scene.say(KIT, "To the #vault.")
    await scene.seat("Bram")
    assert [await place(scene), await place(scene, "Bram")] == ["#vault", "nothing"]

    await scene.edit(KIT, message, "To the #inn.")

    assert await place(scene) == "#inn"


async def test_the_last_state_serves_after_a_correction_and_when_the_staff_fail(scene):
    await scene.do(remembering.correct, "the attic", "", "")
    assert await place(scene) == "the attic" and not scene.model.staff_calls()

    scene.model.staff = "Out of order."
    await scene.say(KIT, "To the #quay.")

    assert await place(scene) == "the attic"


async def test_with_no_staff_model_a_refresh_does_nothing(tmp_path):
    async with house_at(tmp_path, profiles=[Profile(name="own", model="m")]) as house:
        scene = await quiet_scene(house, "Mira")
        await scene.say(KIT, "To the #quay.")

        assert await place(scene) == "" and not house.model.calls
