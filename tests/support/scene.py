"""A Salon with no Discord behind it, for tests of the rules."""

import itertools
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from bot.characters.cards import blank_card
from bot.domain.line import Post
from bot.domain.people import Person
from bot.domain.prose import digest
from bot.domain.salon import Place
from bot.llm.budgets import Caps
from bot.llm.profiles import Profile, Profiles
from bot.scenes import conductor, cues, intake, revisions, running, seating
from bot.scenes.campaigns import Room
from bot.scenes.house import House
from bot.scenes.intake import Enclosures, Incoming
from bot.storage import messages, salons
from bot.storage.database import open_database

from .model import ScriptedModel, Slow

SERVER = 1
GM = Person(account_id=10, server_id=SERVER, name="Gale", manages_server=True)
KIT = Person(account_id=11, server_id=SERVER, name="Kit")
LOU = Person(account_id=12, server_id=SERVER, name="Lou")
MAX = Person(account_id=13, server_id=SERVER, name="Max")


@dataclass
class Shown:
    id: int
    channel_id: int
    name: str | None
    """None for the Host."""
    text: str


class Channels:
    """Delivery that keeps what it is given."""

    def __init__(self):
        self.ids = itertools.count(1000)
        self.shown = {}
        self.told = []
        self.logged = []

    async def post(self, place, text, voice):
        shown = Shown(next(self.ids), place.channel_id, voice and voice.name, text)
        self.shown[shown.id] = shown
        return Post(message_id=shown.id)

    async def offer(self, place, text, offer):
        return await self.post(place, text, None)

    async def edit(self, place, post, text, voice):
        if shown := self.shown.get(post.message_id):
            shown.text = text
        return bool(shown)

    async def delete(self, place, post):
        self.shown.pop(post.message_id, None)
        return True

    async def find(self, place, text, voice, after):
        wanted = (place.channel_id, voice and voice.name, text)
        found = (each for each in self.shown.values() if (each.channel_id, each.name, each.text) == wanted)
        return next((Post(message_id=each.id) for each in found if each.id > after), None)

    def typing(self, place):
        return nullcontext()

    async def tell(self, account_id, text):
        self.told.append((account_id, text))
        return True

    async def log(self, server, text, evidence, *, mature):
        self.logged.append(f"{text}\n{evidence}")

    def owner_of(self, server_id):
        return GM.account_id

    async def follow_up(self, account_id, place, parts):
        return False

    async def confide(self, account_id, salon, parts, *, must_view, unsure):
        self.told += [(account_id, part) for part in parts if not (unsure and (account_id, part) in self.told)]
        return [next(self.ids) for _ in parts]


class Clock:
    def __init__(self):
        self.now = datetime(2027, 3, 1, 20, tzinfo=UTC)

    def __call__(self):
        return self.now


@asynccontextmanager
async def house_at(
    home, *, model=None, channels=None, clock=None, caps=None, profiles=None, seed=0, embedder=None, furnish=None
):
    """Pass the same model and channels again to restart. `furnish` has the house before unfinished work resumes."""
    profiles = Profiles([Profile(name="default", model="scripted")] if profiles is None else profiles)
    model = model or ScriptedModel()
    async with open_database(home) as db:
        house = House(db, home, profiles, model, caps or Caps(), clock or Clock(), Random(seed), embedder)
        house.delivery, house.model = channels or Channels(), model
        if furnish:
            furnish(house)
        await running.recover(house)
        try:
            yield house
        finally:
            await house.workers.stop()


class Scene:
    """Each action returns once the Salon has nothing more to do, unless `wait` is false."""

    def __init__(self, house, salon_id, channel_id=100):
        self.house, self.id, self.channel_id, self.model = house, salon_id, channel_id, house.model

    @classmethod
    async def open(cls, house, *cast, channel_id=100, campaign=None, gm=GM):
        room = Room(Place(channel_id=channel_id), f"room-{channel_id}", False, False, (), 0)
        salon, _ = await running.open_salon(house, gm, room, campaign)
        scene = cls(house, salon.id, channel_id)
        for name in cast:
            await scene.seat(name)
        return scene

    async def salon(self):
        return await salons.get(self.house.db, self.id)

    async def character(self, name, **fields):
        server_id = (await self.salon()).server.id
        cast, _ = await self.house.cast.survey(server_id)
        known = next((each for each in cast if each.name == name), None)
        return known or await self.house.cast.add(server_id, blank_card(name, **fields))

    async def seat(self, name, **seat):
        await seating.seat(self.house, await self.salon(), await self.character(name), **seat)
        await self.settle()

    async def say(self, person, text, *, reply_to=None, wait=True):
        message_id = next(self.house.delivery.ids)
        await intake.hear(self.house, person.server_id, self.id, self.message(message_id, person, text, reply_to))
        await self._go(wait)
        return message_id

    async def edit(self, person, message_id, text, *, wait=True):
        shown = await messages.find(self.house.db, message_id)
        await intake.edited(self.house, person.server_id, shown, self.message(message_id, person, text, None))
        await self._go(wait)

    async def delete(self, *message_ids, wait=True):
        for message_id in message_ids:
            self.house.delivery.shown.pop(message_id, None)
        await intake.deleted(self.house, message_ids)
        await self._go(wait)

    async def nudge(self, name, person=GM):
        """Gives the call that was made for the character."""
        salon, before = await self.salon(), len(self.model.voice_calls(name))
        await cues.nudge(self.house, salon, person, await seating.seated(self.house, salon, name))
        await self.settle()
        return self.model.voice_calls(name)[before]

    async def ponder(self, person, text, reply="At last."):
        """Say a line, and return while the model is still thinking about its answer."""
        self.model.says(slow := Slow(reply))
        slow.message_id = await self.say(person, text, wait=False)
        await slow.asked.wait()
        return slow

    async def regenerate(self, message_id=None, *, by=GM, hint=""):
        salon = await self.salon()
        await cues.regenerate(
            self.house, salon, by, await revisions.character_line(self.house, salon, message_id), hint
        )
        await self.settle()

    async def adjust(self, *, pace=None, length=None, chain_cap=None):
        await self.do(running.adjust, pace, length, chain_cap)

    async def do(self, action, *arguments, **options):
        """Any of the scenes' functions that take the house and the Salon first."""
        result = await action(self.house, await self.salon(), *arguments, **options)
        await self.settle()
        return result

    async def wait(self, **span):
        """Move the clock on, and wake the Salon as its timer would."""
        self.house.clock.now += timedelta(**span)
        await self._go(wait=True)

    async def settle(self):
        await self.house.workers.idle()

    @property
    def lines(self):
        """What the characters have posted."""
        return [each for each in self._shown if each.name]

    @property
    def speakers(self):
        return [each.name for each in self.lines]

    @property
    def texts(self):
        return [each.text for each in self.lines]

    @property
    def prompt(self):
        """All that the latest voice call was told."""
        return self.model.voice_calls()[-1].text

    @property
    def notices(self):
        return [each.text for each in self._shown if not each.name]

    @property
    def _shown(self):
        return [each for each in self.house.delivery.shown.values() if each.channel_id == self.channel_id]

    async def _go(self, wait):
        conductor.wake(self.house, self.id)
        if wait:
            await self.settle()

    def message(self, message_id, person, text, reply_to):
        async def author():
            return person

        async def enclosures():
            return Enclosures()

        now = self.house.clock()
        return Incoming(
            message_id, digest(text), person.account_id, person.name, text, now, reply_to, (), author, enclosures
        )
