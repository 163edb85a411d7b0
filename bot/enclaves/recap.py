"""After a run: the staff file its last lines, and the Host tells what was said in public."""

from functools import partial

from bot.domain.enclave import Run
from bot.domain.line import HOST, TABLE, Kind
from bot.domain.request import clip
from bot.domain.spending import Unit
from bot.llm.budgets import amount
from bot.prompting.story import GAP
from bot.scenes import conductor
from bot.scenes.chronicle import staff
from bot.scenes.host import plain
from bot.scenes.house import House
from bot.storage import lines, runs, views
from bot.storage.database import Reader

MOST_CHAPTERS, LAST_WORDS = 3, 3


def wake(house: House, salon_id: int) -> None:
    house.workers.wake(("recap", salon_id), partial(_post, house, salon_id))


async def _post(house: House, salon_id: int) -> None:
    # Through the writer, since whoever ended the run may have yet to commit.
    async with house.db.transaction() as tx:
        owed = await runs.owing_recaps(tx, salon_id)
    for owing in owed:
        # Or a short run would leave no memories until a later one had filled its chapter.
        await house.librarian.close_chapters(salon_id, even_a_short_one=True)
        staff.wake(house, salon_id)
        await house.workers.finished(("staff", salon_id))
        async with house.db.transaction() as tx:
            run = await runs.recount(tx, owing.id, staff_at_rest=True)
            text, line_id = await _tell(tx, run), None
            if text:
                if run.usd is not None:
                    text += f"\n-# With the staff's notes, the run cost {amount(Unit.USD, run.usd)}."
                line_id = await lines.add(tx, salon_id, Kind.NOTICE, HOST, f"**Recap**\n{text}", house.clock())
            await runs.change(tx, run.id, owes_recap=False, recap_id=line_id)
        await conductor.proceed(house, salon_id)


async def _tell(db: Reader, run: Run) -> str:
    """The summaries that the staff write anyway. Where they could not, the last words stand in."""
    summaries = await runs.summaries(db, run)
    told = [_brief(summary, 170) for summary in summaries if summary]
    if len(told) > MOST_CHAPTERS:
        told = [told[0], GAP, *told[1 - MOST_CHAPTERS :]]
    if not (summaries and summaries[-1]):
        span = {"after": run.after_line, "through": run.last_line or run.after_line}
        said = [line for line in await views.latest(db, TABLE, run.salon_id, 10, **span) if line.kind == Kind.CHARACTER]
        told += [f"> **{plain(line.speaker)}:** {_brief(line.text, 60)}" for line in said[-LAST_WORDS:]]
    return "\n".join(told)


def _brief(text: str, tokens: int) -> str:
    return plain(clip(" ".join(text.split()), tokens))
