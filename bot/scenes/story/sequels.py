"""Continuing a scene in another channel, and merging one scene into another. `backstory` reads what they link."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.salon import MAX_SEATS, Salon, Seat, State
from bot.domain.source import Source
from bot.storage import flags, held, salons, sequels, turns, wardrobe
from bot.storage.database import Reader, Transaction
from bot.turns import floor as floors

from .. import conductor, host, running
from ..campaigns import Room
from ..house import House
from . import story_clock, story_time
from .backstory import MOST_MERGED


class Readers(NamedTuple):
    """How the people who can read the two channels compare."""

    none_new: bool
    none_left_out: bool


async def check_continuing(db: Reader, salon: Salon, room: Room) -> None:
    _check_played(salon)
    if await salons.in_channel(db, room.place.channel_id):
        raise SoireeError("A Salon is open there. Choose another channel, or use `/salon merge` in that one.")
    if room.age_restricted != salon.campaign.age_restricted:
        wanted = "an age-restricted" if salon.campaign.age_restricted else "an all-ages"
        raise SoireeError(f"Age-restricted and all-ages channels never share a campaign. Choose {wanted} channel.")
    await _check_nothing_waits(db, salon)


async def go_on(house: House, salon: Salon, gm: Person, room: Room, readers: Readers) -> None:
    """One transaction closes the old Salon and opens the new."""
    async with house.overruling(salon.id) as tx:
        old = await running.unless_closed(tx, salon)
        await check_continuing(tx, old, room)
        new = await salons.create(
            tx,
            old.server.id,
            old.campaign.id,
            room.place,
            private_thread=room.private_thread,
            after_message=room.last_message_id,
        )
        through = await sequels.newest_line(tx)
        await sequels.hand_on(tx, old.id, new.id)
        await _bring(tx, old, new, old.cast)
        # Among other readers, a round could wait for someone who is not there.
        floor = floors.rest(old.floor) if all(readers) else floors.start_afresh(old.floor)
        await salons.change(tx, new.id, floor=floor.but(heard_through=through).model_dump_json())
        source = Source(salon_id=old.id, through=through, merged=False, shared=readers.none_new)
        await sequels.set_sources(tx, new.id, [*_brought(old.sources, readers), source])
        await salons.change(tx, old.id, state=State.CLOSED)
        await turns.drop_cues(tx, old.id)

        where = f"in <#{new.place.channel_id}>" if readers.none_left_out else "elsewhere"
        await host.notice(
            house, tx, old.id, f"The scene goes on {where}. Nothing said here is stored or sent any more."
        )
        whence = f"<#{old.place.channel_id}>" if readers.none_new else "elsewhere"
        cast = host.plain(host.listed(seat.character.name for seat in old.present))
        text = f"This channel is now a Salon. The scene goes on from {whence}, with {cast}. `/help` says how to play."
        await host.notice(house, tx, new.id, text + " It is still paused." * (old.state == State.PAUSED))
        told = await host.disclose(house, tx, old.campaign.id)
        if moment := await story_time.now(tx, old):
            await story_clock.announce(house, tx, new.id, gm, moment, carried=True)
    house.salon_ids.pop(old.place.channel_id, None)
    house.salon_ids[new.place.channel_id] = new.id
    await conductor.proceed(house, *{old.id, new.id, *told})


async def to_merge(db: Reader, salon: Salon, channel_id: int) -> Salon:
    source_id = await sequels.last_in(db, salon.campaign.id, channel_id, salon.id)
    if source_id is None:
        raise SoireeError("This campaign has no other Salon there. `/campaign list` shows its channels.")
    _check_merging(salon, source := await salons.get(db, source_id))
    return source


async def merge(house: House, salon: Salon, channel_id: int, readers: Readers, *, close: bool) -> None:
    async with house.db.transaction() as tx:
        salon = await running.unless_closed(tx, salon)
        other = await to_merge(tx, salon, channel_id)
        if close := close and other.state != State.CLOSED:
            await _check_nothing_waits(tx, other)
        await sequels.set_sources(tx, salon.id, await _joined(tx, salon, other, readers))
        arriving = newcomers(salon, other)
        await _bring(tx, other, salon, (seat.model_copy(update={"narrates": False}) for seat in arriving))
        names = host.listed(seat.character.name for seat in arriving)
        await host.announce(house, tx, salon.id, f"Another scene joins this one{f', with {names}' * bool(arriving)}.")
        if readers.none_new:
            text = f"The scene from <#{channel_id}> is merged into this one. `/recap` has both."
            await host.notice(house, tx, salon.id, text)
        if readers.none_left_out and other.state != State.CLOSED:
            await host.notice(house, tx, other.id, f"The story so far has joined that in <#{salon.place.channel_id}>.")
        told = await host.disclose(house, tx, salon.campaign.id)
    if close:
        await running.close(house, other)
    await conductor.proceed(house, *{salon.id, other.id, *told})


async def crowded_out(db: Reader, salon: Salon, other: Salon) -> list[Salon]:
    """The merged scenes that one of the two tells the cast of, and the two together would not."""
    merged = [each.salon_id for each in await _joined(db, salon, other, Readers(True, True)) if each.merged]
    told = [[each.salon_id for each in scene.sources if each.merged][-MOST_MERGED:] for scene in (salon, other)]
    return [await salons.get(db, each) for each in merged[:-MOST_MERGED] if any(each in ids for ids in told)]


def newcomers(salon: Salon, other: Salon) -> list[Seat]:
    return [seat for seat in other.present if not salon.seat_of(seat.character.id)]


def _check_merging(salon: Salon, other: Salon) -> None:
    _check_played(salon)
    _check_played(other)
    if any(each.salon_id == other.id and not each.merged for each in salon.sources):
        raise SoireeError("This scene continues that one, and has its story already.")
    if other.mature and not salon.mature:
        raise SoireeError("That Salon is mature, and this one is not. Use `/limits rating` here first.")
    if (seats := len(salon.cast) + len(newcomers(salon, other))) > MAX_SEATS:
        raise SoireeError(f"That would take {seats} seats, and a Salon has {MAX_SEATS}. Use `/salon unseat` first.")


def _check_played(salon: Salon) -> None:
    if salon.unattended or salon.owner_id:
        what = "An Enclave" if salon.unattended else "A player's chat"
        raise SoireeError(f"{what} cannot be continued or merged. Its characters remember it within its campaign.")


async def _check_nothing_waits(db: Reader, salon: Salon) -> None:
    """Closing the Salon would lose these."""
    where = f"<#{salon.place.channel_id}>"
    if salon.pending.dispatches:
        raise SoireeError(f"A turn in {where} waits for its courier. Paste or cancel it first: `/courier` finds it.")
    if salon.pending.errands:
        raise SoireeError(f"A whisper or question in {where} has yet to be answered. Try again once it has been.")
    if await held.of_salon(db, salon.id):
        raise SoireeError(f"A reply in {where} is held. Post or drop it with `/line held` there first.")
    if await flags.open_in(db, salon.id, private_too=True):
        raise SoireeError(f"A line in {where} is reported or flagged. Decide with `/moderate review` there first.")


async def _bring(tx: Transaction, old: Salon, new: Salon, seats: Iterable[Seat]) -> None:
    dressings = await wardrobe.dressings(tx, old.id)
    for seat in seats:
        await salons.save_seat(tx, new.id, seat)
        if dressing := dressings.get(seat.character.id):
            await wardrobe.add(tx, new, seat.character.id, dressing.worn)


def _brought(sources: Iterable[Source], readers: Readers) -> list[Source]:
    return [each.model_copy(update={"shared": each.shared and readers.none_new}) for each in sources]


async def _joined(db: Reader, salon: Salon, other: Salon, readers: Readers) -> list[Source]:
    """With all that the other had taken in. Each is there once, and none that either scene tells as its own."""
    own = {salon.id, *(each.salon_id for each in (*salon.sources, *other.sources) if not each.merged)}
    source = Source(salon_id=other.id, through=await sequels.newest_line(db), merged=True, shared=readers.none_new)
    found = sorted((*_brought(other.sources, readers), *salon.sources, source), key=_age)
    merged = {each.salon_id: each for each in found if each.merged and each.salon_id not in own}
    return [*(each for each in salon.sources if not each.merged), *sorted(merged.values(), key=_age)]


def _age(source: Source) -> int:
    return source.through
