"""Characters that players write themselves, and that join the cast once a GM has approved them."""

import asyncio

from bot.characters.cards import Card, read_card
from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.people import Person, Server
from bot.storage import characters, players, submissions
from bot.storage.submissions import Submission

from .. import cues, roles, seating
from ..host import plain
from ..house import House
from ..safety import logbook


async def check_room(house: House, server: Server, person: Person) -> None:
    if not (quota := server.rules.own_characters):
        raise NotAllowed("This server takes no characters from players. A manager can allow it with `/server players`.")
    await roles.check_plays(house, person, server)
    approved, waiting = await of_player(house, person)
    if len(approved) + len(waiting) >= quota:
        raise SoireeError(f"This server allows each player {quota}. Make room with `/mine delete`.")


async def of_player(house: House, person: Person) -> tuple[list[Character], list[Submission]]:
    where = house.db, person.server_id, person.account_id
    return await submissions.owned_by(*where), await submissions.waiting(*where)


async def submit(house: House, server: Server, person: Person, content: bytes, filename: str) -> Card:
    card = await asyncio.to_thread(read_card, content, filename)
    async with house.workers.lock(("submissions", server.id)):
        await check_room(house, server, person)
        cues.claim_request(house, person)
        async with house.db.transaction() as tx:
            await submissions.add(tx, server.id, person.account_id, card.name, filename, content)
    text = f"<@{person.account_id}> has submitted a character. A game master can use `/character submissions`."
    await logbook.note(house, server, text)
    return card


async def decide(house: House, server: Server, submission_id: int, *, approve: bool) -> Submission:
    async with house.workers.lock(("submissions", server.id)):
        found = next(
            (each for each in await submissions.waiting(house.db, server.id) if each.id == submission_id), None
        )
        if found is None:
            raise SoireeError("That character has already been decided on, or was withdrawn.")
        character = None
        if approve:
            card = await asyncio.to_thread(read_card, *await submissions.file_of(house.db, found.id))
            character = await house.cast.add(server.id, card)
        async with house.db.transaction() as tx:
            await submissions.remove(tx, found.id)
            if character:
                await characters.set_owner(tx, character.id, found.account_id)
    if await players.takes_dms(house.db, server.id, found.account_id):
        outcome = "is approved" if approve else "was not approved. A game master can tell you why"
        await house.delivery.tell(found.account_id, f"Your character **{plain(found.name)}** {outcome}.")
    return found


async def find(house: House, person: Person, name: str) -> Character | Submission:
    approved, waiting = await of_player(house, person)
    submission = next((each for each in waiting if name_key(each.name) == name_key(name)), None)
    return submission or await house.cast.pick(approved, name, "of your own")


async def delete(house: House, person: Person, its_id: int, *, approved: bool) -> None:
    async with house.workers.lock(("submissions", person.server_id)):
        in_cast, waiting = await of_player(house, person)
        if approved and (character := next((each for each in in_cast if each.id == its_id), None)):
            await seating.retire(house, character)
        elif not approved and any(each.id == its_id for each in waiting):
            async with house.db.transaction() as tx:
                await submissions.remove(tx, its_id)
        else:
            raise SoireeError("That character is no longer there. `/mine list` shows yours.")
