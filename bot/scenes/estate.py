"""A server's own settings."""

import re
from typing import Any
from zoneinfo import available_timezones

from bot.domain.blocked_words import stem
from bot.domain.errors import SoireeError
from bot.domain.people import Server
from bot.domain.safety import Mode, Rules
from bot.llm.budgets import today
from bot.storage import salons, servers

from . import conductor
from .house import House

MOST_BLOCKED_WORDS = 2000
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


async def set_rules(house: House, server_id: int, **changes: Any) -> Rules:
    """What is None stays as it is."""
    async with house.db.transaction() as tx:
        given = {name: value for name, value in changes.items() if value is not None}
        rules = Rules.model_validate((await servers.get(tx, server_id)).rules.model_dump() | given)
        await servers.change(tx, server_id, rules=rules.model_dump_json())
    # A round may be waiting for a quota that has now been raised.
    for salon in await salons.of_server(house.db, server_id) if "daily_answers" in given else ():
        conductor.wake(house, salon.id)
    return rules


async def set_safety(house: House, server: Server, log_channel_id: int | None, mode: Mode | None) -> None:
    """A log of 0 is none."""
    if mode in (Mode.HOLD, Mode.ROUTE) and not house.profiles.concierge:
        raise SoireeError(f"To {mode}, the Concierge needs a classifier. The operator can set SOIREE_CONCIERGE_MODEL.")
    if mode == Mode.ROUTE and not house.profiles.mature:
        raise SoireeError("There is no profile to route to. The operator can give one `mature = true`.")
    await set_rules(house, server.id, log_channel_id=log_channel_id, concierge=mode)


async def block_words(house: House, server_id: int, typed: str) -> Rules:
    cells = (" ".join(each.split()).strip('"“” ') for each in re.split(r"[,，、;；\t\n]", typed))
    entries = {entry.casefold(): entry for entry in cells if stem(entry)}
    if len(entries) > MOST_BLOCKED_WORDS:
        raise SoireeError(f"A server can block {MOST_BLOCKED_WORDS:,} words. Use `*`, as in `darn*`, to cover several.")
    return await set_rules(house, server_id, blocked_words=tuple(entries.values()))


async def lift_caps(house: House, server: Server) -> float:
    """Until the server's midnight, which it gives."""
    until = today(house.clock(), server.zone)[1].timestamp()
    async with house.db.transaction() as tx:
        await servers.change(tx, server.id, caps_lifted_until=until)
    return until
