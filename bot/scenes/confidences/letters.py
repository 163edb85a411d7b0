"""Suparṇā's letters."""

from bot.domain.confidence import Party, between
from bot.domain.line import Way
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import campaigns, confidences, lines, salons

from .. import roles
from ..house import House
from . import parties


async def elsewhere(house: House, salon: Salon) -> list[Party]:
    """The players of the campaign's open Salons."""
    floors = [each.floor for each in await salons.of_campaign(house.db, salon.campaign.id)]
    found = (Party(**player.model_dump()) for floor in floors for player in floor.players)
    return await parties.playing(house, salon, {party.key: party for party in found}.values())


async def address_book(house: House, salon: Salon, person: Person) -> tuple[list[Party], list[Party]]:
    """Whom a person may write to: those who can be listed, and those whom they must already know of."""
    characters = {each.id: each for each in (*(seat.character for seat in salon.present), *salon.campaign.opened)}
    cast = await campaigns.cast_of(house.db, salon.campaign.id)
    if roles.runs(person, salon.server, salon.campaign):
        characters |= {each.id: each for each in cast}
    else:
        # A letter can always be answered.
        received = await confidences.inbox(house.db, person.account_id, salon.server.id, proxy=person.proxy)
        writers = {line.character_id for line in received if line.way == Way.LETTER}
        characters |= {each.id: each for each in cast if each.id in writers}
    known = await parties.of_characters(house, list(characters.values())) + await parties.players_met(
        house, salon, person
    )
    return known, [party for party in await elsewhere(house, salon) if party.account_id != person.account_id]


async def read_out(house: House, salon: Salon, character_id: int) -> None:
    """Each waiting letter becomes a line of this Salon, once, which only its reader sees."""
    if not await confidences.unread_letters(house.db, salon.campaign.id, character_id):
        return
    reader = between([Party(name="", character_id=character_id)])
    async with house.db.transaction() as tx:
        for letter in await confidences.unread_letters(tx, salon.campaign.id, character_id):
            details = letter.model_dump(include={"character_id", "account_id", "way", "addressee", "proxied", "mature"})
            copy_id = await lines.add_for(
                tx, salon, reader, letter.kind, letter.speaker, letter.text, house.clock(), **details
            )
            await confidences.mark_read(tx, letter.id, character_id, copy_id)
