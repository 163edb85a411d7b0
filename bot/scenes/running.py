"""Opening, pausing and closing a Salon, and picking all of them up after a restart."""

from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.salon import Length, Pace, Salon, State
from bot.storage import missives, salons, turns
from bot.storage import outbox as parcels
from bot.storage.database import Transaction
from bot.turns import floor as floors

from . import campaigns, conductor, host, outbox, staff
from .campaigns import Room
from .house import House


async def open_salon(house: House, gm: Person, room: Room, campaign: str | None) -> tuple[Salon, bool]:
    """Gives the Salon, and whether its campaign is new."""
    async with house.db.transaction() as tx:
        if await salons.in_channel(tx, room.place.channel_id):
            raise SoireeError("A Salon is already open here. `/salon panel` sets it up, and `/salon close` ends it.")
        campaign_id, is_new = await campaigns.for_room(tx, gm, room, campaign)
        salon = await salons.create(
            tx,
            gm.server_id,
            campaign_id,
            room.place,
            private_thread=room.private_thread,
            after_message=room.last_message_id,
        )
        await host.notice(house, tx, salon.id, "This channel is now a Salon. `/help` says how to play.")
        told = await host.disclose(house, tx, campaign_id)
    house.salon_ids[room.place.channel_id] = salon.id
    await conductor.proceed(house, *told)
    return salon, is_new


async def pause(house: House, salon: Salon, by: Person) -> None:
    async with house.overruling(salon.id) as tx:
        salon = await _unless_closed(tx, salon)
        if salon.state == State.PAUSED:
            raise SoireeError("The Salon is already paused. `/salon resume` goes on.")
        floor = floors.rest(salon.floor)
        await salons.change(tx, salon.id, state=State.PAUSED, floor=floor.model_dump_json())
        await turns.drop_cues(tx, salon.id)
        text = f"<@{by.account_id}> has paused the Salon. What you say is kept, and answered when it resumes."
        await host.notice(house, tx, salon.id, text)
    await conductor.proceed(house, salon.id)


async def resume(house: House, salon: Salon) -> None:
    async with house.db.transaction() as tx:
        if (await _unless_closed(tx, salon)).state != State.PAUSED:
            raise SoireeError("The Salon is not paused.")
        await salons.change(tx, salon.id, state=State.OPEN)
        await host.notice(house, tx, salon.id, "The Salon resumes.")
    await conductor.proceed(house, salon.id)


async def close(house: House, salon: Salon) -> None:
    async with house.overruling(salon.id) as tx:
        await _unless_closed(tx, salon)
        await salons.change(tx, salon.id, state=State.CLOSED)
        await turns.drop_cues(tx, salon.id)
        await host.notice(house, tx, salon.id, "The Salon is closed. Nothing said here from now on is stored or sent.")
        told = await host.disclose(house, tx, salon.campaign.id)
    house.salon_ids.pop(salon.place.channel_id, None)
    await conductor.proceed(house, salon.id, *told)


async def _unless_closed(tx: Transaction, salon: Salon) -> Salon:
    """As it stands now, since two people may give commands at the same moment."""
    salon = await salons.get(tx, salon.id)
    if salon.state == State.CLOSED:
        raise SoireeError("The Salon has been closed. `/salon open` starts another.")
    return salon


async def channel_gone(house: House, channel_id: int) -> None:
    for salon in await salons.under(house.db, channel_id):
        await outbox.abandon(house, salon.id, salon.place)


async def adjust(house: House, salon: Salon, pace: Pace | None, length: Length | None, chain_cap: int | None) -> Salon:
    new_pace = pace is not None and pace != salon.pace
    async with house.overruling(salon.id) if new_pace else house.db.transaction() as tx:
        now = await _unless_closed(tx, salon)
        await salons.change(
            tx, salon.id, pace=pace or now.pace, length=length or now.length, chain_cap=chain_cap or now.chain_cap
        )
        if new_pace:
            await salons.change(tx, salon.id, floor=floors.start_afresh(now.floor).model_dump_json())
            await host.notice(house, tx, salon.id, _PACES[pace or now.pace])
        salon = await salons.get(tx, salon.id)
    await conductor.proceed(house, salon.id)
    return salon


_PACES = {
    Pace.LIVELY: "The cast now answers every line that is not meant for another player.",
    Pace.ADDRESSED: "The cast now answers only when named or replied to.",
    Pace.NUDGED: "The cast now speaks only when called on with `/nudge`.",
    Pace.ROUND: "The cast now answers once all the last round's players have posted, or on a `/nudge`.",
}


async def recover(house: House) -> None:
    """Put the records in order after any kind of stop."""
    async with house.db.transaction() as tx:
        await turns.cancel_asking(tx)
        await parcels.doubt_all(tx)
        await missives.doubt(tx)
        running = await salons.running(tx)
        # The operator may have changed providers meanwhile.
        for campaign_id in {salon.campaign.id for salon in running}:
            await host.disclose(house, tx, campaign_id)
    house.salon_ids.update({salon.place.channel_id: salon.id for salon in running})
    await staff.resume(house)
