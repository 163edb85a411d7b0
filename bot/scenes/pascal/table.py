"""People's rolls, and the rules that a game master sets for them."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.domain.confidence import Party
from bot.domain.dice import DiceRules, Hearers, Results, Roll, Rollers
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.storage import missives, salons

from .. import conductor, cues, roles
from ..confidences import parties, private_post
from ..house import House
from ..safety import concierge
from . import reporting, rolling


class Showing(NamedTuple):
    """To whom the roller would have it shown."""

    secret: bool = False
    to: str | None = None


async def set_rules(house: House, salon: Salon, rules: DiceRules) -> None:
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, dice=rules.model_dump_json())


async def roll(house: House, salon: Salon, person: Person, what: str, reason: str, showing: Showing) -> Roll:
    return await play(
        house, salon, person, showing, lambda roller, hearers: rolling.roll(house, salon, roller, hearers, what, reason)
    )


async def play(
    house: House,
    salon: Salon,
    person: Person,
    showing: Showing,
    make: Callable[[Party, Hearers], Awaitable[Roll]],
    character_id: int | None = None,
) -> Roll:
    """The caller shows the roller a private result."""
    is_gm = roles.runs(person, salon.server, salon.campaign)
    if not is_gm:
        _check_may_roll(house, salon, person)
    # In an Enclave everyone counts as an onlooker.
    roller = (
        Party(name=person.name, account_id=person.account_id)
        if salon.unattended
        else await parties.of_person(house, salon, person)
    )
    to = parties.named(showing.to, await parties.in_scene(house, salon, person)) if showing.to else ()
    results, keepers = (Results.CHOSEN, ()) if is_gm else (salon.dice.results, tuple(salon.campaign.gm_ids))
    made = await make(roller, reporting.hearers_of(results, roller, to, secret=showing.secret, keepers=keepers))
    if made.words:
        await concierge.screen_private(house, salon, roller.name, person.account_id, made.words)
    # A turn in flight may have counted on the old state. A stopped call is paid for, so there is a limit.
    overrules = made.changes and not house.interruptions.claim(salon.server.id, person.account_id, house.clock())
    async with house.overruling(salon.id) if overrules else house.db.transaction() as tx:
        line_id = await reporting.save(house, tx, salon, made, character_id, account_id=person.account_id)
        await missives.spare(tx, salon.id, line_id, person.account_id)
    private_post.wake(house, salon.id)
    await conductor.proceed(house, salon.id)
    return made


def _check_may_roll(house: House, salon: Salon, person: Person) -> None:
    cues.check_attended(salon)
    rules = salon.dice
    if rules.players == Rollers.GAME_MASTERS and rules.role_id not in person.role_ids:
        further = f" and <@&{rules.role_id}>" if rules.role_id else ""
        raise NotAllowed(f"Only game masters{further} roll here. Ask one to roll for you.")
    if salon.state != State.OPEN:
        raise SoireeError(f"The Salon is {salon.state}, so nothing was rolled.")
    if wait := house.rolls.claim(salon.server.id, person.account_id, house.clock()):
        raise SoireeError(f"That is a great many rolls in a minute. Try again in {wait + 0.5:.0f} s.")
