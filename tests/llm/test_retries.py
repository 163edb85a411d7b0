"""Retries, fallbacks and shorter prompts, as a table meets them."""

import pytest
import stamina
from stamina.instrumentation import get_on_retry_hooks, set_on_retry_hooks

from bot.llm import retries
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from tests.support.scene import KIT, Scene, house_at

pytestmark = pytest.mark.usefixtures("no_waiting")


def busy(retry_after=None):
    return ModelFailure(Fault.BUSY, "The provider is busy.", retry_after=retry_after)


@pytest.fixture
async def scene(house):
    return await Scene.open(house, "Mira")


@pytest.fixture
async def with_spare(tmp_path):
    profiles = [Profile(name="default", model="main", fallback="spare"), Profile(name="spare", model="spare")]
    async with house_at(tmp_path, profiles=profiles) as house:
        yield await Scene.open(house, "Mira")


def tried(scene):
    return [call.profile.name for call in scene.model.voice_calls()]


async def test_case_25_a_rate_limit_is_waited_out_and_one_reply_is_posted(scene):
    waits, hooks = [], get_on_retry_hooks()
    set_on_retry_hooks([lambda details: waits.append(details.wait_for)])
    scene.model.says(busy(retry_after=0.002), "Here I am.")
    try:
        with stamina.set_testing(False):
            await scene.say(KIT, "Hello?")
    finally:
        set_on_retry_hooks(hooks)

    assert (waits, scene.texts) == ([0.002], ["Here I am."])


async def test_case_25_retries_are_bounded_and_end_in_one_notice(scene):
    scene.model.voice = busy()

    await scene.say(KIT, "Hello?")

    assert len(tried(scene)) == retries.ATTEMPTS
    assert not scene.lines
    assert [notice for notice in scene.notices if "busy" in notice] == ["Mira cannot answer. The provider is busy."]


@pytest.mark.parametrize(
    ("failure", "tries"),
    [(busy(), 3), (busy(3600), 1), (ModelFailure(Fault.TIMEOUT, "Slow."), 1), (ModelFailure(Fault.SET_UP, "Key."), 1)],
)
async def test_the_fallback_steps_in(with_spare, failure, tries):
    with_spare.model.voice = lambda call: failure if call.profile.name == "default" else "Here I am."

    await with_spare.say(KIT, "Hello?")

    assert tried(with_spare) == ["default"] * tries + ["spare"]
    assert with_spare.texts == ["Here I am."]


async def test_a_refusal_is_not_taken_to_another_provider(with_spare):
    with_spare.model.says(ModelFailure(Fault.REFUSED, "The provider declined."))

    await with_spare.say(KIT, "Hello?")

    assert tried(with_spare) == ["default"]


async def test_when_both_fail_the_first_cause_is_named(with_spare):
    with_spare.model.says(ModelFailure(Fault.SET_UP, "The key is wrong."), ModelFailure(Fault.TIMEOUT, "Slow."))

    await with_spare.say(KIT, "Hello?")

    assert with_spare.notices[-1] == "Mira cannot answer. The key is wrong."


TOO_LONG = ModelFailure(Fault.TOO_LONG, "The prompt is too long.")


async def overflow(scene):
    for number in range(6):
        await scene.say(KIT, f"Chapter {number}. " + "And so on. " * 150)
    scene.model.voice = lambda call: TOO_LONG if call.request.estimated_tokens > 3000 else "Go on."
    await scene.say(KIT, "The end?")


async def test_case_21_a_length_error_shrinks_the_prompt_and_later_turns_stay_small(scene):
    await overflow(scene)
    assert scene.texts[-1] == "Go on."
    assert "The end?" in scene.prompt
    assert "Chapter 0." not in scene.prompt

    before = len(tried(scene))
    await scene.say(KIT, "Truly?")
    assert len(tried(scene)) == before + 1


async def test_the_full_context_is_tried_again_in_time(scene, monkeypatch):
    monkeypatch.setattr(retries, "SHRUNK_FOR", 1)
    await overflow(scene)
    scene.model.voice = "Go on."

    await scene.say(KIT, "Truly?")
    await scene.say(KIT, "Really?")

    assert "Chapter 0." in scene.prompt


async def test_shrinking_gives_up(scene):
    scene.model.voice = TOO_LONG

    await scene.say(KIT, "Hello?")

    assert len(tried(scene)) == 1 + retries.SHRINKS
    assert "too long" in scene.notices[-1]
