"""Campaigns: which one a new Salon joins, what its Salons share, and who runs it."""

from collections.abc import Collection
from itertools import count
from typing import NamedTuple

from bot.characters.parsing import tidy
from bot.characters.writings import checked_name
from bot.domain.base import name_key
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Campaign, Person, Scenario
from bot.domain.salon import Place, Salon
from bot.storage import campaigns, salons
from bot.storage.database import Reader, Transaction

from . import conductor, host
from .house import House

MOST_SCENARIOS = 25
"""As many as a select can offer."""


class Room(NamedTuple):
    """A channel or thread in which a Salon is to open."""

    place: Place
    name: str
    age_restricted: bool
    private_thread: bool
    kindred: Collection[int]
    """The channels of its category that have the same readers."""
    last_message_id: int


async def for_room(tx: Transaction, gm: Person, room: Room, name: str | None) -> tuple[int, bool]:
    """The campaign that a new Salon belongs to, and whether it was started for it."""
    existing = {name_key(campaign.name): campaign for campaign in await campaigns.of_server(tx, gm.server_id)}
    if name is None:
        for campaign in await campaigns.played_in(tx, gm.server_id, room.kindred):
            if gm.account_id in campaign.gm_ids and campaign.age_restricted == room.age_restricted:
                return campaign.id, False
        names = (f"{room.name[:90]} {number}" if number > 1 else room.name for number in count(1))
        name = next(each for each in names if name_key(each) not in existing)
    else:
        name = checked_name(name)
        if named := existing.get(name_key(name)):
            _check_joining(named, gm, room)
            return named.id, False
    return await campaigns.create(tx, gm.server_id, name, gm.account_id, age_restricted=room.age_restricted), True


def _check_joining(campaign: Campaign, gm: Person, room: Room) -> None:
    if gm.account_id not in campaign.gm_ids:
        raise NotAllowed("You are not a game master of that campaign. Ask one to use `/campaign add-gm`.")
    if campaign.age_restricted != room.age_restricted:
        raise SoireeError("Age-restricted and all-ages channels never share a campaign. Give another name.")


async def rename(house: House, salon: Salon, name: str) -> None:
    name = checked_name(name)
    async with house.db.transaction() as tx:
        others = (each for each in await campaigns.of_server(tx, salon.server.id) if each.id != salon.campaign.id)
        if any(name_key(other.name) == name_key(name) for other in others):
            raise SoireeError("Another campaign has that name. Choose a different one.")
        await campaigns.rename(tx, salon.campaign.id, name)


async def instruct(house: House, salon: Salon, instructions: str) -> None:
    async with house.db.transaction() as tx:
        await campaigns.instruct(tx, salon.campaign.id, instructions.strip())


async def scenario(db: Reader, salon: Salon, name: str) -> Scenario | None:
    known = await campaigns.scenarios(db, salon.campaign.id)
    return next((each for each in known if name_key(each.name) == name_key(name)), None)


async def write_scenario(house: House, salon: Salon, name: str, text: str, *, is_default: bool | None = None) -> None:
    """An empty text deletes it. A Salon that has taken it up keeps the words that its table was shown."""
    name, text, campaign_id = checked_name(name), tidy(text), salon.campaign.id
    async with house.db.transaction() as tx:
        old = await scenario(tx, salon, name)
        if not text:
            if not old:
                raise SoireeError("The campaign has no scenario of that name. To add it, give it some text.")
            await campaigns.delete_scenario(tx, old.id)
            return
        if not old and len(await campaigns.scenarios(tx, campaign_id)) >= MOST_SCENARIOS:
            raise SoireeError(f"A campaign can have {MOST_SCENARIOS} scenarios. Delete one by emptying its text.")
        leads = bool(old and old.is_default) if is_default is None else is_default
        await campaigns.save_scenario(tx, salon.server.id, campaign_id, name, text, is_default=leads)


async def add_gm(house: House, salon: Salon, account_id: int, *, by: Person) -> None:
    if account_id in salon.campaign.gm_ids:
        raise SoireeError(f"<@{account_id}> is already a game master of this campaign.")
    async with house.db.transaction() as tx:
        await campaigns.add_gm(tx, salon.server.id, salon.campaign.id, account_id)
        if by.account_id == account_id:
            text = f"<@{account_id}> has joined this campaign's game masters, by right of managing the server."
            for each in await salons.of_campaign(tx, salon.campaign.id):
                await host.notice(house, tx, each.id, text)
        told = await host.disclose(house, tx, salon.campaign.id)
    await conductor.proceed(house, *told)


async def remove_gm(house: House, salon: Salon, account_id: int) -> None:
    async with house.db.transaction() as tx:
        gm_ids = (await salons.get(tx, salon.id)).campaign.gm_ids
        if account_id not in gm_ids:
            raise SoireeError(f"<@{account_id}> is not a game master of this campaign.")
        if len(gm_ids) == 1 and not salon.owner_id:
            raise SoireeError("A campaign needs a game master. Name another with `/campaign add-gm` first.")
        await campaigns.remove_gm(tx, salon.campaign.id, account_id)
        told = await host.disclose(house, tx, salon.campaign.id)
    await conductor.proceed(house, *told)
