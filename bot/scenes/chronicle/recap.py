"""The story so far, for a player. It is put together from what is on record, with no model call."""

from bot.domain.line import Viewer
from bot.domain.people import Person
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.domain.story import Scene
from bot.memory.librarian import CHAPTER
from bot.prompting.brief import GUEST
from bot.prompting.macros import expand
from bot.prompting.story import STORY_TOKENS, abridged

from ..confidences.phrasing import heading
from ..host import listed, plain
from ..house import House
from ..story import backstory

LATEST_LINES = 6
"""At least these are told, and all that no chapter holds yet, up to a chapter's length."""


def describe(scene: Scene) -> str:
    details = (("Place", scene.place.text), ("Time", scene.time.text))
    facts = [f"**{label}:** {plain(text)}" for label, text in details if text]
    return "\n".join([*facts, *(f"- **{plain(name)}**: {plain(doing)}" for name, doing in scene.present.items())])


async def recap(house: House, salon: Salon, person: Person) -> str:
    viewer = Viewer(account_id=person.account_id, proxy=person.proxy)
    story = await backstory.story(house.db, viewer, salon)
    written = await backstory.written_through(house.db, viewer, salon)
    lines = await backstory.latest(house.db, viewer, salon, CHAPTER + 1)
    untold = sum(line.id > written for line in lines)
    latest = [
        f"{heading(line)}: {plain(clip(' '.join(line.text.split()), 60))}"
        for line in lines[-max(min(untold, CHAPTER), LATEST_LINES) :]
    ]
    gap = ["-# Some lines before these have no summary yet."] * (untold > CHAPTER)
    cast = listed(seat.character.name for seat in salon.present)
    sections = {
        "The scene": expand(salon.scenario, char=cast, user=GUEST, seed=salon.id) if salon.begun else "",
        "Elsewhere": "\n".join(map(plain, story.elsewhere)),
        "The story so far": "\n\n".join(map(plain, abridged(story, STORY_TOKENS))),
        "As things last stood": describe(await backstory.on_the_clock(house.db, salon, story.scene)),
        "The latest lines": "\n".join([*gap, *latest]),
    }
    return "\n".join(f"### {title}\n{text}" for title, text in sections.items() if text) or "Nothing has happened yet."
