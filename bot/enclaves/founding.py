"""Opening an Enclave, and changing its terms."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.domain.character import Character
from bot.domain.enclave import Stage, Terms
from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.prose import is_blank
from bot.domain.salon import Salon, Seat
from bot.prompting.brief import GUEST
from bot.prompting.macros import expand
from bot.scenes import campaigns, conductor, host, running
from bot.scenes.campaigns import Room
from bot.scenes.chronicle import staff
from bot.scenes.house import House
from bot.storage import enclaves, runs, salons

from . import cron, fitness, marks, phrasing, sittings, timetable


class Plan(NamedTuple):
    """Checked, so that no thread is opened for an Enclave that would be refused."""

    seats: tuple[Seat, ...]
    topic: str
    terms: Terms


async def named(house: House, server_id: int, typed: str) -> list[Character]:
    """From names with commas between them, which may also have commas in them."""
    cast, _ = await house.cast.survey(server_id)
    pieces, found = [piece.strip() for piece in typed.replace("，", ",").split(",") if piece.strip()], []
    whole = {_key(character.name.split(",")) for character in cast}
    while pieces:
        taken = next((count for count in (4, 3, 2) if _key(pieces[:count]) in whole), 1)
        found.append(await house.cast.pick(cast, ", ".join(pieces[:taken]), "in this server's cast"))
        del pieces[:taken]
    return found


def _key(pieces: Sequence[str]) -> tuple[str, ...]:
    return tuple(piece.strip().casefold() for piece in pieces)


async def plan(
    house: House, here: Salon | None, cast: Sequence[Character], topic: str, terms: Terms, profile: str | None = None
) -> Plan:
    terms = _checked(house, terms)
    seats = tuple({character.id: _seat(house, here, character, profile) for character in cast}.values())
    fitness.check_cast(house.profiles, seats, terms)
    for seat in seats:
        await house.cast.sheet(seat.character)  # so that a broken vault is named
    return Plan(seats, checked_topic(topic), terms)


def checked_topic(topic: str) -> str:
    if is_blank(topic):
        raise SoireeError("Give them something to talk about, as in `topic: The parcel has no name on it.`")
    return topic.strip()


def _checked(house: House, terms: Terms) -> Terms:
    fitness.check_terms(terms)
    return terms.model_copy(update={"cron": cron.checked(terms.cron, house.clock())})


def _seat(house: House, here: Salon | None, character: Character, profile: str | None) -> Seat:
    """As the character sits in the Salon from which the Enclave is opened, but never with a courier."""
    seat = (here and here.seat_of(character.id)) or Seat(character=character)
    if profile is not None:
        profile = house.profiles.get(profile).name
    elif seat.profile in house.profiles.names and not house.profiles.is_courier(seat.profile):
        profile = seat.profile
    return Seat(character=character, profile=profile, prompt=seat.prompt, talkativeness=seat.talkativeness)


async def found(house: House, gm: Person, room: Room, campaign: str | None, planned: Plan) -> Salon:
    """With no schedule, its first run begins at once."""
    terms = planned.terms
    async with house.db.transaction() as tx:
        campaign_id, _ = await campaigns.for_room(tx, gm, room, campaign)
        salon = await salons.create(
            tx,
            gm.server_id,
            campaign_id,
            room.place,
            private_thread=room.private_thread,
            after_message=room.last_message_id,
        )
        await salons.change(tx, salon.id, unattended=True, begun=True, scenario=planned.topic)
        for seat in planned.seats:
            await salons.save_seat(tx, salon.id, seat)
        await enclaves.create(tx, salon, room.name, terms)
        await timetable.plan(tx, salon, terms.cron, house.clock())
        cast = host.listed(host.plain(seat.character.name) for seat in planned.seats)
        text = (
            f"This thread is an Enclave, where {cast} talk by themselves. They do not hear what anyone writes here.\n"
            f"**The topic**\n{expand(planned.topic, char=cast, user=GUEST, seed=salon.id)}"
        )
        await host.notice(house, tx, salon.id, text)
        told = await host.disclose(house, tx, campaign_id)
        if not terms.cron:
            await sittings.begin(house, tx, salon, await enclaves.get(tx, salon.id), "The first run begins.")
    house.salon_ids[room.place.channel_id] = salon.id
    await conductor.proceed(house, *{salon.id, *told})
    return salon


async def amend(house: House, salon: Salon, **changes: Any) -> None:
    """A run that is under way keeps its tallies, and follows the new terms from its next turn."""
    async with house.db.transaction() as tx:
        salon = await running.unless_closed(tx, salon)
        before = await enclaves.get(tx, salon.id)
        terms = _checked(house, before.terms.model_copy(update=changes))
        if terms.usd and terms.usd != before.terms.usd:
            fitness.check_cast(house.profiles, salon.present, terms)
        if terms.cron != before.terms.cron:
            await timetable.forgo(tx, salon, before, house.clock())
            await timetable.plan(tx, salon, terms.cron, house.clock())
        await enclaves.change(tx, salon.id, **terms.model_dump())
        await runs.release_staff(tx, salon.id)
        if (run := before.live_run) and (terms.caps, terms.dear_only) != (before.terms.caps, before.terms.dear_only):
            # With more room, the Host has the marks to make again.
            if not (run.stage == Stage.GRACE and run.reached(terms)):
                await runs.change(tx, run.id, stage=min(run.stage, marks.stage_of(run, terms)))
            await host.notice(house, tx, salon.id, f"The run now ends at {phrasing.caps(terms)}.")
    house.director.show(salon.id)
    staff.wake(house, salon.id)
    await conductor.proceed(house, salon.id)
