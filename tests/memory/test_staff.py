import asyncio
from datetime import timedelta

import pytest

from bot.domain.line import TABLE
from bot.domain.request import Completion
from bot.llm.budgets import Caps
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.scenes import running
from bot.scenes.chronicle import backlog, staff
from bot.scenes.delivery import Obstacle, Undeliverable
from bot.storage import chapters, jobs
from tests.support.model import ScriptedModel
from tests.support.scene import KIT, Channels, Scene, house_at
from tests.support.staff import chatter, end_chapter, quiet_scene, reader, remembered, tell_tale, transcript

pytestmark = pytest.mark.usefixtures("no_waiting")


async def summaries(scene):
    return [chapter.minutes.summary for chapter in (await chapters.story(scene.house.db, TABLE, scene.id)).chapters]


async def later(scene, **span):
    scene.house.clock.now += timedelta(**span)
    staff.wake(scene.house, scene.id)
    await scene.settle()


def held_up(model, when=lambda call: True):
    """The staff's next such call waits. Gives the events that it has begun, and that it may end."""
    begun, go_on = asyncio.Event(), asyncio.Event()

    async def clerk(call):
        if when(call) and not begun.is_set():
            begun.set()
            await go_on.wait()
        return tell_tale(call)

    model.staff = clerk
    return begun, go_on


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot help with that.",
        "",
        '{"unrelated": true}',
        Completion(text='{"summary": "It beg', cut_off=True),
        ModelFailure(Fault.BUSY, "The provider is down."),
        ModelFailure(Fault.REFUSED, "The provider refused."),
    ],
)
async def test_a_failure_loses_nothing_and_the_scene_goes_on(house, answer):
    house.model.staff = answer
    scene = await quiet_scene(house, "Mira")
    await scene.say(KIT, "Mind the #gap.")
    await end_chapter(scene)
    tried = len(scene.model.staff_calls())

    await scene.nudge("Mira")
    assert len(scene.lines) == 1 and len(scene.model.staff_calls()) == tried

    house.model.staff = tell_tale
    await later(scene, minutes=1)
    assert await summaries(scene) == ["They spoke of #gap."]
    assert len(await remembered(scene, "Mira")) == 1


async def test_retries_end_and_the_gm_is_told_once(house):
    house.model.staff = "No."
    scene = await quiet_scene(house, "Mira")
    await end_chapter(scene)

    for _ in range(10):
        await later(scene, hours=12)

    assert len(scene.model.staff_calls()) == 2 * 6
    assert sum("/memory backlog" in notice for notice in scene.notices) == 1
    house.model.staff = {"summary": "At last."}
    await backlog.release(house, await scene.salon())
    await scene.settle()
    assert await summaries(scene) == ["At last."]


async def test_the_word_to_the_gm_outlasts_an_outage_of_discord(house, monkeypatch):
    monkeypatch.setattr(staff, "RETRY_AFTER", ())
    monkeypatch.setattr(staff, "POST_AGAIN_AFTER", 0)
    house.model.staff = lambda call: "No." if reader(call) else {"summary": "Rain."}
    scene = await quiet_scene(house, "Mira")
    post, outages, posted = house.delivery.post, [Undeliverable(Obstacle.PASSING, "Down.")] * 2, asyncio.Event()

    async def flaky(*arguments):
        if outages:
            raise outages.pop()
        posted.set()
        return await post(*arguments)

    house.delivery.post = flaky
    await end_chapter(scene)
    await asyncio.wait_for(posted.wait(), 10)

    assert sum("/memory backlog" in notice for notice in scene.notices) == 1


async def test_the_gm_hears_in_another_salon_that_a_closed_ones_work_has_failed(house, monkeypatch):
    monkeypatch.setattr(staff, "RETRY_AFTER", ())
    house.model.staff = "No."
    scene = await quiet_scene(house, "Mira", campaign="Fog")
    sequel = await quiet_scene(house, channel_id=101, campaign="Fog")
    await scene.say(KIT, "Farewell.")

    await scene.do(running.close)

    assert sum("/memory backlog" in notice for notice in sequel.notices) == 1


async def test_an_outage_is_found_out_by_one_job_and_not_by_each(house):
    house.model.staff = ModelFailure(Fault.TIMEOUT, "No answer.")
    scene = await quiet_scene(house, "Mira", "Bram")

    await end_chapter(scene, more=2)

    assert len(scene.model.staff_calls()) == 1


async def test_one_chapter_that_is_refused_does_not_hold_up_the_next(house):
    refusal = ModelFailure(Fault.REFUSED, "The provider refused.")
    house.model.staff = lambda call: refusal if "gruesome" in transcript(call) else {"summary": "Rain."}
    scene = await quiet_scene(house, "Mira")
    await scene.say(KIT, "Something gruesome.")

    await end_chapter(scene, more=1)

    assert await summaries(scene) == ["Rain."]


async def test_a_server_without_structured_output_is_asked_in_words(house):
    house.model.staff = ModelFailure(Fault.REJECTED, "No such parameter.")
    house.model.voice = lambda call: '```json\n{"summary": "In words."}\n```'
    scene = await quiet_scene(house, "Mira")

    await end_chapter(scene)

    assert await summaries(scene) == ["In words."]
    assert [bool(call.request.json_schema) for call in scene.model.calls] == [True, False, False]


async def test_work_over_the_daily_cap_waits_for_midnight(tmp_path):
    async with house_at(tmp_path, caps=Caps(daily_tokens=6500)) as house:
        scene = await quiet_scene(house, "Mira")
        await end_chapter(scene, more=3)
        campaign_id = (await scene.salon()).campaign.id
        left = (await jobs.backlog(house.db, campaign_id)).jobs
        assert left

        await later(scene, hours=4)

        assert (await jobs.backlog(house.db, campaign_id)).jobs < left


async def test_no_reply_waits_for_the_staff(house):
    begun, go_on = held_up(house.model)
    scene = await Scene.open(house, "Mira")
    await chatter(house, scene.id, 24)
    await begun.wait()
    answered = asyncio.Event()
    house.model.says(lambda call: answered.set() or "Here.")

    await scene.say(KIT, "Anyone there?", wait=False)
    await asyncio.wait_for(answered.wait(), 10)

    go_on.set()
    await scene.settle()
    assert [line.text for line in scene.lines] == ["Here."]


@pytest.mark.parametrize("whose", [None, "Mira"])
async def test_a_job_whose_source_changes_meanwhile_is_done_again(house, whose):
    begun, go_on = held_up(house.model, lambda call: reader(call) == whose)
    scene = await quiet_scene(house, "Mira")
    message = await scene.say(KIT, "The key is #red.")
    await chatter(house, scene.id, 24)
    await begun.wait()

    await scene.edit(KIT, message, "The key is #blue.", wait=False)
    go_on.set()
    await scene.settle()

    assert await summaries(scene) == ["They spoke of #blue."]
    assert [memory.text for memory in await remembered(scene, "Mira")] == ["There was talk of #blue."]


@pytest.mark.parametrize("whose", [None, "Mira", "Bram"])
async def test_a_restart_in_the_middle_of_a_job_doubles_nothing(tmp_path, whose):
    model, channels = ScriptedModel(), Channels()
    begun, _ = held_up(model, lambda call: reader(call) == whose)
    async with house_at(tmp_path, model=model, channels=channels) as house:
        scene = await quiet_scene(house, "Mira", "Bram")
        await chatter(house, scene.id, 24)
        await begun.wait()

    async with house_at(tmp_path, model=model, channels=channels) as house:
        scene = Scene(house, scene.id)
        await scene.settle()

        assert len(await summaries(scene)) == 1
        assert [each.repeats for name in ("Mira", "Bram") for each in await remembered(scene, name)] == [0, 0]
        assert len(model.staff_calls()) == 4, "only the interrupted call is made again"


async def test_with_no_staff_model_the_backlog_waits_and_is_priced_before_it_runs(tmp_path):
    model, channels = ScriptedModel(), Channels()
    async with house_at(tmp_path, model=model, channels=channels, profiles=[Profile(name="own", model="m")]) as house:
        scene = await quiet_scene(house, "Mira")
        await end_chapter(scene)
        await end_chapter(scene)
        assert sum("Summaries and memories wait" in notice for notice in scene.notices) == 1

    priced = Profile(name="default", model="m", input_usd_per_token=1e-6, output_usd_per_token=5e-6)
    async with house_at(tmp_path, model=model, channels=channels, profiles=[priced]) as house:
        scene = Scene(house, scene.id)
        await later(scene, days=1)
        salon = await scene.salon()
        waiting = await jobs.backlog(house.db, salon.campaign.id)
        assert (waiting.jobs, waiting.waiting, model.calls) == (4, 4, [])

        await backlog.release(house, salon)
        await scene.settle()

        [[spent]] = await house.db.rows("SELECT sum(usd) FROM ledger")
        assert len(await summaries(scene)) == 2 and 0 < spent <= backlog.price(house, waiting).usd


async def test_long_posts_are_cut_to_fit_a_small_staff_model(tmp_path):
    async with house_at(tmp_path, profiles=[Profile(name="default", model="m", context_tokens=4096)]) as house:
        scene = await quiet_scene(house, "Mira")
        await scene.say(KIT, "A short line about a #wren.")
        await scene.say(KIT, "On and on. " * 1800)

        await end_chapter(scene)

        for call in scene.model.staff_calls():
            assert call.request.estimated_tokens <= 4096 and "#wren" in call.text and "[24]" in call.text
