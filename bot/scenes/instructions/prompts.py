"""What a GM does with the built-in prompts and the safeguards."""

import asyncio

from bot.characters import editing
from bot.characters.writings import checked_name
from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.prompting import samples
from bot.prompting.samples import Sample
from bot.storage import salons

from ..house import House
from ..seating import prompt_names


def sample(typed: str) -> Sample:
    if found := samples.named(typed):
        return found
    raise SoireeError("There is no such built-in prompt. `/prompt list` shows them.")


async def copy(house: House, character: Character, original: Sample, name: str | None) -> str:
    """Gives the copy's name. It never replaces a prompt, which may be an earlier copy that was edited."""
    name = checked_name(name or original.title)
    if name_key(name) in map(name_key, prompt_names(await house.cast.sheet(character))):
        raise SoireeError("There is already a prompt of that name. Give the copy another with the `name` option.")
    await asyncio.to_thread(editing.write_prompt, house.cast.folder(character), name, original.text)
    return name


async def set_safeguards(house: House, salon: Salon, *, on: bool) -> None:
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, safeguards=on)
