"""The model is told first. If it then says nothing, the table is."""

import pytest

from bot.domain.request import Completion, ToolCall
from bot.llm.profiles import Profile
from bot.llm.written_calls import read_arguments
from tests.support.scene import KIT, house_at
from tests.support.staff import quiet_scene
from tests.support.tools import switch, written


@pytest.fixture(params=["native", "written"])
async def scene(tmp_path, request):
    profile = Profile(name="default", model="scripted", native_tools=request.param == "native")

    def calling(name, arguments, times=1):
        if not profile.native_tools:
            return f'<tool name="{name}">{arguments}</tool>' * times
        calls = (ToolCall(id=f"call-{n}", name=name, arguments=read_arguments(arguments)) for n in range(times))
        return Completion(text="", tool_calls=tuple(calls))

    async with house_at(tmp_path, profiles=[profile]) as house:
        scene = await quiet_scene(house, "Mira")
        await switch(scene, search=True, read_document=True, write_document=True)
        await scene.say(KIT, "Good evening.")
        scene.calling = calling
        yield scene


OUTSIDE = "not within your own documents", "gave a path outside its vault"
FAULTS = [
    ("read_document", '{"path": "../Bram/description.md"}', *OUTSIDE),
    ("read_document", '{"path": "qtap://Bram/description.md"}', *OUTSIDE),
    ("write_document", '{"path": "/Bram/diary.md", "text": "Mine."}', *OUTSIDE),
    ("write_document", "just write it down", "with these texts: path, text.", "did not give a tool the JSON"),
    ("search", "[1, 2", "with these texts: query.", "did not give a tool the JSON"),
    (
        "teleport",
        '{"to": "Paris"}',
        "There are: search, read_document, write_document.",
        "a tool that it does not have",
    ),
]


@pytest.mark.parametrize(("tool", "arguments", "for_the_model", "for_the_table"), FAULTS)
async def test_a_fault_is_told_to_the_model_and_then_to_the_table(scene, tool, arguments, for_the_model, for_the_table):
    bad, notices = scene.calling(tool, arguments), scene.notices

    scene.model.says(bad, "Never mind.")
    await scene.nudge("Mira")
    assert for_the_model in scene.prompt and scene.texts == ["Never mind."] and scene.notices == notices

    scene.model.voice = lambda _: bad
    await scene.nudge("Mira")
    assert len(scene.model.voice_calls()) == 4 and scene.texts == ["Never mind."]
    assert for_the_table in scene.notices[-1] and "/tools list" in scene.notices[-1]
    assert "Bram" not in scene.notices[-1] and await written(scene, "Mira") == {}


async def test_a_model_that_loops_is_told_to_stop(scene):
    looping = scene.calling("search", '{"query": "evening"}')
    scene.model.voice = lambda call: "Found it." if "your last call" in call.text else looping

    await scene.nudge("Mira")

    assert len(scene.model.voice_calls()) == 6 and scene.texts == ["Found it."]


async def test_one_that_will_not_stop_is_cut_off_and_the_scene_goes_on(scene):
    scene.model.says(*[scene.calling("search", '{"query": "evening"}')] * 6, "Sorry.")

    await scene.nudge("Mira")
    assert len(scene.model.voice_calls()) == 6 and "went on calling tools for 5 rounds" in scene.notices[-1]

    await scene.nudge("Mira")
    assert scene.texts == ["Sorry."]


async def test_a_flood_of_calls_ends_sooner(scene):
    scene.model.voice = lambda _: scene.calling("search", '{"query": "evening"}', times=200)

    await scene.nudge("Mira")

    assert len(scene.model.voice_calls()) <= 3 and "called too many tools" in scene.notices[-1]
