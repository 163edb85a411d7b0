"""A GM's view of what the characters of a campaign have written."""

from bot.domain.character import Character
from bot.domain.document import Document, Documents, path_from
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.storage import documents

from ..host import plain
from ..house import House


async def writers(house: House, salon: Salon) -> list[Character]:
    return await documents.writers(house.db, salon.campaign.id)


async def written_by(house: House, salon: Salon, character: Character) -> Documents:
    return await documents.of_character(house.db, salon.campaign.id, character.id, withheld_too=True)


async def find(house: House, salon: Salon, character: Character, typed: str) -> Document:
    held = await written_by(house, salon, character)
    if document := held.at(path_from(typed) or ""):
        return document
    raise SoireeError(
        f"{plain(character.name)} has written no such document in this campaign. `/documents list` shows what there is."
    )


async def delete(house: House, salon: Salon, character: Character, typed: str) -> Document:
    document = await find(house, salon, character, typed)
    async with house.db.transaction() as tx:
        await documents.destroy(tx, salon.campaign.id, character.id, document.path)
    return document
