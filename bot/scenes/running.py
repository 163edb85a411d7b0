"""Opening, pausing and closing a Salon, and picking all of them up after a restart."""

from bot.characters import arrivals
from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.salon import Length, Pace, Salon, State
from bot.storage import enclaves, flags, missives, salons, turns
from bot.storage import outbox as parcels
from bot.storage.database import Transaction
from bot.turns import floor as floors

from . import campaigns, conductor, host, outbox
from .campaigns import Room
from .chronicle import staff
from .house import House
from .safety import rounds


async def open_salon(house: House, gm: Person, room: Room, campaign: str | None) -> tuple[Salon, bool]:
    """Gives the Salon, and whether its campaign is new."""
    async with house.db.transaction() as tx:
        if await salons.in_channel(tx, room.place.channel_id):
            raise SoireeError("A Salon is already open here. `/salon panel` sets it up, and `/salon close` ends it.")
        campaign_id, is_new = await campaigns.for_room(tx, gm, room, campaign)
        salon, told = await furnish(house, tx, gm.server_id, campaign_id, room)
    house.salon_ids[room.place.channel_id] = salon.id
    await conductor.proceed(house, *told)
    return salon, is_new


async def furnish(
    house: House, tx: Transaction, server_id: int, campaign_id: int, room: Room
) -> tuple[Salon, list[int]]:
    """Gives the new Salon, and those that have something to post."""
    salon = await salons.create(
        tx, server_id, campaign_id, room.place, private_thread=room.private_thread, after_message=room.last_message_id
    )
    await host.notice(house, tx, salon.id, "This channel is now a Salon. `/help` says how to play.")
    return salon, await host.disclose(house, tx, campaign_id)


async def pause(house: House, salon: Salon, by: Person) -> None:
    async with house.overruling(salon.id) as tx:
        salon = await unless_closed(tx, salon)
        if salon.state == State.PAUSED:
            raise SoireeError("The Salon is already paused. `/salon resume` goes on.")
        await halt(house, tx, salon)
        text = f"<@{by.account_id}> has paused the Salon. What you say is kept, and answered when it resumes."
        if salon.unattended:
            text = f"<@{by.account_id}> has paused the Enclave."
        await host.notice(house, tx, salon.id, text)
    await show(house, salon)


async def halt(house: House, tx: Transaction, salon: Salon) -> None:
    await salons.change(tx, salon.id, state=State.PAUSED, floor=floors.rest(salon.floor).model_dump_json())
    await turns.drop_cues(tx, salon.id)
    if salon.unattended:
        await house.director.change_state(tx, salon, State.PAUSED)


async def resume(house: House, salon: Salon) -> None:
    async with house.db.transaction() as tx:
        if (await unless_closed(tx, salon)).state != State.PAUSED:
            raise SoireeError("The Salon is not paused.")
        await salons.change(tx, salon.id, state=State.OPEN)
        if salon.unattended:
            await house.director.change_state(tx, salon, State.OPEN)
        await host.notice(house, tx, salon.id, f"The {'Enclave' if salon.unattended else 'Salon'} resumes.")
    await show(house, salon)


async def close(house: House, salon: Salon) -> None:
    async with house.overruling(salon.id) as tx:
        salon = await unless_closed(tx, salon)
        if salon.unattended:
            await house.director.change_state(tx, salon, State.CLOSED)
        await salons.change(tx, salon.id, state=State.CLOSED)
        await turns.drop_cues(tx, salon.id)
        await host.notice(house, tx, salon.id, "The Salon is closed. Nothing said here from now on is stored or sent.")
        told = await host.disclose(house, tx, salon.campaign.id)
    house.salon_ids.pop(salon.place.channel_id, None)
    await show(house, salon, *told)


async def show(house: House, salon: Salon, *others: int) -> None:
    await conductor.proceed(house, salon.id, *others)
    if salon.unattended:
        house.director.show(salon.id)


async def unless_closed(tx: Transaction, salon: Salon) -> Salon:
    """As it stands now, since two people may give commands at the same moment."""
    salon = await salons.get(tx, salon.id)
    if salon.state == State.CLOSED:
        raise SoireeError("The Salon has been closed. `/salon open` starts another.")
    return salon


async def channel_gone(house: House, channel_id: int) -> None:
    for salon in await salons.under(house.db, channel_id):
        cut_short = salon.unattended and (enclave := await enclaves.get(house.db, salon.id)).live_run
        await outbox.abandon(house, salon.id, salon.place)
        staff.wake(house, salon.id)
        for account_id in salon.campaign.gm_ids if cut_short else ():
            text = f"The run of the Enclave “{host.plain(enclave.name)}” is over, since its thread was deleted."
            await house.delivery.tell(account_id, text)


async def adjust(house: House, salon: Salon, pace: Pace | None, length: Length | None, chain_cap: int | None) -> Salon:
    new_pace = pace is not None and pace != salon.pace
    if new_pace and salon.unattended:
        raise SoireeError("An Enclave has no players to wait for. `/enclave edit gap` slows it down.")
    async with house.overruling(salon.id) if new_pace else house.db.transaction() as tx:
        now = await unless_closed(tx, salon)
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
    await arrivals.recover(house.db, house.cast)
    async with house.db.transaction() as tx:
        await turns.cancel_asking(tx)
        await parcels.doubt_all(tx)
        await missives.doubt(tx)
        await flags.set_on_duty(tx, on_duty=house.profiles.concierge is not None)
        running = await salons.running(tx)
        # The operator may have changed providers meanwhile.
        for campaign_id in {salon.campaign.id for salon in running}:
            await host.disclose(house, tx, campaign_id)
    house.salon_ids.update({salon.place.channel_id: salon.id for salon in running})
    await staff.resume(house)
    await rounds.resume(house)
