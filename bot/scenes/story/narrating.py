"""Making a seat the narrator's, and an ordinary one again."""

from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import dispatches, narration, salons

from .. import conductor, host, running, seating
from ..house import House


async def appoint(house: House, salon: Salon, gm: Person, character: Character, *, narrates: bool) -> None:
    if narrates and not salon.seat_of(character.id):
        await seating.seat(house, salon, character, by=gm.account_id)
    async with house.overruling(salon.id) as tx:
        seat = (await running.unless_closed(tx, salon)).seat_of(character.id)
        if seat is None or seat.narrates == narrates:
            raise SoireeError(f"{character.name} {'already narrates' if narrates else 'does not narrate'} here.")
        # The reply would be guarded for another seat than the one that its packet was written for.
        if any(each.character.id == character.id for each in await dispatches.of_salon(tx, salon.id)):
            raise SoireeError(f"{character.name}'s turn waits for its courier. Paste or cancel it first.")
        await salons.save_seat(tx, salon.id, seat.model_copy(update={"narrates": narrates}))
        await narration.forget_timers(tx, salon.id, character.id)
        told = await host.disclose(house, tx, salon.campaign.id)
    await conductor.proceed(house, *{salon.id, *told})
