"""A viewer's story across the Salons that a scene continues or has taken in.

Nothing is copied. Each is read where it was said, so its audiences hold, and so does every later change to it."""

from collections.abc import Sequence

from bot.domain.line import GAME_MASTER, Line, Viewer
from bot.domain.request import clip, estimate_tokens
from bot.domain.salon import Salon
from bot.domain.source import Source
from bot.domain.story import Detail, Scene, Story
from bot.memory.librarian import CHAPTER
from bot.prompting.story import abridged
from bot.prompting.transcript import Labels
from bot.storage import chapters, confidences, salons, sequels, views
from bot.storage.database import Reader
from bot.storage.views import LATEST

from . import story_time

MOST_MERGED = 3
"""Each costs every turn some reads and tokens. Older ones are left to memory and recall."""
MERGED_TOKENS = 900
LINE_TOKENS = 100
LATEST_LINES = 4


def sources_for(viewer: Viewer, salon: Salon, *, merged: bool) -> list[Source]:
    """Oldest first. A public line belongs to the people who could read its own channel."""
    by_audience = viewer.character_id is not None or viewer.reads_secrets
    return [each for each in salon.sources if each.merged == merged and (by_audience or each.shared)]


async def _earlier_parts(db: Reader, viewer: Viewer, salon: Salon) -> list[int]:
    """Newest first, and only those in which the viewer had a place, since there may be many."""
    parts = [each.salon_id for each in sources_for(viewer, salon, merged=False)]
    return await sequels.witnessed(db, viewer, parts) if len(parts) > 1 else parts


async def latest(db: Reader, viewer: Viewer, salon: Salon, count: int, *, through: int = LATEST) -> list[Line]:
    lines = await views.latest(db, viewer, salon.id, count, through=through)
    for salon_id in await _earlier_parts(db, viewer, salon) if len(lines) < count else ():
        if len(lines) < count:
            lines[:0] = await views.latest(db, viewer, salon_id, count - len(lines), through=through)
    return lines


async def pictures(db: Reader, viewer: Viewer, lines: Sequence[Line]) -> list[tuple[int, bytes]]:
    line_ids, salon_ids = [line.id for line in lines], dict.fromkeys(line.salon_id for line in lines)
    return [each for salon_id in salon_ids for each in await views.pictures(db, viewer, salon_id, line_ids)]


async def secrets(db: Reader, salon: Salon) -> list[Line]:
    """Every private line that the scene has, or has brought along, for its GMs."""
    reach = {salon.id: LATEST} | {each.salon_id: each.through for each in salon.sources}
    for merged in (each for each in salon.sources if each.merged):
        parts = sources_for(GAME_MASTER, await salons.get(db, merged.salon_id), merged=False)
        reach |= {each.salon_id: each.through for each in parts}
    said = [line for salon_id in reach for line in await confidences.in_salon(db, GAME_MASTER, salon_id)]
    return [line for line in said if line.id <= reach[line.salon_id]]


async def story(db: Reader, viewer: Viewer, salon: Salon, *, before: int = LATEST, through: int = LATEST) -> Story:
    told = await _own_story(db, viewer, salon, before, through)
    if merged := [each for each in sources_for(viewer, salon, merged=True) if each.through <= through][-MOST_MERGED:]:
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
    for salon_id in (salon.id, *await _earlier_parts(db, viewer, salon)):
        if last := await chapters.written_through(db, viewer, salon_id, through):
            return last
    return 0


async def _own_story(db: Reader, viewer: Viewer, salon: Salon, before: int, through: int) -> Story:
    parts = [each.salon_id for each in sources_for(viewer, salon, merged=False)]
    return await chapters.story(db, viewer, salon.id, before=before, through=through, after=parts)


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
