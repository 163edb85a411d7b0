"""How far a run has come against its caps, and what the Host does about it."""

from math import ceil

from bot.domain.enclave import Cap, Ending, Run, Stage, Terms
from bot.prompting.wording import render

MIDPOINT, LAST_TENTH = 0.5, 0.9
VOICES_SHARE = 0.9
"""Of a run's dollars. The rest is kept for the summary and the memories that follow it."""


def share(run: Run, terms: Terms, cap: Cap) -> float:
    used, limit = run.used(cap, terms), terms.caps[cap]
    if cap == Cap.TURNS and limit - used <= ceil(limit / 10):
        # A turn's size is known, so the warning can always come in time and the cap needs no grace.
        return max(used / limit, LAST_TENTH)
    if cap == Cap.USD and run.turns:
        # The gate stops a run one worst case short of its dollars, and no grace turn can follow.
        return (used + used / run.turns) / room if (room := VOICES_SHARE * limit - run.usd_held) > 0 else 1
    return used / limit


def binding(run: Run, terms: Terms) -> Cap:
    return max(terms.caps, key=lambda cap: share(run, terms, cap))


def stage_of(run: Run, terms: Terms) -> Stage:
    furthest = share(run, terms, binding(run, terms))
    return Stage((furthest >= MIDPOINT) + (furthest >= LAST_TENTH))


def verdict(run: Run, terms: Terms) -> Ending | Stage:
    """Between turns: why the run ends, or else the stage at which it goes on."""
    reached = run.reached(terms)
    if not reached:
        return max(run.stage, stage_of(run, terms))
    if Cap.USD in reached:
        return Ending.USD
    if Cap.TURNS in reached:
        return Ending.TURNS
    return Ending(reached[0]) if run.stage == Stage.WARNED else Stage.GRACE


def words(stage: Stage, run: Run, terms: Terms) -> str:
    cap = run.reached(terms)[0] if stage == Stage.GRACE else binding(run, terms)
    left = int(terms.caps[cap] - run.used(cap, terms))
    return " ".join(render("enclave", stage=stage.name, cap=cap, left=left).split())


def opening(*, again: bool) -> str:
    return render("enclave", stage=Stage.OPENING.name, again=again)
