"""People's rolls, and the rules that a game master sets for them."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from bot.domain.confidence import Party
from bot.domain.dice import DiceRules, Hearers, Results, Roll, Rollers
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.line import TABLE, Kind, Line
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.prompting.transcript import Labels
from bot.storage import missives, salons

from .. import conductor, cues, roles
from ..confidences import parties, private_post
from ..house import House
from ..safety import concierge
from ..story import backstory
from . import dice, reporting, rolling


class Showing(NamedTuple):
    """To whom the roller would have it shown."""

    secret: bool = False
    to: str | None = None


async def set_rules(house: House, salon: Salon, rules: DiceRules) -> None:
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, dice=rules.model_dump_json())


async def roll(house: House, salon: Salon, person: Person, what: str, reason: str, showing: Showing) -> Roll:
    make = partial(rolling.roll, house, salon, what=what, reason=reason, chance=dice.draw(house.chance))
    return await play(house, salon, person, showing, make)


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
    hearers = reporting.hearers_of(results, roller, to, secret=showing.secret, keepers=keepers)
    made = await make(await _told_apart(house, salon, roller), hearers)
    if made.words:
        await concierge.screen_private(house, salon, roller.name, person.account_id, made.words)
    # A turn in flight may have counted on the old state. A stopped call is paid for, so there is a limit.
    overrules = made.adjustments and not house.interruptions.claim(salon.server.id, person.account_id, house.clock())
    async with house.overruling(salon.id) if overrules else house.db.transaction() as tx:
        line_id = await reporting.save(house, tx, salon, made, character_id, account_id=person.account_id)
        await missives.spare(tx, salon.id, line_id, person.account_id)
    private_post.wake(house, salon.id)
    await conductor.proceed(house, salon.id)
    return made


async def _told_apart(house: House, salon: Salon, roller: Party) -> Party:
    """As in a prompt, so that nobody rolls for another by taking their name."""
    heard = await backstory.latest(house.db, TABLE, salon, parties.RECENT_LINES)
    own = Line(
        id=0,
        salon_id=salon.id,
        audience_id=0,
        kind=Kind.PLAYER,
        speaker=roller.name,
        account_id=roller.account_id,
        text="",
        said_at=house.clock(),
    )
    label = Labels([*heard, own], (seat.character.name for seat in salon.cast)).of(own)
    return roller.model_copy(update={"name": label})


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
