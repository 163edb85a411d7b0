"""The story so far, for a player. It is put together from what is on record, with no model call."""

from bot.domain.line import Viewer
from bot.domain.people import Person
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.domain.story import Scene
from bot.prompting.story import STORY_TOKENS, abridged
from bot.storage import chapters, views

from .confidences.phrasing import heading
from .host import plain
from .house import House

LATEST_LINES = 6


def describe(scene: Scene) -> str:
    facts = [f"**{label}:** {text}" for label, text in (("Place", scene.place.text), ("Time", scene.time.text)) if text]
    return "\n".join([*facts, *(f"- **{plain(name)}**: {doing}" for name, doing in scene.present.items())])


async def recap(house: House, salon: Salon, person: Person) -> str:
    viewer = Viewer(account_id=person.account_id)
    story = await chapters.story(house.db, viewer, salon.id)
    lines = await views.latest(house.db, viewer, salon.id, LATEST_LINES)
    sections = {
        "The scene": salon.scenario if salon.begun else "",
        "The story so far": "\n\n".join(abridged(story, STORY_TOKENS)),
        "As things last stood": describe(story.scene),
        "The latest lines": "\n".join(
            f"{heading(line)}: {plain(clip(' '.join(line.text.split()), 60))}" for line in lines
        ),
    }
    return "\n".join(f"### {title}\n{text}" for title, text in sections.items() if text) or "Nothing has happened yet."
