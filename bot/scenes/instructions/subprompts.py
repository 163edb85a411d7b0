"""Writing a character's subprompts, and ticking them for a seat."""

import asyncio
from collections.abc import Collection

from bot.characters import editing
from bot.domain.character import MAX_NAME, Character, Sheet, Subprompt
from bot.domain.errors import SoireeError
from bot.domain.lookup import bearers
from bot.domain.salon import Salon
from bot.storage import salons

from ..host import plain
from ..house import House

MOST_TICKED = 24
"""So that a select can always show them all, and still offer a new one."""


def named(sheet: Sheet, title: str) -> Subprompt:
    found = bearers(title, {each: [each.name] for each in sheet.subprompts})
    if len({each.name for each in found}) == 1:
        return found[0]
    raise SoireeError(
        f"{plain(sheet.name)} has no subprompt called “{plain(title[:MAX_NAME])}”. `/subprompt list` shows the titles."
    )


async def write(house: House, character: Character, key: str | None, title: str, text: str) -> Subprompt:
    written = await asyncio.to_thread(editing.write_subprompt, house.cast.folder(character), key, title, text)
    if key is None:
        # A file of the same name may have been deleted by hand, and left its ticks behind.
        await _untick(house, character, written.key)
    return written


async def delete(house: House, character: Character, key: str) -> None:
    await _untick(house, character, key)
    await asyncio.to_thread(editing.remove_subprompt, house.cast.folder(character), key)


async def tick(
    house: House, salon: Salon, character: Character, *, on: Collection[str] = (), off: Collection[str] = ()
) -> None:
    """The rest stay as they are."""
    sheet = await house.cast.sheet(character)
    async with house.db.transaction() as tx:
        seat = (await salons.get(tx, salon.id)).seat_of(character.id)
        if seat is None:
            raise SoireeError(f"{plain(character.name)} has no seat here. Use `/salon seat` first.")
        wanted = {*seat.subprompts, *on}.difference(off)
        keys = [each.key for each in sheet.subprompts if each.key in wanted]
        if len(keys) > MOST_TICKED:
            raise SoireeError(f"A seat can have {MOST_TICKED} subprompts ticked. Untick one with `/subprompt tick`.")
        await salons.tick(tx, salon.id, character.id, keys)


async def _untick(house: House, character: Character, key: str) -> None:
    async with house.db.transaction() as tx:
        await salons.untick_everywhere(tx, character.id, key)
