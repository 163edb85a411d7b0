"""The story so far, kept short."""

from bot.domain.request import clip, estimate_tokens
from bot.domain.story import Scene, Story

from .wording import render

STORY_TOKENS = 1200
ALWAYS_TOLD = 2
GAP = "(…)"


def abridged(story: Story, room: int) -> list[str]:
    """The latest chapters, then those that span the most, in their order. What does not fit leaves a mark."""
    chapters = [chapter for chapter in story.chapters if chapter.minutes.text]
    places = range(len(chapters))
    latest_first = list(reversed(places))
    wanted = latest_first[:ALWAYS_TOLD] + sorted(latest_first[ALWAYS_TOLD:], key=lambda place: -chapters[place].level)
    told: dict[int, str] = {}
    for place in wanted:
        mark = f"{render('in_private')} " if chapters[place].private else ""
        text = mark + chapters[place].minutes.text
        # A summary may be cut short. An agreement may not, since its limit could be what goes.
        if estimate_tokens(text) > room and not told:
            text = clip(mark + chapters[place].minutes.summary, room - estimate_tokens(""))
        if estimate_tokens(text) <= room:
            told[place] = text
            room -= estimate_tokens(text)
    return [told.get(place, GAP) for place in places if place in told or place + 1 in told]


def story_so_far(story: Story, room: int) -> str:
    if not (story.scene.is_known or any(chapter.minutes.text for chapter in story.chapters)):
        return ""
    room = min(room, STORY_TOKENS)
    scene = story.scene if estimate_tokens(render("story", chapters=(), scene=story.scene)) < room // 2 else Scene()
    frame = estimate_tokens(render("story", chapters=(), scene=scene))
    return render("story", chapters=abridged(story, room - frame), scene=scene) if frame < room else ""
