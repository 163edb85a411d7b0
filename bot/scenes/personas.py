"""Who a player is in the story, and whether they are in it at all."""

from bot.characters.writings import checked_name
from bot.domain.asides import defuse
from bot.domain.base import name_key
from bot.domain.errors import SoireeError
from bot.domain.line import HOST
from bot.domain.people import Person, Persona
from bot.domain.salon import Salon
from bot.storage import characters, players, salons
from bot.turns import floor as floors

from . import conductor, host
from .house import House


async def adopt(house: House, person: Person, salon: Salon | None, name: str, description: str) -> Persona:
    """For the Salon's campaign; with no Salon, for every campaign in which the player has no other."""
    persona = Persona(account_id=person.account_id, name=checked_name(name), description=defuse(description.strip()))
    key, campaign_id = name_key(persona.name), salon.campaign.id if salon else players.EVERYWHERE
    async with house.db.transaction() as tx:
        others = await players.persona_owners(tx, person.server_id, campaign_id)
        if (
            key == name_key(HOST)
            or await characters.named(tx, person.server_id, persona.name)
            or any(name_key(other.name) == key and other.account_id != person.account_id for other in others)
        ):
            raise SoireeError("That name is taken here. Choose another, so that the cast can tell you apart.")
        await players.set_persona(tx, person.server_id, campaign_id, persona)
        if salon and person.writes:
            await host.notice(house, tx, salon.id, f"<@{person.account_id}> plays {host.plain(persona.name)}.")
    if salon:
        await conductor.proceed(house, salon.id)
    return persona


async def current(house: House, person: Person, salon: Salon | None) -> Persona | None:
    campaign_id = salon.campaign.id if salon else players.EVERYWHERE
    return (await players.personas(house.db, person.server_id, campaign_id, [person.account_id])).get(person.account_id)


async def drop(house: House, person: Person, salon: Salon | None) -> None:
    async with house.db.transaction() as tx:
        await players.clear_persona(
            tx, person.server_id, salon.campaign.id if salon else players.EVERYWHERE, person.account_id
        )


async def look_on(house: House, person: Person, *, looks_on: bool) -> None:
    """In every Salon of the server."""
    async with house.db.transaction() as tx:
        await players.set_onlooker(tx, person.server_id, person.account_id, looks_on=looks_on)
    for salon in await salons.awaiting(house.db, person.server_id, person.account_id) if looks_on else ():
        async with house.overruling(salon.id) as tx:
            floor = floors.forget((await salons.get(tx, salon.id)).floor, person.account_id)
            await salons.change(tx, salon.id, floor=floor.model_dump_json())
        conductor.wake(house, salon.id)
