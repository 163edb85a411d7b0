"""Informs: a GM's hand on the shoulder, from outside the story."""

import re
from typing import NamedTuple

from bot.domain.confidence import Party, between
from bot.domain.errors import SoireeError
from bot.domain.line import HOST, Kind
from bot.domain.people import Person
from bot.domain.prose import is_blank
from bot.domain.salon import Salon
from bot.storage import informs, lines, players

from .. import conductor, host
from ..house import House
from . import parties, private_post

MOST_PENDING = 20
_EVERYONE = re.compile(r"\s*@?(?:everyone|everybody|all)(?:[\s,]+(?:except|but)(?:\s+for)?\s+(.+))?\s*", re.IGNORECASE)


class Given(NamedTuple):
    inform_id: int
    to: tuple[Party, ...]
    to_everyone: bool


async def recipients(house: House, salon: Salon, gm: Person) -> list[Party]:
    """An absent seat too, since its inform waits for it; and a player who has a persona but is yet to speak."""
    cast = await parties.of_characters(house, [seat.character for seat in salon.cast])
    owners = await players.persona_owners(house.db, salon.server.id, salon.campaign.id)
    met = await parties.players_met(house, salon, gm)
    unmet = {each.account_id for each in owners} - {gm.account_id, *(party.account_id for party in met)}
    personas = await players.personas(house.db, salon.server.id, salon.campaign.id, unmet)
    return [*cast, *met, *(Party(name=each.name, account_id=each.account_id) for each in personas.values())]


async def resolve(house: House, salon: Salon, gm: Person, typed: str) -> tuple[tuple[Party, ...], bool]:
    """Whom it is for, and whether that is every character."""
    known = await recipients(house, salon, gm)
    if not (everyone := _EVERYONE.fullmatch(typed)):
        return parties.named(typed, known), False
    spared = parties.named(everyone[1], known) if everyone[1] else ()
    if to := tuple(party for party in known if party.character_id and party not in spared):
        return to, not spared
    raise SoireeError("That leaves no character to tell. Seat one with `/salon seat`.")


async def give(house: House, salon: Salon, gm: Person, typed: str, text: str, *, standing: bool) -> Given:
    if is_blank(text):
        raise SoireeError("An inform needs some words.")
    to, to_everyone = await resolve(house, salon, gm, typed)
    names, character_ids = host.listed(party.name for party in to), [p.character_id for p in to if p.character_id]
    async with house.db.transaction() as tx:
        if character_ids and len(await informs.pending(tx, salon.id)) >= MOST_PENDING:
            raise SoireeError(f"A Salon holds {MOST_PENDING} pending informs. Withdraw one with `/informs`.")
        inform_id = await informs.add(
            tx, salon, gm.account_id, names, character_ids, text, house.clock(), standing=standing
        )
        for player in (party for party in to if party.account_id):
            audience = between([player])
            await lines.add_for(tx, salon, audience, Kind.NOTICE, HOST, text, house.clock(), account_id=gm.account_id)
    private_post.wake(house, salon.id)
    return Given(inform_id, to, to_everyone)


async def withdraw(house: House, salon: Salon, inform_id: int) -> None:
    async with house.overruling(salon.id) as tx:
        if not await informs.withdraw(tx, salon.id, inform_id):
            raise SoireeError("That inform has already been spent or withdrawn.")


async def post(house: House, salon: Salon, inform_id: int) -> None:
    """As a notice, so that it is still in no model's view."""
    async with house.db.transaction() as tx:
        taken = await informs.take_to_post(tx, salon.id, inform_id)
        if taken is None:
            raise SoireeError("That inform has already been posted, or was withdrawn.")
        text, author_id = taken
        await host.notice(house, tx, salon.id, f"-# The whole cast has been told:\n{text}", quoting=author_id)
    await conductor.proceed(house, salon.id)
