"""Who a player is in the story, and whether they are in it at all."""

from bot.characters.writings import checked_name
from bot.domain.asides import defuse
from bot.domain.base import name_key
from bot.domain.errors import SoireeError
from bot.domain.line import HOST
from bot.domain.people import Person, Persona
from bot.domain.safety import Standing
from bot.domain.salon import Salon
from bot.storage import characters, players, salons
from bot.turns import floor as floors

from .. import conductor, host, roles
from ..house import House


async def adopt(house: House, person: Person, salon: Salon | None, name: str, description: str) -> Persona:
    """For the Salon's campaign; with no Salon, for every campaign in which the player has no other."""
    if (await players.at_table(house.db, person.server_id, 0, person.account_id)).standing == Standing.UNJOINED:
        roles.check_standing(Standing.UNJOINED)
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
        if salon and person.writes and person.account_id not in salon.barred_ids:
            text = f"<@{person.account_id}> plays {host.plain(salon.server.masked(persona.name))}."
            await host.notice(house, tx, salon.id, text, quoting=person.account_id)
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
    await stop_waiting_for(house, person.server_id, person.account_id)


async def stop_waiting_for(house: House, server_id: int, account_id: int) -> None:
    """Wherever it no longer plays."""
    for salon in await salons.awaiting(house.db, server_id, account_id):
        if not (await players.at_table(house.db, server_id, salon.id, account_id)).plays:
            async with house.overruling(salon.id) as tx:
                floor = floors.forget((await salons.get(tx, salon.id)).floor, account_id)
                await salons.change(tx, salon.id, floor=floor.model_dump_json())
            conductor.wake(house, salon.id)


async def acting(house: House, salon: Salon | None, person: Person, typed: str | None) -> Person:
    """As the proxy that is named; by default, as whoever it last spoke as in the Salon."""
    if typed is None:
        proxy = await players.last_proxy(house.db, salon.id, person.account_id) if salon else ""
        return person.model_copy(update={"proxy": proxy})
    known = await names_of(house, salon, person)
    if (name := next((each for each in known if name_key(each) == name_key(typed)), None)) is None:
        raise SoireeError(f"You have not played as that here. You can act as {host.plain(host.listed(known))}.")
    return person.model_copy(update={"proxy": known[name]})


async def names_of(house: House, salon: Salon | None, person: Person) -> dict[str, str]:
    """Each name that it can act under, with the proxy that it stands for, if any."""
    own = await current(house, person, salon)
    proxies = await players.proxies(house.db, person.server_id, person.account_id)
    name = own.name if own else person.name
    # A proxy may bear the account's own name.
    return {f"{name} (no proxy)" if name in proxies else name: ""} | {each: each for each in proxies}
