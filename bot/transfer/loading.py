"""Opening an imported scene in a channel, where it goes on from its last line."""

from bot.domain.errors import SoireeError
from bot.domain.line import TABLE
from bot.domain.people import Campaign, Person
from bot.domain.salon import Salon, SeatStatus, State
from bot.scenes import conductor, host
from bot.scenes.campaigns import Room
from bot.scenes.chronicle import staff
from bot.scenes.house import House
from bot.storage import campaigns, characters, enclaves, imports, salons, venues, views
from bot.storage.database import Reader, Transaction
from bot.storage.imports import Shelved


async def within_reach(db: Reader, gm: Person) -> list[tuple[Shelved, Campaign]]:
    """A campaign that the operator imported has no GM until someone who manages the server loads a scene of it."""
    theirs = {
        each.id: each
        for each in await campaigns.of_server(db, gm.server_id)
        if gm.account_id in each.gm_ids or (gm.manages_server and not each.gm_ids)
    }
    shelved = await imports.shelved(db, gm.server_id)
    return [(each, theirs[each.campaign_id]) for each in shelved if each.campaign_id in theirs]


async def load(house: House, gm: Person, room: Room, salon_id: int) -> Salon:
    async with house.db.transaction() as tx:
        if await salons.in_channel(tx, room.place.channel_id):
            raise SoireeError("A Salon is already open here. Use `/salon load` in another channel or a new thread.")
        found = [each for each in await within_reach(tx, gm) if each[0].salon_id == salon_id]
        if not found:
            raise SoireeError("No such scene waits for you. Pick one from the list, or use `/salon import`.")
        [(scene, campaign)] = found
        await _settle_age(tx, campaign, room)
        await campaigns.add_gm(tx, gm.server_id, campaign.id, gm.account_id)
        await salons.change(
            tx,
            salon_id,
            **room.place.model_dump(include={"channel_id", "parent_id"}),
            state=State.OPEN,
            private_thread=room.private_thread,
            opened_after=room.last_message_id,
            skip_through=room.last_message_id,
            begun=bool(await views.latest(tx, TABLE, salon_id, 1)),
        )
        if scene.terms:
            await salons.change(tx, salon_id, unattended=True, begun=True)
            await enclaves.create(tx, await salons.get(tx, salon_id), scene.title, scene.terms)
        await _fit_seats(house, tx, await salons.get(tx, salon_id), gm)
        title = host.plain((await salons.get(tx, salon_id)).server.masked(scene.title))
        what = "an Enclave, where the cast hears no player" if scene.terms else "a Salon"
        text = f"This channel is now {what}. It takes up **{title}** where it left off, and `/recap` tells the story."
        await host.notice(house, tx, salon_id, text)
        told = await host.disclose(house, tx, campaign.id)
    house.salon_ids[room.place.channel_id] = salon_id
    staff.index(house, salon_id)
    await conductor.proceed(house, *{salon_id, *told})
    return await salons.get(house.db, salon_id)


async def _settle_age(tx: Transaction, campaign: Campaign, room: Room) -> None:
    if campaign.age_restricted and not room.age_restricted:
        raise SoireeError("That scene's campaign is age-restricted. Use `/salon load` in an age-restricted channel.")
    if room.age_restricted and not campaign.age_restricted:
        if await imports.was_played(tx, campaign.id):
            raise SoireeError("That scene's campaign is for all ages. Use `/salon load` in an all-ages channel.")
        await venues.restrict(tx, campaign.id)


async def _fit_seats(house: House, tx: Transaction, salon: Salon, gm: Person) -> None:
    """A profile that this house lacks gives way to the default, and a character who has been deleted leaves."""
    for seat in salon.cast:
        is_there = await characters.get(tx, salon.server.id, seat.character.id)
        changes = {
            "seated_by": gm.account_id,
            "profile": seat.profile if seat.profile in house.profiles.names else None,
            "status": seat.status if is_there else SeatStatus.REMOVED,
        }
        await salons.save_seat(tx, salon.id, seat.model_copy(update=changes))
