"""A game master reads and sets state."""

from typing import Any

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.line import GAME_MASTER, TABLE
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.domain.state import SHARED, Tier, find, keys_of, written
from bot.storage import state

from .. import conductor, host
from ..house import House


async def describe(house: House, salon: Salon) -> str:
    common, whole = [await state.known_to(house.db, salon, [viewer]) for viewer in (TABLE, GAME_MASTER)]
    rows = []
    for tier in SHARED:
        known, all_told = common.tiers[tier], whole.tiers[tier]
        rows += [f"**{tier.capitalize()}**"] * bool(known or all_told)
        for key in known | all_told:
            private = f" (changed in private to {_shown(all_told.get(key))})" * (all_told.get(key) != known.get(key))
            rows.append(f"- {host.plain(key)}: {_shown(known.get(key))}{private}")
    return "\n".join(rows) or "There is no state yet. `/state set` starts one, and gives the cast a tool for it."


def _shown(value: Any) -> str:
    return "nothing" if value is None else host.plain(written(value))


async def put(house: House, salon: Salon, gm: Person, tier: Tier | None, key: str, value: Any) -> Tier:
    """By default where the key already lives, which it gives. None clears it."""
    keys, whole = keys_of(key), await state.known_to(house.db, salon, [GAME_MASTER])
    tier = tier or next((each for each in SHARED if keys[0] in whole.tiers[each]), Tier.SCENE)
    if tier == Tier.SERVER and not gm.manages_server:
        raise NotAllowed("The server's state is for someone with Manage Server. Set the key for the campaign instead.")
    if value is None and find(whole.tiers[tier], keys) is None:
        raise SoireeError(f"The {tier}'s state has no such key. `/state show` lists them.")
    async with house.overruling(salon.id) as tx:
        # The rest of a list is written with it, and must not bring out what was put there in private.
        change = (await state.known_to(tx, salon, [TABLE])).change(tier, keys, value)
        await state.overrule(tx, salon, change, house.clock(), gm.account_id)
    conductor.wake(house, salon.id)
    return tier
