"""Rule 4: stop the house at any moment, and nothing is lost or doubled."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count
from random import Random

import pytest

from bot.domain.line import TABLE, Kind
from bot.scenes import conductor, intake, revisions
from bot.scenes.delivery import PART
from bot.scenes.parts import split_text
from bot.storage import views
from bot.storage.database import Database, Transaction
from tests.support.model import ScriptedModel
from tests.support.scene import KIT, LOU, Channels, Scene, house_at


class Fuse:
    """Blows at a chosen await. From then on nothing reaches the database, the model or the channel."""

    def __init__(self, monkeypatch):
        self.left, self.blown = None, asyncio.Event()
        for owner, names in (
            (Database, ["rows"]),
            (Transaction, ["rows", "run", "commit"]),
            (ScriptedModel, ["complete"]),
            (Channels, ["post", "edit", "delete", "find"]),
        ):
            for name in names:
                monkeypatch.setattr(owner, name, self._guarded(getattr(owner, name)))
        transaction = Database.transaction

        @asynccontextmanager
        async def guarded_transaction(db):
            async with transaction(db) as tx:
                yield tx
            await self._burn()

        monkeypatch.setattr(Database, "transaction", guarded_transaction)

    def set(self, awaits):
        self.left, self.blown = awaits, asyncio.Event()

    def _guarded(self, action):
        async def guarded(*arguments):
            await self._burn()
            result = await action(*arguments)
            await self._burn()
            return result

        return guarded

    async def _burn(self):
        if self.left is not None:
            self.left -= 1
            if self.left < 0:
                self.blown.set()
                await asyncio.Event().wait()


class Evening:
    """What the people do. They carry on from where they were, however often the house falls."""

    def __init__(self):
        self.written = []
        self.plan = [self.ask, self.ask, self.regenerate, self.ask, self.shorten, self.ask]

    async def play(self, scene):
        for message in self.written:
            await intake.hear(scene.house, KIT.server_id, scene.id, message)
        conductor.wake(scene.house, scene.id)
        await scene.settle()
        while self.plan:
            await self.plan.pop(0)(scene)

    async def ask(self, scene):
        player, text = (KIT, LOU)[len(self.written) % 2], f"Mira and Bram, question {len(self.written)}?"
        self.written.append(scene.message(next(scene.house.delivery.ids), player, text, None))
        await intake.hear(scene.house, player.server_id, scene.id, self.written[-1])
        await scene.wait()

    async def regenerate(self, scene):
        await scene.regenerate()

    async def shorten(self, scene):
        await scene.do(revisions.edit, scene.lines[-1].id, "In short, no.")


@pytest.mark.parametrize("seed", range(6))
async def test_the_channel_matches_the_story_after_any_number_of_crashes(tmp_path, monkeypatch, seed):
    chance, fuse, evening = Random(seed), Fuse(monkeypatch), Evening()
    model, channels = ScriptedModel(), Channels()
    # Replies of one, two and three posts.
    model.voice = lambda call: "\n\n".join(
        f"Reply {len(model.calls)}, part {part}. " + "And so on. " * 150 for part in range(chance.randint(1, 3))
    )
    async with house_at(tmp_path, model=model, channels=channels) as house:
        salon_id = (await Scene.open(house, "Mira", "Bram")).id

    for crashes in count():
        fuse.set(None)
        async with house_at(tmp_path, model=model, channels=channels) as house:
            scene = Scene(house, salon_id)
            fuse.set(chance.randrange(150))
            playing, blown = asyncio.create_task(evening.play(scene)), asyncio.create_task(fuse.blown.wait())
            await asyncio.wait((playing, blown), return_when=asyncio.FIRST_COMPLETED)
            blown.cancel()
            if playing.done():
                playing.result()
                fuse.set(None)
                story = await views.latest(house.db, TABLE, salon_id, 100)
                assert crashes > 2
                break
            playing.cancel()
            await asyncio.wait((playing,))

    assert [line.speaker for line in story if line.kind != Kind.HOST] == [
        "Kit",
        "Mira",
        "Bram",
        "Lou",
        "Mira",
        "Bram",
    ] * 2
    said = [line for line in story if line.kind == Kind.CHARACTER]
    assert [(each.name, each.text) for each in scene.lines] == [
        (line.speaker, part) for line in said for part in split_text(line.text, PART)
    ]
    assert len(scene.notices) == len(set(scene.notices))
