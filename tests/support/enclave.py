"""Enclaves with no Discord behind them, on a clock that moves only when a test says so."""

from datetime import timedelta

from bot.characters.cards import blank_card
from bot.domain.enclave import SHORTEST_GAP, Terms
from bot.domain.salon import Place
from bot.enclaves import founding
from bot.enclaves.steward import Steward
from bot.enclaves.timetable import Timetable
from bot.llm.profiles import Profile
from bot.scenes.campaigns import Room
from bot.storage import enclaves

from .scene import GM, SERVER, Scene, house_at

PRICED = Profile(name="default", model="scripted", input_usd_per_token=1e-6, output_usd_per_token=4e-6)


async def _everyone(server_id):
    return True


def _furnish(house):
    house.director = Steward(house, lambda salon_id: None)
    house.timetable = Timetable(house, _everyone)
    house.workers.wake_in = lambda seconds, key, job: None  # Real timers would ring at any moment.


def estate_at(home, **options):
    return house_at(home, furnish=_furnish, **options)


class Enclave(Scene):
    @classmethod
    async def create(cls, house, *cast, channel_id=100, parent_id=None, wait=True, topic="The ferry is late.", **terms):
        known = {each.name: each for each in (await house.cast.survey(SERVER))[0]}
        names = cast or ("Mira", "Bram")
        characters = [known.get(name) or await house.cast.add(SERVER, blank_card(name)) for name in names]
        planned = await founding.plan(house, None, characters, topic, Terms(**terms))
        place = Place(channel_id=channel_id, parent_id=parent_id or channel_id + 1)
        salon = await founding.found(house, GM, Room(place, f"room-{channel_id}", False, False, (), 0), None, planned)
        room = cls(house, salon.id, channel_id)
        if wait:
            await room.settle()
        return room

    async def stored(self):
        return await enclaves.get(self.house.db, self.id)

    async def run(self):
        return (await self.stored()).run

    async def turns(self, count):
        for _ in range(count):
            await self.wait(seconds=SHORTEST_GAP)

    async def play_out(self, most=200):
        """Until the run ends or rests. Gives it."""
        for _ in range(most):
            if (run := await self.run()).ending or run.resting:
                return run
            await self.turns(1)
        raise AssertionError("the run does not end")

    async def tick(self, **span):
        self.house.clock.now += timedelta(**span)
        await self.house.timetable.tick(self.house.clock())
        await self.settle()

    async def fates(self):
        return [slot.fate for slot in reversed(await enclaves.slots(self.house.db, self.id, -1))]

    def told(self, words):
        return [text for text in self.notices if words in text]
