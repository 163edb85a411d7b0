"""Enclaves after a restore."""

from datetime import datetime

from bot.domain.enclave import Ending
from bot.storage import enclaves, runs, salons
from bot.storage.database import Transaction

from . import timetable


async def stand_down(tx: Transaction, now: datetime) -> None:
    """The runs that the backup has under way or still ahead were played since, and must not be played twice."""
    for salon in await salons.running(tx):
        if salon.unattended:
            enclave = await enclaves.get(tx, salon.id)
            if run := enclave.live_run:
                await runs.end(tx, run.id, Ending.STOPPED)
            for run in await runs.owing_recaps(tx, salon.id):
                await runs.change(tx, run.id, owes_recap=False)
            await timetable.plan(tx, salon, enclave.terms.cron, now)
