"""Getting saved lines into the channel when Discord makes it hard."""

import pytest

from bot.domain.line import Post
from bot.domain.salon import State
from bot.scenes import outbox, revisions, running
from bot.scenes.delivery import Obstacle, Undeliverable
from tests.support.scene import GM, KIT, Channels, Scene, Shown, house_at


class Troubled(Channels):
    def __init__(self):
        super().__init__()
        self.obstacle, self.goes_through = None, False

    async def post(self, place, text, voice):
        if not (self.obstacle and voice):
            return await super().post(place, text, voice)
        if self.goes_through:
            await super().post(place, text, voice)
        raise Undeliverable(self.obstacle, "Discord says no.")

    async def find(self, place, text, voice, after):
        if self.obstacle == Obstacle.PASSING:
            raise Undeliverable(self.obstacle, "Discord is down.")
        return await super().find(place, text, voice, after)


@pytest.fixture
async def scene(tmp_path):
    async with house_at(tmp_path, channels=Troubled()) as house:
        yield await Scene.open(house, "Mira")


async def meet(scene, obstacle, *, goes_through=False):
    channels = scene.house.delivery
    channels.obstacle, channels.goes_through = obstacle, goes_through
    scene.model.says("I burned the map.")
    await scene.say(KIT, "Where is the map?")


async def recover(scene):
    scene.house.delivery.obstacle = None
    await scene.wait(seconds=5)


@pytest.mark.parametrize("goes_through", [False, True])
async def test_after_an_outage_the_line_is_there_once(scene, goes_through):
    await meet(scene, Obstacle.PASSING, goes_through=goes_through)

    await recover(scene)

    assert scene.texts == ["I burned the map."]
    assert len(scene.model.voice_calls()) == 1


async def test_a_line_struck_during_an_outage_leaves_no_post_behind(scene):
    await meet(scene, Obstacle.PASSING, goes_through=True)

    await scene.do(revisions.strike, await scene.do(revisions.character_line, None))
    await recover(scene)

    assert not scene.lines


async def test_an_older_line_that_grows_during_an_outage_does_not_double_the_newer(scene):
    await scene.say(KIT, "Hello.")
    older = scene.lines[0].id
    await meet(scene, Obstacle.PASSING, goes_through=True)

    await scene.do(revisions.edit, older, "And so on. " * 200)
    await recover(scene)

    assert scene.texts.count("I burned the map.") == 1
    assert len(scene.lines) == 3


async def test_a_missing_permission_pauses_the_salon_and_tells_its_game_master(scene):
    await meet(scene, Obstacle.FORBIDDEN)
    await scene.say(KIT, "Hello?")

    [(told, text)] = scene.house.delivery.told
    assert (told, (await scene.salon()).state) == (GM.account_id, State.PAUSED)
    assert "Discord says no." in text

    scene.house.delivery.obstacle = None
    await scene.do(running.resume)
    assert scene.texts[0] == "I burned the map."
    assert len(scene.lines) == 2


async def test_a_line_that_discord_blocks_leaves_the_story(scene):
    await meet(scene, Obstacle.BLOCKED)
    await recover(scene)

    assert "left out of the story" in scene.notices[-1]
    assert "burned" not in (await scene.nudge("Mira")).text


async def test_a_salon_whose_channel_is_gone_closes(scene):
    await meet(scene, Obstacle.GONE)

    salon = await scene.salon()
    assert (salon.state, salon.has_undelivered) == (State.CLOSED, False)


async def test_a_post_that_discords_own_retry_doubled_is_deleted(scene):
    await scene.say(KIT, "Hello.")
    [real], channels = scene.lines, scene.house.delivery
    twin = Shown(next(channels.ids), real.channel_id, real.name, real.text)
    channels.shown[twin.id] = twin

    for post in (real, twin):
        await outbox.remove_twin(
            scene.house, scene.id, (await scene.salon()).place, Post(message_id=post.id), post.text
        )

    assert scene.lines == [real]
