"""A server's own settings."""

from zoneinfo import available_timezones

from bot.domain.errors import SoireeError
from bot.domain.people import Server
from bot.llm.budgets import today
from bot.storage import servers

from .house import House

ZONES = sorted(available_timezones() - {"localtime"})


async def set_zone(house: House, server: Server, typed: str) -> None:
    """By its name or its city, in any letter case."""
    key = typed.strip().replace(" ", "_").lower()
    found = [zone for zone in ZONES if zone.lower() == key] or [z for z in ZONES if z.lower().endswith(f"/{key}")]
    if len(found) != 1:
        raise SoireeError("That is not one time zone. Pick one from the list, such as Europe/Paris or Asia/Tokyo.")
    async with house.db.transaction() as tx:
        await servers.change(tx, server.id, zone_name=found[0])


async def set_gm_role(house: House, server: Server, role_id: int | None) -> None:
    async with house.db.transaction() as tx:
        await servers.change(tx, server.id, gm_role_id=role_id)


async def lift_caps(house: House, server: Server) -> float:
    """Until the server's midnight, which it gives."""
    until = today(house.clock(), server.zone)[1].timestamp()
    async with house.db.transaction() as tx:
        await servers.change(tx, server.id, caps_lifted_until=until)
    return until
