"""Beginning and ending a run, inside the caller's transaction."""

from bot.domain.enclave import Enclave, Ending, Run
from bot.domain.salon import Salon, State
from bot.scenes import host
from bot.scenes.house import House
from bot.storage import runs, salons, turns
from bot.storage.database import Transaction

from . import marks, phrasing


async def begin(house: House, tx: Transaction, salon: Salon, enclave: Enclave, why: str) -> None:
    await runs.begin(tx, salon, house.clock())
    await runs.release_staff(tx, salon.id)
    await host.notice(house, tx, salon.id, f"{why} It ends at {phrasing.caps(enclave.terms)}.")
    await host.announce(house, tx, salon.id, marks.opening(again=enclave.run is not None))


async def end(house: House, tx: Transaction, enclave: Enclave, run: Run, ending: Ending, advice: str = "") -> None:
    await runs.end(tx, run.id, ending)
    await turns.drop_cues(tx, enclave.salon_id)
    took = phrasing.cost(await runs.recount(tx, run.id), enclave.terms)
    text = f"The run is over: {phrasing.ENDINGS[ending]}. It took {took}. {advice}"
    await host.notice(house, tx, enclave.salon_id, text.strip())


async def give_up(house: House, tx: Transaction, salon: Salon, enclave: Enclave, run: Run, cause: str) -> None:
    """A run with a schedule ends, since a pause would hold up every later slot too."""
    word = f"A word for {host.mentions(salon.campaign.gm_ids)}: {cause}"
    if enclave.terms.cron:
        await end(house, tx, enclave, run, Ending.FAULT, word)
    else:
        await salons.change(tx, salon.id, state=State.PAUSED)
        await host.notice(house, tx, salon.id, f"{word} The run is paused until `/enclave resume`.")
