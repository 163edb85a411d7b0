"""Caps, tallies and endings, in words for people."""

from datetime import datetime

from bot.domain.enclave import Cap, Ending, Run, Terms
from bot.domain.spending import Unit
from bot.llm.budgets import amount
from bot.scenes.host import listed

ENDINGS = {
    Ending.TURNS: "it reached its cap on turns",
    Ending.TOKENS: "it reached its cap on tokens",
    Ending.MINUTES: "it reached its cap on minutes",
    Ending.USD: "too little was left of its dollars for another turn",
    Ending.PASSES: "nobody had anything to add",
    Ending.FAULT: "a fault kept it from going on",
    Ending.STOPPED: "a game master stopped it",
    Ending.CLOSED: "the Enclave was closed, or its thread deleted",
}


def moment(at: datetime, style: str = "f") -> str:
    """Discord shows it in each reader's own time."""
    return f"<t:{at.timestamp():.0f}:{style}>"


def quantity(cap: Cap, value: float, terms: Terms) -> str:
    if cap == Cap.USD:
        return amount(Unit.USD, value)
    unit = f"dear {cap}" if cap == Cap.TOKENS and terms.dear_only else str(cap)
    return f"{int(value):,} {unit.removesuffix('s') if int(value) == 1 else unit}"


def caps(terms: Terms) -> str:
    return ", or ".join(quantity(cap, limit, terms) for cap, limit in terms.caps.items())


def cost(run: Run, terms: Terms) -> str:
    def used(cap: Cap) -> str:
        return quantity(cap, run.used(cap, terms), terms)

    took = [used(Cap.TURNS), used(Cap.TOKENS), used(Cap.MINUTES) if run.seconds >= 60 else f"{run.seconds:.0f} s"]
    if run.usd is None:
        return listed(took) + ", at an unknown price" * bool(run.dear_tokens)
    return listed([*took, used(Cap.USD)])
