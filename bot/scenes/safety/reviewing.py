"""Players' reports, and a person's decision on what was flagged or held."""

from bot.domain.errors import SoireeError
from bot.domain.line import GAME_MASTER, Line, Viewer
from bot.domain.people import Person
from bot.domain.safety import Flag
from bot.domain.salon import Salon
from bot.storage import confidences, flags, lines, views

from .. import conductor, cues, revisions, roles
from ..confidences import secrets
from ..house import House
from . import concierge, logbook, rounds

REPORTABLE = 100


async def told_to(house: House, salon: Salon, person: Person) -> list[Line]:
    """The private lines that a player can report, newest first."""
    said = await confidences.in_salon(house.db, Viewer(account_id=person.account_id), salon.id, REPORTABLE)
    return [line for line in reversed(said) if line.account_id != person.account_id]


async def report(house: House, salon: Salon, person: Person, line: Line, reason: str) -> None:
    cues.claim_request(house, person)
    flag = rounds.flag_for(house, line, " ".join(reason.split()), reporter_id=person.account_id)
    what = concierge.described(flag)
    async with house.db.transaction() as tx:
        if not await logbook.raise_flag(house, tx, salon, flag, f"<@{person.account_id}> reports {what}."):
            raise SoireeError("You have already reported that line, and the moderators have it.")


async def waiting(house: House, salon: Salon, person: Person) -> list[Flag]:
    return await flags.open_in(house.db, salon.id, private_too=roles.runs(person, salon.server, salon.campaign))


async def decide(house: House, salon: Salon, person: Person, flag_id: int, *, allow: bool) -> None:
    """Allowing lets in what was held, and leaves alone what was only flagged. Refusing takes either out."""
    flag = next((each for each in await waiting(house, salon, person) if each.id == flag_id), None)
    if flag is None:
        raise SoireeError("That has already been dealt with.")
    if flag.turn_id:
        await secrets.decide(house, salon, flag.turn_id, post=allow)
        return
    assert flag.line_id, "it is of a line or of a reply"
    line = await views.line(house.db, GAME_MASTER, salon.id, flag.line_id)
    async with house.db.transaction() as tx:
        if await flags.settle(tx, flag.id) and flag.withheld and allow:
            await lines.overwrite(tx, flag.line_id, flag.text)
    if not allow and line:
        await revisions.strike(house, salon, line)
    elif not allow and flag.withheld:
        await revisions.remove_messages_of(house, salon, flag.line_id)
    await conductor.proceed(house, salon.id)
