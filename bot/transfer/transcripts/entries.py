"""What a transcript holds, whatever its format. All of it comes from one viewer's view."""

from collections import deque
from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from bot.domain.base import Noun
from bot.domain.confidence import Inform
from bot.domain.line import Kind, Line, Viewer, Way
from bot.domain.salon import Salon
from bot.prompting.brief import GUEST
from bot.prompting.macros import expand
from bot.scenes.confidences.phrasing import verb
from bot.scenes.host import listed
from bot.scenes.story import backstory
from bot.storage import informs, transcripts, views
from bot.storage.database import Reader

PAGE = 200
INFORM, SECRETLY = "Inform", "in secret"


class Speaker(Noun):
    name: str
    kind: Kind
    character_id: int | None
    lines: int
    in_public: bool
    first_at: datetime
    last_at: datetime


class Entry(NamedTuple):
    """A line, or the record of an inform, which is a notice."""

    kind: Kind
    speaker: str
    manner: str
    """What follows the name, such as “whispers to Kit”."""
    text: str
    at: datetime
    """In the server's time zone."""
    private: bool
    character_id: int | None = None
    is_movement: bool = False
    pictures: Sequence[bytes] = ()
    wordings: Sequence[str] = ()


class Transcript(NamedTuple):
    salon: Salon
    title: str
    viewer: Viewer
    reader: str
    """The name of the player whose view it is."""
    speakers: Sequence[Speaker]
    """Once for each part in which they speak."""
    reach: Mapping[int, int]
    """The Salons in which the scene was played, oldest first, each with its last line."""

    @property
    def lines(self) -> int:
        return sum(speaker.lines for speaker in self.speakers)

    @property
    def scope(self) -> str:
        if self.viewer.reads_secrets:
            return "The game master's copy, with every whisper, letter and inform"
        if self.viewer.account_id:
            return f"{self.reader}'s copy, with what they told and were told in private"
        return "What was said in public"

    @property
    def facts(self) -> list[str]:
        facts = [f"{self.lines:,} line{'s' * (self.lines != 1)}"]
        if self.speakers:
            span = min(each.first_at for each in self.speakers), max(each.last_at for each in self.speakers)
            facts.insert(0, " to ".join(dict.fromkeys(day_of(at.astimezone(self.salon.server.zone)) for at in span)))
        return [*facts, f"times in {self.salon.server.zone_name or 'UTC'}"]

    @property
    def scenario(self) -> str:
        """Until the scene begins, only its game masters know it."""
        if not (self.salon.begun or self.viewer.reads_secrets):
            return ""
        cast = listed(self.names(Kind.CHARACTER) or (seat.character.name for seat in self.salon.present))
        return expand(self.salon.scenario, char=cast, user=GUEST, seed=self.salon.id)

    def names(self, kind: Kind) -> list[str]:
        return list(dict.fromkeys(speaker.name for speaker in self.speakers if speaker.kind == kind))


def day_of(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


async def survey(db: Reader, salon: Salon, title: str, viewer: Viewer, reader: str = "") -> Transcript:
    speakers, reach = [], {}
    for salon_id in (*(each.salon_id for each in backstory.sources_for(viewer, salon, merged=False)), salon.id):
        found = await views.speakers(db, viewer, salon_id)
        speakers += [Speaker(**each) for each in found]
        reach[salon_id] = max((each["last_id"] for each in found), default=0)
    return Transcript(salon, title, viewer, reader, speakers, reach)


async def pages(db: Reader, transcript: Transcript) -> AsyncIterator[list[Entry]]:
    """Up to the last line of the survey, so that a scene that goes on does not keep it from ending."""
    for salon_id, through in transcript.reach.items():
        async for page in _pages_of(db, transcript, salon_id, through):
            yield page


async def _pages_of(db: Reader, transcript: Transcript, salon_id: int, through: int) -> AsyncIterator[list[Entry]]:
    salon, viewer, after = transcript.salon, transcript.viewer, 0
    records = deque(await _records(db, transcript, salon_id))
    repeated = await transcripts.repeated_letters(db, salon_id)
    while lines := await views.onwards(db, viewer, salon_id, PAGE, after=after, through=through):
        after, line_ids, page = lines[-1].id, [line.id for line in lines], []
        pictures = await views.pictures(db, viewer, salon_id, line_ids)
        # A game master may have reworded a line because it told too much.
        wordings = await transcripts.wordings(db, line_ids) if viewer.reads_secrets else {}
        for line in (line for line in lines if line.id not in repeated):
            while records and records[0].at < line.said_at:
                page.append(records.popleft())
            shown = [jpeg for line_id, jpeg in pictures if line_id == line.id]
            page.append(_entry(salon, line, shown, wordings.get(line.id, ())))
        yield page
    yield list(records)


def _entry(salon: Salon, line: Line, pictures: Sequence[bytes], wordings: Sequence[str]) -> Entry:
    manner = f"{verb(line)} {line.addressee}" if line.addressee else SECRETLY * line.private
    at, moves = line.said_at.astimezone(salon.server.zone), line.is_movement and not line.private
    manner += " (released)" * (line.released and line.way == Way.WHISPER)
    return Entry(
        line.kind, line.speaker, manner, line.text, at, line.private, line.character_id, moves, pictures, wordings
    )


async def _records(db: Reader, transcript: Transcript, salon_id: int) -> list[Entry]:
    salon, viewer = transcript.salon, transcript.viewer
    if viewer.reads_secrets:
        told = [(_fate(each), each.text, each.given_at) for each in await informs.of_salon(db, salon_id) if each.text]
    else:
        told = [
            ("to you", line.text, line.said_at) for line in await transcripts.informs_received(db, viewer, salon_id)
        ]
    return [Entry(Kind.NOTICE, INFORM, to, text, at.astimezone(salon.server.zone), True) for to, text, at in told]


def _fate(inform: Inform) -> str:
    waits = f"still owed to {listed(inform.owed_to)}" * (bool(inform.owed_to) and not inform.standing)
    notes = ", ".join(filter(None, ("standing" * inform.standing, "withdrawn" * inform.withdrawn, waits)))
    return f"to {inform.addressee} ({notes})" if notes else f"to {inform.addressee}"
