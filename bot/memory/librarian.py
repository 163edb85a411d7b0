"""The Librarian closes chapters, and works through the queue that they make."""

from collections.abc import Awaitable, Callable, Sequence

from cachetools import LRUCache

from bot.characters.cast import Cast
from bot.domain.character import Sheet
from bot.domain.line import Line, Viewer
from bot.domain.memory import Memory, Nature
from bot.domain.safety import Concern
from bot.domain.salon import Salon
from bot.domain.spending import Bill
from bot.domain.story import Scene
from bot.storage import chapters, characters, jobs, memories, roster, views
from bot.storage.database import Database, Transaction
from bot.storage.jobs import Job

from . import commonplace, minutes
from .clerk import Clerk
from .recall import Recall
from .record import Record, Roster

CHAPTER = 24
OPEN_PROPOSALS = 4
ESTABLISHED = 16
GLANCES_KEPT = 256

Review = Callable[[Transaction, Sequence[tuple[int, Concern]]], Awaitable[None]]


class Librarian:
    def __init__(self, db: Database, cast: Cast, recall: Recall, clerk: Clerk | None) -> None:
        self._db, self._cast, self._recall, self.clerk = db, cast, recall, clerk
        self._glances: LRUCache[tuple[tuple[int, int], ...], Scene] = LRUCache(GLANCES_KEPT)

    async def close_chapters(self, salon_id: int, *, even_a_short_one: bool = False) -> bool:
        """Gives whether any closed. With no model, their work waits for a GM, who is shown its price first."""
        least, closed = 1 if even_a_short_one else CHAPTER, False
        while len(await chapters.unfolded(self._db, salon_id, CHAPTER)) >= least:
            async with self._db.transaction() as tx:
                if len(lines := await chapters.unfolded(tx, salon_id, CHAPTER)) >= least:
                    await chapters.close(tx, salon_id, lines, 0 if self.clerk else None)
                    closed = True
        while audience_ids := await chapters.long_exchanges(self._db, salon_id, least):
            async with self._db.transaction() as tx:
                for audience_id in audience_ids:
                    await chapters.close_exchange(tx, salon_id, audience_id, CHAPTER, 0 if self.clerk else None)
        return closed

    async def do(self, salon: Salon, job: Job, bill: Bill, review: Review | None = None) -> None:
        """The result is kept only if the job's sources are still as they were. With `review`, a chapter's call also
        looks for what moderators must see."""
        assert self.clerk, "without one, nothing is due"
        if job.desk == "chapters":
            await self._write_minutes(self.clerk, salon, job, bill, review)
        else:
            await self._read(self.clerk, salon, job, bill)

    async def glance(self, salon: Salon, lines: list[Line], bill: Bill) -> Scene:
        """What these lines change in the scene. No chapter closes, as short ones would cost a reading for each seat."""
        assert self.clerk, "the caller has looked"
        wording = tuple((line.id, hash(line.text)) for line in lines)
        if wording not in self._glances:
            self._glances[wording] = await minutes.of_scene(self.clerk, await self._record(salon, lines), bill)
        return self._glances[wording]

    async def _write_minutes(self, clerk: Clerk, salon: Salon, job: Job, bill: Bill, review: Review | None) -> None:
        if job.level:
            written = await minutes.of_chapters(clerk, await chapters.parts(self._db, job.id), bill)
        else:
            assert job.audience_id, "every chapter has one"
            lines = await views.said_to(self._db, job.audience_id, job.first_line, job.last_line)
            written = await minutes.of_lines(clerk, await self._record(salon, lines), bill, reviewing=bool(review))
        async with self._db.transaction() as tx:
            if await jobs.finish(tx, job):
                await chapters.write(tx, job.id, written)
                await chapters.roll_up(tx, job.id)
                if review and written.concerns:
                    await review(tx, written.concerns)

    async def _read(self, clerk: Clerk, salon: Salon, job: Job, bill: Bill) -> None:
        assert job.character_id, "every reading has one"
        reader = await characters.get(self._db, salon.server.id, job.character_id)
        lines = await self._witnessed(salon, job)
        impressions = []
        if reader and lines:
            speakers = {line.character_id for line in lines} - {reader.id}
            others = [seat.character for seat in salon.seats if seat.character.id in speakers]
            loaded = await self._cast.sheets([reader, *others])
            # A broken vault costs the reading its canon, and no more.
            sheets = [
                sheet if isinstance(sheet := loaded[each.id], Sheet) else Sheet(name=each.name)
                for each in (reader, *others)
            ]
            known = commonplace.canon(sheets[0], sheets[1:])
            established = await self._established(salon, reader.id, lines)
            record = await self._record(salon, lines)
            impressions = await commonplace.read(clerk, reader.name, known, established, record, bill)
        async with self._db.transaction() as tx:
            if await commonplace.still_sound(tx, impressions) and await jobs.finish(tx, job):
                await commonplace.file(tx, salon, job.character_id, job.id, impressions)
                asks = any(each.nature == Nature.PROPOSAL and not each.answered for each in impressions)
                if asks and (job.attempts or not job.revision):
                    # The next chapter may hold the answer, and have been read while this one was failing.
                    await jobs.reread_next(tx, job)

    async def _record(self, salon: Salon, lines: list[Line]) -> Record:
        players = await roster.player_names(self._db, salon.server.id, salon.campaign.id)
        return Record(lines, Roster([seat.character.name for seat in salon.seats], players, salon.unattended))

    async def _witnessed(self, salon: Salon, job: Job) -> list[Line]:
        if job.audience_id:
            return await views.said_to(self._db, job.audience_id, job.first_line, job.last_line)
        span = {"after": job.first_line - 1, "through": job.last_line}
        lines = await views.latest(self._db, Viewer(character_id=job.character_id), salon.id, -1, **span)
        apart = await chapters.read_apart(self._db, salon.id, job.character_id or 0, job.first_line)
        return [line for line in lines if not any(line.audience_id == each and line.id in ids for each, ids in apart)]

    async def _established(self, salon: Salon, character_id: int, lines: list[Line]) -> list[Memory]:
        """What these lines are most likely to repeat, overturn or answer."""
        said, campaign_id = "\n".join(line.text for line in lines), salon.campaign.id
        # While a campaign is read again, most of its memories are outdated, and must not crowd out the rest.
        outdated = await memories.awaiting_rereading(self._db, character_id)
        related = await self._recall.memories_like(campaign_id, character_id, said, ESTABLISHED + len(outdated))
        unanswered = await memories.open_proposals(self._db, campaign_id, character_id, OPEN_PROPOSALS + len(outdated))
        related, unanswered = ([each for each in some if each.id not in outdated] for some in (related, unanswered))
        found = {memory.id: memory for memory in (*related[:ESTABLISHED], *unanswered[:OPEN_PROPOSALS])}
        return [found[memory_id] for memory_id in sorted(found)]
