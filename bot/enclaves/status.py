"""How an Enclave stands, and how its runs went."""

from datetime import datetime

from bot.domain.enclave import Cap, Enclave, Fate, Run, Terms
from bot.domain.salon import Salon, State
from bot.scenes.host import listed, plain
from bot.storage import enclaves, runs
from bot.storage.database import Reader

from . import timetable
from .phrasing import ENDINGS, cost, moment, quantity

CELLS, TIMES_SHOWN, HISTORY = 10, 3, 8
_FATES = {
    Fate.CONSUMED: "a start by hand took its place",
    Fate.MISSED: "skipped, since it was missed for too long",
    Fate.BUSY: "skipped, since the run before it was not over",
    Fate.PAUSED: "skipped, since the Enclave was paused",
}


def headline(salon: Salon, enclave: Enclave) -> str:
    run = enclave.run
    if salon.state == State.CLOSED:
        return f"Closed. Its last run ended since {ENDINGS[run.ending]}" if run and run.ending else "Closed"
    if salon.state == State.PAUSED:
        return "Paused"
    if run is None:
        return "Waiting for its first run"
    if run.ending:
        return f"The run is over: {ENDINGS[run.ending]}"
    if run.waits_until:
        return f"{'Resting' if run.resting else 'Waiting after a failure'} until {moment(run.waits_until)}"
    return "Running"


def entry(salon: Salon, enclave: Enclave) -> str:
    where = plain(enclave.name) if salon.state == State.CLOSED else f"<#{salon.place.channel_id}>"
    return f"- {where}: {headline(salon, enclave)}." + f" Runs at `{enclave.terms.cron}`." * bool(enclave.next_slot)


async def card(db: Reader, salon: Salon, enclave: Enclave) -> str:
    bars = [_bar(enclave.run, enclave.terms, cap) for cap in enclave.terms.caps]
    cast = f"-# {listed(plain(seat.character.name) for seat in salon.present)}"
    cast += ", who may use tools that delete" * enclave.terms.destructive
    return "\n".join(filter(None, [f"**{headline(salon, enclave)}**", *bars, await schedule(db, salon, enclave), cast]))


def _bar(run: Run | None, terms: Terms, cap: Cap) -> str:
    used, limit = run.used(cap, terms) if run else 0, terms.caps[cap]
    full = min(int(CELLS * used / limit), CELLS)
    figure = quantity(cap, used, terms).split()[0]
    return f"`{'█' * full}{'░' * (CELLS - full)}` {figure} of {quantity(cap, limit, terms)}"


async def schedule(db: Reader, salon: Salon, enclave: Enclave) -> str:
    if times := await timetable.upcoming(db, salon, enclave, TIMES_SHOWN):
        return f"Next (`{enclave.terms.cron}`, {salon.server.zone_name or 'UTC'}): {'; '.join(map(moment, times))}"
    return ""


async def history(db: Reader, enclave: Enclave) -> str:
    """Runs, and the slots at which none began. Latest first."""
    entries = [
        (run.began_at, f"{cost(run, enclave.terms)}; {ENDINGS[run.ending] if run.ending else 'not over yet'}")
        for run in await runs.latest(db, enclave.salon_id, HISTORY)
    ]
    slots = await enclaves.slots(db, enclave.salon_id, HISTORY)
    entries += [(slot.at, _FATES[slot.fate]) for slot in slots if slot.fate != Fate.RAN]
    latest = sorted(entries, key=lambda entry: entry[0], reverse=True)[:HISTORY]
    return "\n".join(f"- {moment(at)}: {text}" for at, text in latest)


def started(consumed: datetime | None) -> str:
    return "A run has begun, from nought." + (f" It replaces the one set for {moment(consumed)}." if consumed else "")
