"""The story so far: chapters' minutes, and the state of the scene."""

from collections.abc import Iterable
from functools import reduce

from pydantic import Field

from .base import Noun, name_key
from .safety import Concern

MOST_PEOPLE = 12


class Detail(Noun):
    text: str = ""
    as_of: int = 0
    """The last line that was known when it was noted."""


class Scene(Noun):
    """A whole state, or only what changed."""

    place: Detail = Detail()
    time: Detail = Detail()
    people: dict[str, Detail] = {}  # noqa: RUF012 (pydantic copies it)
    """What each is doing; nothing, for one who has left."""
    since: int = 0
    """The last change of place, which ended whatever people were doing."""

    @property
    def present(self) -> dict[str, str]:
        return {name: doing.text for name, doing in self.people.items() if doing.text}

    @property
    def is_known(self) -> bool:
        return bool(self.place.text or self.time.text or self.present)

    def merged(self, other: "Scene") -> "Scene":
        """Of two things said about the same, the later holds."""
        earlier, place = sorted((self.place, other.place), key=_age)
        moved = earlier.text and name_key(earlier.text) != name_key(place.text)
        since = max(self.since, other.since, place.as_of if moved else 0)
        noted = sorted((*self.people.items(), *other.people.items()), key=lambda person: _age(person[1]))
        latest = {name_key(name): (name, doing) for name, doing in noted if doing.as_of >= since}
        people = sorted(latest.values(), key=lambda person: _age(person[1]))[-MOST_PEOPLE:]
        return Scene(place=place, time=max(other.time, self.time, key=_age), people=dict(people), since=since)


def _age(detail: Detail) -> int:
    return detail.as_of


def fold(scenes: Iterable[Scene]) -> Scene:
    return reduce(Scene.merged, scenes, Scene())


class Dealing(Noun):
    """A proposal, and what came of it."""

    text: str
    party: str
    agreed: bool


class Minutes(Noun):
    concerns: tuple[tuple[int, Concern], ...] = Field(default=(), exclude=True)
    """With their lines. They go to the moderators, and are no part of the story."""
    summary: str = ""
    dealings: tuple[Dealing, ...] = ()
    scene: Scene = Scene()

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.summary, *(dealing.text for dealing in self.dealings))))


class Chapter(Noun):
    level: int
    private: bool = False
    minutes: Minutes


class Story(Noun):
    chapters: tuple[Chapter, ...] = ()
    """Oldest first."""
    elsewhere: tuple[str, ...] = ()
    """Of scenes that were merged into this one."""
    scene: Scene = Scene()
