"""A player's private thread with one character, in a campaign of its own."""

from bot.domain.character import Character
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person, Server
from bot.domain.salon import Salon
from bot.storage import campaigns, salons, submissions

from .. import beginning, cues, roles, running, seating
from ..campaigns import Room
from ..house import House

MOST_CHATS = 3


async def partners(house: House, server: Server, person: Person) -> list[Character]:
    """A character tells what its sheet says, so a player gets only their own and those that a GM has opened."""
    if roles.is_gm(person, server):
        return (await house.cast.survey(server.id))[0]
    return await submissions.open_to_chat(house.db, server.id, person.account_id)


async def prepare(house: House, server: Server, person: Person, name: str) -> tuple[Character, Salon | None]:
    """Whom the chat is with, and the one that is already open with them, if there is one."""
    if not server.rules.chats:
        raise NotAllowed("This server has no private chats. A manager can allow them with `/server players`.")
    await roles.check_plays(house, person, server)
    if house.profiles.default.by_courier:
        raise SoireeError("A chat needs a model, and this bot has only the Courier. The operator can set one.")
    character = await house.cast.pick(await partners(house, server, person), name, "who takes chats")
    await house.cast.sheet(character)  # so that no thread opens for a broken vault
    theirs = await salons.chats_of(house.db, server.id, person.account_id)
    if same := next((salon for salon in theirs if salon.seat_of(character.id)), None):
        return character, same
    if len(theirs) >= MOST_CHATS:
        places = ", ".join(f"<#{salon.place.channel_id}>" for salon in theirs)
        raise SoireeError(f"You can have {MOST_CHATS} chats open. Use `/chat` in one to end it: {places}.")
    cues.claim_request(house, person)
    return character, None


async def open_chat(house: House, person: Person, character: Character, room: Room) -> None:
    """It has no game master, so nobody reads its secrets unless a manager joins, which the Host announces."""
    async with house.db.transaction() as tx:
        name = f"Chat {room.place.channel_id}"
        campaign_id = await campaigns.create(tx, person.server_id, name, None, age_restricted=room.age_restricted)
        salon, _ = await running.furnish(house, tx, person.server_id, campaign_id, room)
        await salons.change(tx, salon.id, owner_id=person.account_id)
    house.salon_ids[room.place.channel_id] = salon.id
    await seating.seat(house, salon, character)
    await beginning.begin(house, await salons.get(house.db, salon.id), person)


async def end(house: House, salon: Salon, person: Person) -> None:
    if salon.owner_id != person.account_id:
        raise NotAllowed("That is for the player whose chat this is.")
    await running.close(house, salon)


async def set_open(house: House, character: Character, *, chats: bool) -> None:
    async with house.db.transaction() as tx:
        await submissions.set_chats(tx, character.id, chats=chats)
