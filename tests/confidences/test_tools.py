import pytest

from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from tests.support.confidences import native_call, open_to_questions, told, written_call
from tests.support.scene import KIT, house_at
from tests.support.staff import quiet_scene


@pytest.fixture
async def native(tmp_path_factory):
    profile = Profile(name="default", model="scripted", native_tools=True)
    async with house_at(tmp_path_factory.mktemp("native"), profiles=[profile]) as house:
        scene = await quiet_scene(house, "Mira", "Bram")
        await scene.say(KIT, "Good evening.")
        yield scene


async def test_two_alone_are_offered_no_tool(house):
    scene = await quiet_scene(house, "Mira")
    await scene.say(KIT, "Good evening.")

    call = await scene.nudge("Mira")

    assert "<tool" not in call.text and call.request.tools == ()


async def test_a_written_call_beside_a_line_takes_one_model_call(scene):
    scene.model.says(f"Lovely weather. {written_call('whisper', to='Kit', message='Run.')}")

    call = await scene.nudge("Mira")

    assert '<tool name="whisper">{"to": "…", "message": "…"}</tool>' in call.request.messages[0].text
    assert [line.text for line in scene.lines] == ["Lovely weather."] and "Run." in told(scene, KIT)
    assert len(scene.model.voice_calls()) == 1


async def test_a_native_call_is_answered_and_the_line_follows(native):
    native.model.says(native_call("whisper", to="Kit", message="Run."), "Lovely weather.")

    first = await native.nudge("Mira")

    assert [tool.name for tool in first.request.tools] == ["whisper"] and "<tool" not in first.text
    result = native.model.voice_calls()[1].request.messages[-1]
    assert (result.role, result.tool_call_id, result.text) == ("tool", "call-1", "Delivered to Kit.")
    assert [line.text for line in native.lines] == ["Lovely weather."] and "Run." in told(native, KIT)


async def test_a_tools_effect_is_saved_with_the_reply_or_not_at_all(native):
    native.model.says(native_call("whisper", to="Kit", message="Run."), ModelFailure(Fault.REFUSED, "No."))

    await native.nudge("Mira")

    assert told(native, KIT) == ""


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (written_call("teleport", to="#Paris"), "There is no such tool. There are: whisper."),
        (written_call("whisper", message="#Run."), "Give a JSON object with these texts: to, message."),
        (written_call("whisper", to="Mira", message="#Run."), "You can reach Bram, Noor, Kit and Lou."),
    ],
)
async def test_a_wrong_call_is_explained_once_and_never_posted(scene, call, hint):
    scene.model.voice = lambda _: f"Lovely weather. {call}"

    await scene.nudge("Mira")

    assert [hint in each.text for each in scene.model.voice_calls()] == [False, True]
    assert [line.text for line in scene.lines] == ["Lovely weather."]


async def test_an_endless_loop_ends_after_five_rounds(native):
    native.model.voice = lambda call: native_call("whisper", to="Kit", message="Run.")

    await native.nudge("Mira")

    assert len(native.model.voice_calls()) == 6 and told(native, KIT).count("Run.") == 1


async def test_a_tool_reaches_only_players_whom_its_caller_has_met(scene):
    await scene.seat("Tam")
    scene.model.voice = lambda call: "Hello. [Whispers to Kit] Run."

    await scene.nudge("Tam")

    assert told(scene, KIT) == "" and "Kit" not in scene.model.voice_calls()[0].text


async def test_a_character_asks_through_carina_and_both_remember_it(scene):
    await open_to_questions(scene, "Oracle", description="Knows the tides.")
    scene.model.says(written_call("ask", to="Oracle", question="When is #ebb?"), "At #six.", "We sail at dusk.")

    await scene.nudge("Mira")

    _, oracle, mira = scene.model.voice_calls()
    assert oracle.speaker == "Oracle" and "Good evening" not in oracle.text and "Oracle answers: At #six." in mira.text
    assert [line.text for line in scene.lines] == ["We sail at dusk."]
    assert "#six" in (await scene.nudge("Mira")).text and "#ebb" not in (await scene.nudge("Bram")).text


async def test_a_model_that_copies_its_private_notes_does_not_post_them(scene):
    def copying(call):
        return f"Good evening.\n\n[{call.request.messages[-1].text.rpartition('[')[2]}"

    def reciting(call):
        return f"Good evening.\n\n# You: {call.text.partition('# You: ')[2]}"

    scene.model.says(reciting, copying, written_call("whisper", to="Nobody", message="Psst."), copying)

    for name in ("Noor", "Mira", "Bram"):
        await scene.nudge(name)

    assert scene.texts == ["Good evening."] * 3
