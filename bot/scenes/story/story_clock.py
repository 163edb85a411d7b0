"""A GM's hand on the story clock."""

from bot.domain.asides import defuse
from bot.domain.errors import SoireeError
from bot.domain.line import HOST, Kind, Way
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.domain.story_time import Moment, typed_moment, typed_skip
from bot.storage import lines, salons, ticks
from bot.storage.database import Transaction

from .. import conductor, host
from ..house import House
from . import story_time

NO_CLOCK = "This scene has no story clock. A game master can start one with `/clock set`."


async def set_to(house: House, salon: Salon, gm: Person, typed: str) -> Moment:
    async with house.db.transaction() as tx:
        now = await story_time.now(tx, await salons.get(tx, salon.id))
        moment = typed_moment(defuse(salon.server.masked(typed)), now)
        await announce(house, tx, salon.id, gm, moment)
    await conductor.proceed(house, salon.id)
    return moment


async def advance(house: House, salon: Salon, gm: Person, typed: str) -> Moment:
    skip = typed_skip(typed)
    async with house.db.transaction() as tx:
        if (now := await story_time.now(tx, await salons.get(tx, salon.id))) is None:
            raise SoireeError(NO_CLOCK)
        if (moment := now.after(skip)) == now:
            raise SoireeError(f"It is already {host.plain(str(now))}. Say how long, or `next morning` or the like.")
        await announce(house, tx, salon.id, gm, moment)
    await conductor.proceed(house, salon.id)
    return moment


async def announce(
    house: House, tx: Transaction, salon_id: int, gm: Person, moment: Moment, *, carried: bool = False
) -> None:
    """As a line of the story, so that the cast sees when it changed, and a rewind takes it back.

    The time that is `carried` from an earlier Salon is told like an arrival, which a rewind leaves."""
    details = {"way": Way.ALOUD if carried else Way.ANNOUNCEMENT, "account_id": gm.account_id}
    line_id = await lines.add(tx, salon_id, Kind.HOST, HOST, f"It is now {moment}.", house.clock(), **details)
    assert line_id, "only a player's message can be a line already"
    await ticks.add_setting(tx, line_id, moment)


async def stop(house: House, salon: Salon) -> None:
    if salon.clocked_through is None:
        raise SoireeError(NO_CLOCK)
    async with house.db.transaction() as tx:
        await ticks.clear(tx, salon.id)
