"""The Lantern's three workers in a Salon, so that neither a post nor a new face waits for a slow image model."""

from functools import partial

from bot.domain.painting import Painting, Progress
from bot.domain.salon import Salon, State
from bot.storage import paintings, salons

from ..delivery import Obstacle, Undeliverable
from ..house import House
from . import easel, hanging, mishaps, noticing


def attend(house: House, salon: Salon) -> None:
    """It costs a Salon without pictures nothing."""
    if salon.pending.paintings or salon.lantern.backgrounds or salon.lantern.portraits:
        wake(house, salon.id)


def wake(house: House, salon_id: int) -> None:
    for job in (_notice, _paint, _post):
        house.workers.wake((job, salon_id), partial(job, house, salon_id))


async def resume(house: House) -> None:
    """For what an outage put off, and for closed Salons, which have no worker of their own."""
    for salon_id in await paintings.salons_with_work(house.db):
        wake(house, salon_id)


async def _notice(house: House, salon_id: int) -> None:
    if await noticing.look(house, await salons.get(house.db, salon_id)):
        wake(house, salon_id)


async def _paint(house: House, salon_id: int) -> None:
    due = await paintings.due(house.db, salon_id)
    if wanted := [each for each in due if each.progress == Progress.WANTED and not each.withdrawn]:
        await _see_to(house, salon_id, wanted[0])


async def _post(house: House, salon_id: int) -> None:
    due = await paintings.due(house.db, salon_id)
    # Withdrawals come first, and go on while the Salon is paused.
    if ready := [each for each in due if each.withdrawn] or [e for e in due if e.progress == Progress.PAINTED]:
        await _see_to(house, salon_id, ready[0])


async def _see_to(house: House, salon_id: int, painting: Painting) -> None:
    """Take it one step further, and if that could be done, look for more."""
    salon = await salons.get(house.db, salon_id)
    try:
        if painting.withdrawn or salon.state == State.CLOSED:
            await hanging.take_down(house, salon, painting)
        elif salon.state == State.PAUSED:
            return
        else:
            await (easel.paint if painting.progress == Progress.WANTED else hanging.hang)(house, salon, painting)
    except Exception as error:
        is_outage = isinstance(error, Undeliverable) and error.obstacle == Obstacle.PASSING
        if is_outage or (isinstance(error, Undeliverable) and (painting.withdrawn or salon.state == State.CLOSED)):
            return
        if painting.withdrawn:
            raise
        await mishaps.give_up(house, salon, painting, error)
    wake(house, salon_id)
