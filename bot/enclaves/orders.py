"""Start, Pause, Resume and Stop. An Enclave is paused when its Salon is, by whatever means."""

from datetime import datetime

from bot.domain.enclave import Ending
from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.scenes import conductor, running
from bot.scenes.house import House
from bot.storage import enclaves, salons

from . import fitness, sittings, timetable

_NO_RUN = "No run is under way. `/enclave start` begins one."


async def start(house: House, salon: Salon, by: Person) -> datetime | None:
    """From nought, in place of any run that is paused or resting. Gives the slot that it consumed."""
    async with house.overruling(salon.id) as tx:
        salon, enclave = await running.unless_closed(tx, salon), await enclaves.get(tx, salon.id)
        run = enclave.live_run
        if run and salon.state == State.OPEN and not run.resting:
            raise SoireeError("A run is under way. To begin from nought, use `/enclave stop` first.")
        fitness.check_cast(house.profiles, salon.present, enclave.terms)
        if run:
            await sittings.end(house, tx, enclave, run, Ending.STOPPED)
        await salons.change(tx, salon.id, state=State.OPEN)
        consumed = await timetable.consume(tx, salon, enclave, house.clock())
        await sittings.begin(house, tx, salon, enclave, f"<@{by.account_id}> has started a run.")
    await conductor.proceed(house, salon.id)
    return consumed


async def pause(house: House, salon: Salon, by: Person) -> None:
    enclave = await enclaves.get(house.db, salon.id)
    if not (enclave.live_run or enclave.terms.cron):
        raise SoireeError(_NO_RUN)
    await running.pause(house, salon, by)


async def resume(house: House, salon: Salon) -> None:
    """A run that rests tries again at once, since its daily cap may have been raised."""
    if salon.state == State.PAUSED:
        await running.resume(house, salon)
        return
    async with house.db.transaction() as tx:
        run = (await enclaves.get(tx, salon.id)).live_run
        if not (run and run.waits_until):
            raise SoireeError("The run is not paused." if run else _NO_RUN)
        await house.director.change_state(tx, salon, State.OPEN)
    await conductor.proceed(house, salon.id)


async def stop(house: House, salon: Salon) -> None:
    """The schedule stays."""
    async with house.overruling(salon.id) as tx:
        enclave = await enclaves.get(tx, salon.id)
        if enclave.live_run is None:
            raise SoireeError(_NO_RUN)
        if (await salons.get(tx, salon.id)).state == State.OPEN:
            await house.director.change_state(tx, salon, State.PAUSED)  # which stops its clock
        await sittings.end(house, tx, enclave, enclave.live_run, Ending.STOPPED)
        await salons.change(tx, salon.id, state=State.OPEN)
    await conductor.proceed(house, salon.id)
