"""A viewer's story across the Salons that a scene continues or has taken in.

Nothing is copied. Each is read where it was said, so its audiences hold, and so does every later change to it."""

from bot.domain.line import Line, Viewer
from bot.domain.request import clip, estimate_tokens
from bot.domain.salon import Salon
from bot.domain.source import Source
from bot.domain.story import Detail, Scene, Story, fold
from bot.memory.librarian import CHAPTER
from bot.prompting.story import abridged
from bot.prompting.transcript import Labels
from bot.storage import chapters, salons, views
from bot.storage.database import Reader
from bot.storage.views import LATEST

from . import story_time

MERGED_TOKENS = 900
LINE_TOKENS = 100
LATEST_LINES = 4


def _sources(viewer: Viewer, salon: Salon, *, merged: bool) -> list[Source]:
    """Oldest first. A public line belongs to the people who could read its own channel."""
    by_audience = viewer.character_id is not None or viewer.reads_secrets
    return [each for each in salon.sources if each.merged == merged and (by_audience or each.shared)]


async def latest(db: Reader, viewer: Viewer, salon: Salon, count: int, *, through: int = LATEST) -> list[Line]:
    lines = await views.latest(db, viewer, salon.id, count, through=through)
    for source in reversed(_sources(viewer, salon, merged=False)):
        if len(lines) < count:
            lines[:0] = await views.latest(db, viewer, source.salon_id, count - len(lines), through=through)
    return lines


async def story(db: Reader, viewer: Viewer, salon: Salon, *, before: int = LATEST, through: int = LATEST) -> Story:
    told = await _own_story(db, viewer, salon, before, through)
    if merged := [each for each in _sources(viewer, salon, merged=True) if each.through <= through]:
        # A narrator reads over the audiences of its own scene only.
        witness = Viewer(character_id=viewer.character_id) if viewer.character_id else viewer
        texts = [text for each in merged for text in await _retold(db, witness, each, MERGED_TOKENS // len(merged))]
        told = told.model_copy(update={"elsewhere": tuple(texts)})
    if salon.clocked_through is not None:
        # The clock tells the time, and what the staff noted could only contradict it.
        told = told.model_copy(update={"scene": told.scene.model_copy(update={"time": Detail()})})
    return told


async def on_the_clock(db: Reader, salon: Salon, scene: Scene) -> Scene:
    moment = await story_time.now(db, salon)
    return scene.model_copy(update={"time": Detail(text=str(moment))}) if moment else scene


async def written_through(db: Reader, viewer: Viewer, salon: Salon, through: int = LATEST) -> int:
    for salon_id in (salon.id, *(each.salon_id for each in reversed(_sources(viewer, salon, merged=False)))):
        if last := await chapters.written_through(db, viewer, salon_id, through):
            return last
    return 0


async def _own_story(db: Reader, viewer: Viewer, salon: Salon, before: int, through: int) -> Story:
    salon_ids = (*(each.salon_id for each in _sources(viewer, salon, merged=False)), salon.id)
    parts = [await chapters.story(db, viewer, each, before=before, through=through) for each in salon_ids]
    if len(parts) == 1:
        return parts[0]
    told = tuple(chapter for part in parts for chapter in part.chapters)
    return Story(chapters=told, scene=fold(part.scene for part in parts))


async def _retold(db: Reader, viewer: Viewer, source: Source, room: int) -> list[str]:
    """Its summary, then its last lines, which have the first claim on two thirds of the room."""
    salon, through = await salons.get(db, source.salon_id), source.through
    written = await written_through(db, viewer, salon, through)
    lines = [line for line in await latest(db, viewer, salon, CHAPTER, through=through) if not line.is_movement]
    lines = lines[-max(sum(line.id > written for line in lines), LATEST_LINES) :]
    labels = Labels(lines, [seat.character.name for seat in salon.seats])
    ending = [clip(labels.labelled(line), LINE_TOKENS) for line in lines]
    while sum(map(estimate_tokens, ending)) > room * 2 // 3:
        del ending[0]
    summary = await _own_story(db, viewer, salon, LATEST, through)
    return [*abridged(summary, room - sum(map(estimate_tokens, ending))), *ending]
