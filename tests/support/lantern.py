"""A house with an image model, and a wall for its pictures."""

from dataclasses import dataclass

from bot.llm.profiles import Profile
from bot.scenes.lantern import asking
from bot.storage.portraits import Hung

from .confidences import written_call
from .safety import DEFAULT
from .scene import GM, Channels, Shown, house_at

PAINTER = Profile(name="image", model="gemini/scripted", usd_per_image=0.04)


@dataclass
class Picture(Shown):
    filename: str


class Walled(Channels):
    def __init__(self):
        super().__init__()
        self.gallery = Wall(self)


class Wall:
    def __init__(self, channels):
        self._channels = channels

    @property
    def pictures(self):
        return [each for each in self._channels.shown.values() if isinstance(each, Picture)]

    async def check(self, place):
        pass

    async def show(self, place, caption, filename, jpeg):
        picture = Picture(next(self._channels.ids), place.channel_id, None, caption, filename)
        self._channels.shown[picture.id] = picture
        return Hung(filename, place.channel_id, picture.id)

    async def find(self, place, filename, after):
        found = (each for each in self.pictures if each.filename == filename and each.id > after)
        return next((Hung(filename, each.channel_id, each.id) for each in found), None)


def studio_at(home, *profiles, at=house_at, **options):
    return at(home, **{"profiles": [DEFAULT, PAINTER, *profiles], "channels": Walled()} | options)


def captions(scene):
    return [each.text for each in scene.house.delivery.gallery.pictures if each.channel_id == scene.channel_id]


def showing(subject, line="Look."):
    """A reply that asks for a picture."""
    return f"{line} {written_call('show_picture', subject=subject)}"


async def ask_for(scene, subject=""):
    await scene.do(asking.picture, GM, subject)


async def light(party, *profiles):
    party.profiles = [DEFAULT, PAINTER, *profiles]
    await party.restart()


def hung(party, channel=None):
    return [message for message in (channel or party.channel).history() if message.attachments]
