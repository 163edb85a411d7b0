"""The staff's worker for a Salon. It runs behind the scene, and no reply waits for it."""

from datetime import timedelta
from functools import partial

from bot.domain.errors import SoireeError
from bot.domain.salon import Salon, State
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import OverBudget
from bot.memory.librarian import CHAPTER
from bot.storage import jobs, salons, search_index
from bot.storage.jobs import Job

from .. import host, incidents, outbox
from ..delivery import Obstacle
from ..house import House
from ..lantern import working as lantern
from ..safety import rounds

RETRY_AFTER = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 30, 180, 720))
"""After the last of these, the work waits for a GM."""
REMIND_AFTER = timedelta(days=7)
POST_AGAIN_AFTER = 60
CROWD, INDEX_AFTER = 8, 60
"""With more turns than that under way, indexing waits so many seconds for a lull."""
_OUTAGES = (Fault.BUSY, Fault.TIMEOUT, Fault.SET_UP)


def wake(house: House, salon_id: int) -> None:
    house.workers.wake(("staff", salon_id), partial(_work, house, salon_id))
    if house.workers.under_way > CROWD:
        # These lines are still given word for word, and at the latest their chapter has them indexed.
        house.workers.wake_in(INDEX_AFTER, ("index", salon_id), partial(house.recall.index, salon_id))
    else:
        index(house, salon_id)


def index(house: House, salon_id: int) -> None:
    """On a worker of its own, since it need not wait for a model."""
    house.workers.wake(("index", salon_id), partial(house.recall.index, salon_id))


async def resume(house: House) -> None:
    for salon_id in await search_index.salons_behind(house.db):
        index(house, salon_id)
    for salon_id in await jobs.salons_with_work(house.db):
        wake(house, salon_id)


async def _work(house: House, salon_id: int) -> None:
    # What was said last in a closed Salon would otherwise never reach the campaign's memory.
    is_closed = salon_id not in house.salon_ids.values()
    if not is_closed and not await jobs.may_have_work(house.db, salon_id, CHAPTER):
        return
    closed_any = await house.librarian.close_chapters(salon_id, even_a_short_one=is_closed)
    if closed_any:
        index(house, salon_id)
    if house.librarian.clerk is None:
        if closed_any:
            text = "Summaries and memories wait until the operator sets a staff model. Old lines are still recalled."
            await _tell_gms(house, await salons.get(house.db, salon_id), "no staff", text)
        return
    while job := await jobs.next_in(house.db, salon_id, now := house.clock().timestamp()):
        if job.due_at > now:
            house.workers.wake_in(job.due_at - now, ("staff", salon_id), partial(_work, house, salon_id))
            return
        async with house.staff_desks:
            salon = await salons.get(house.db, salon_id)
            try:
                review = None if house.profiles.concierge else partial(rounds.take_from_chapter, house, salon)
                await house.librarian.do(salon, job, house.bill(salon, job.desk, job.character_id), review)
            except Exception as error:
                await _put_off(house, salon, job, error)
        house.staff_progress.set()
        lantern.attend(house, salon)
        index(house, salon_id)
        if job.revision:
            # Memories made in other Salons may have gone with the same line.
            for other in set(await jobs.salons_rereading(house.db, salon.campaign.id)) - {salon_id}:
                wake(house, other)


async def _put_off(house: House, salon: Salon, job: Job, error: Exception) -> None:
    if isinstance(error, OverBudget):
        async with house.db.transaction() as tx:
            await jobs.postpone(tx, salon.id, error.budget.meter.until.timestamp())
        return
    cause = str(error) if isinstance(error, SoireeError) else incidents.report(error)
    due_at = (house.clock() + RETRY_AFTER[job.attempts]).timestamp() if job.attempts < len(RETRY_AFTER) else None
    async with house.db.transaction() as tx:
        await jobs.fail(tx, job, due_at)
        if isinstance(error, ModelFailure) and error.fault in _OUTAGES:
            await jobs.postpone(tx, salon.id, due_at)
    if due_at is None:
        text = f"Some summaries and memories could not be written. {cause} `/memory backlog` tries again."
        await _tell_gms(house, salon, "staff", text)


async def _tell_gms(house: House, salon: Salon, topic: str, text: str) -> None:
    """Of a closed Salon's work they are told in another, if the campaign has one."""
    places = await salons.of_campaign(house.db, salon.campaign.id) if salon.state == State.CLOSED else [salon]
    if place := next((each for each in places if each.id == salon.id or not each.unattended), None):
        async with house.db.transaction() as tx:
            text = f"A word for {host.mentions(salon.campaign.gm_ids)}: {text}"
            await host.notice_once(house, tx, place, topic, house.clock() + REMIND_AFTER, text)
        await _post(house, place.id)


async def _post(house: House, salon_id: int) -> None:
    """The Salon's own worker may be idle, and then nobody else would try again."""
    if await outbox.flush(house, salon_id) == Obstacle.PASSING:
        house.workers.wake_in(POST_AGAIN_AFTER, ("staff's word", salon_id), partial(_post, house, salon_id))
