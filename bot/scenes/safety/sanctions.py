"""Muting a player for a while, or banning them until further notice."""

from datetime import timedelta

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import players, sanctions
from bot.storage.sanctions import Sanction

from .. import roles
from ..house import House
from ..players import personas
from . import logbook


def _scope(salon: Salon, by: Person, *, everywhere: bool) -> tuple[int, str]:
    if not everywhere:
        return salon.campaign.id, f"the campaign of <#{salon.place.channel_id}>"
    if not (by.manages_server or by.moderates_server):
        raise NotAllowed("For every Salon, that takes Manage Messages in the whole server. Leave out `everywhere`.")
    return players.EVERYWHERE, "every Salon"


async def impose(
    house: House, salon: Salon, by: Person, target: Person, span: timedelta | None, *, everywhere: bool
) -> str:
    """Gives what was done, in words."""
    campaign_id, where = _scope(salon, by, everywhere=everywhere)
    if target.manages_server or target.account_id == by.account_id or roles.runs(target, salon.server, salon.campaign):
        raise NotAllowed("That cannot be done to yourself, to this campaign's game masters, or to a manager.")
    until = (house.clock() + span).timestamp() if span else None
    async with house.db.transaction() as tx:
        await sanctions.impose(tx, salon.server.id, Sanction(target.account_id, campaign_id, until))
    await personas.stop_waiting_for(house, salon.server.id, target.account_id)
    done = f"<@{target.account_id}> is " + (
        f"muted in {where} until <t:{until:.0f}:f>." if until else f"banned from {where}."
    )
    await logbook.note(house, salon.server, f"<@{by.account_id}>: {done}")
    return done


async def lift(house: House, salon: Salon, by: Person, account_id: int, *, everywhere: bool) -> str:
    campaign_id, where = _scope(salon, by, everywhere=everywhere)
    async with house.db.transaction() as tx:
        if not await sanctions.lift(tx, salon.server.id, account_id, campaign_id):
            raise SoireeError(f"<@{account_id}> has no mute or ban for {where}. `/moderate list` shows who has.")
    done = f"<@{account_id}>'s mute or ban for {where} is lifted."
    await logbook.note(house, salon.server, f"<@{by.account_id}>: {done}")
    return done
