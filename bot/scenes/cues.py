"""Calling on a character."""

from bot.domain.asides import defuse
from bot.domain.enclave import Cap
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.line import Kind, Line, Way
from bot.domain.people import Person
from bot.domain.prose import is_blank
from bot.domain.salon import Salon, Seat, State
from bot.domain.turn import CueKind
from bot.storage import enclaves, lines, runs, salons, turns
from bot.storage.database import Transaction

from . import conductor, patience, roles
from .house import House


async def nudge(house: House, salon: Salon, person: Person, seat: Seat, *, later: bool = False) -> None:
    """Next, or after those who are owed a turn."""
    if salon.state == State.PAUSED:
        raise SoireeError("The Salon is paused. A game master or moderator can use `/salon resume`.")
    _check_present(seat)
    # In an Enclave the run takes it up as one of its own turns, so that it counts.
    await _cue(house, salon, person, CueKind.QUEUE if later or salon.unattended else CueKind.NUDGE, seat, None, "")


async def regenerate(house: House, salon: Salon, person: Person, line: Line, hint: str = "") -> None:
    await check_answers(house, salon, person, line)
    if line.way != Way.ALOUD:
        raise SoireeError("An answer that Carina carried cannot be regenerated. Ask again.")
    seat = salon.seat_of(line.character_id)
    if seat is None:
        raise SoireeError(f"{line.speaker} no longer has a seat. Use `/salon seat` first.")
    await _cue(house, salon, person, CueKind.REGENERATE, seat, line.id, hint)


async def check_answers(house: House, salon: Salon, person: Person, line: Line) -> None:
    """A GM may have any line said anew; a player, the answer to their own."""
    if roles.runs(person, salon.server, salon.campaign):
        return
    if line.turn_id is None or person.account_id not in (await turns.get(house.db, line.turn_id)).asker_ids:
        raise NotAllowed(
            "You can regenerate only an answer to your own line, and not once a game master has edited it."
        )
    if salon.state == State.PAUSED:
        raise NotAllowed("The Salon is paused, so only a game master can change a line.")


async def speak_as(house: House, salon: Salon, gm: Person, seat: Seat, text: str) -> None:
    _check_present(seat)
    character = seat.character
    details = {"character_id": character.id, "account_id": gm.account_id, "speaks": True}
    text = salon.server.masked(check_words(text))
    async with house.db.transaction() as tx:
        await lines.add(tx, salon.id, Kind.CHARACTER, character.name, text, house.clock(), **details)
    await conductor.proceed(house, salon.id)


def check_attended(salon: Salon) -> None:
    if salon.unattended:
        raise NotAllowed("In an Enclave the cast hears no player. A game master can reach them with `/inform`.")


async def claim_round(house: House, salon: Salon, person: Person) -> None:
    check_attended(salon)
    if not roles.runs(person, salon.server, salon.campaign):
        await roles.check_plays(house, person, salon.server, salon)
        if wait := await patience.for_quota(house, salon, [person.account_id]):
            renews = house.clock().timestamp() + wait
            raise SoireeError(f"You have had this server's share of answers for today. It renews <t:{renews:.0f}:R>.")
        if wait := house.rate_limit.claim(salon.server.id, person.account_id, house.clock()):
            raise SoireeError(f"You have set off many answers this minute. Try again in {wait + 0.5:.0f} s.")


def claim_request(house: House, person: Person) -> None:
    if wait := house.requests.claim(person.server_id, person.account_id, house.clock()):
        raise SoireeError(f"That is a great many in a short time. Try again in {wait / 60 + 0.5:.0f} min.")


def check_words(text: str) -> str:
    if is_blank(text):
        raise SoireeError("A line needs some words.")
    return text.strip()


def _check_present(seat: Seat) -> None:
    if not seat.present:
        raise SoireeError(f"{seat.character.name} is absent. A game master can bring them back with `/salon seat`.")


async def _cue(
    house: House, salon: Salon, person: Person, kind: CueKind, seat: Seat, line_id: int | None, hint: str
) -> None:
    await house.cast.sheet(seat.character)  # so that whoever asks is told of a broken vault
    steers_enclave = salon.unattended and roles.runs(person, salon.server, salon.campaign)
    if not steers_enclave:
        await claim_round(house, salon, person)
    async with house.db.transaction() as tx:
        if steers_enclave:
            await _check_caps(tx, salon, kind)
        if not await turns.add_cue(
            tx, salon, kind, seat.character.id, person.account_id, line_id, defuse(" ".join(hint.split()))
        ):
            raise SoireeError(f"{seat.character.name} has already been asked, and will answer shortly.")
    conductor.wake(house, salon.id)


async def _check_caps(tx: Transaction, salon: Salon, kind: CueKind) -> None:
    """A line that is said anew is charged to the latest run, whose tokens are checked between one and the next."""
    enclave = await enclaves.get(tx, salon.id)
    if kind != CueKind.REGENERATE:
        if enclave.live_run is None:
            raise SoireeError("No run is under way. `/enclave start` begins one.")
    elif enclave.run is None or Cap.TOKENS in (await runs.recount(tx, enclave.run.id)).reached(enclave.terms):
        raise SoireeError("No run has tokens left for that. Use `/enclave edit` or `/enclave start`, or edit the line.")
    elif any(cue.kind == kind for cue in (await salons.get(tx, salon.id)).cues):
        raise SoireeError("A line is already being said anew. Try again when it is done.")
