"""What a server's Enclaves may spend in a day."""

from bot.domain.people import Server
from bot.llm.budgets import amount
from bot.scenes import conductor
from bot.scenes.house import House
from bot.storage import runs, servers


async def set_tokens(house: House, server: Server, tokens: int) -> None:
    async with house.db.transaction() as tx:
        await servers.change(tx, server.id, enclave_tokens=tokens)


async def rouse(house: House, server_id: int) -> None:
    """The caps or the day have changed, so the runs that rest try again."""
    async with house.db.transaction() as tx:
        salon_ids = await runs.cut_rests_short(tx, server_id, house.clock())
    for salon_id in salon_ids:
        conductor.wake(house, salon_id)


async def report(house: House, server: Server) -> str:
    parts = []
    for budget in house.caps.for_enclaves(server, house.clock()):
        unit = budget.meter.unit
        cap = f"of {amount(unit, budget.limit)}" if budget.limit else "with no cap"
        parts.append(f"{amount(unit, await house.models.gate.spent(budget.meter))} {cap}")
    return f"Of these, in Enclaves: {', and '.join(parts)}."
