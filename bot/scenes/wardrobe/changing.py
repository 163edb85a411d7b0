"""Putting a change of clothes on record, and a GM's ways of making one."""

from collections.abc import Callable

from bot.domain.character import Character
from bot.domain.closet import Attire, ids, seen
from bot.domain.errors import SoireeError
from bot.domain.figure import Figure
from bot.domain.line import HOST, Kind
from bot.domain.salon import Salon
from bot.domain.wardrobe import Change, Dressing
from bot.storage import lines, salons, wardrobe
from bot.storage.database import Transaction

from .. import host
from ..house import House
from . import figures


def is_under_way(salon: Salon) -> bool:
    """A table may start to play without pressing Begin."""
    return salon.begun or bool(salon.floor.heard_through)


def in_words(figure: Figure, attire: Attire, verb: str = "wears") -> str:
    """For the table, so only what can be seen."""
    titles = "; ".join(host.plain(item.title) for item in reversed(seen(attire)))
    return f"{host.plain(figure.sheet.name)} {verb}: {titles or 'nothing of note'}."


def change_to(figure: Figure, attire: Attire | None) -> Change:
    """None is its defaults, which then follow the wardrobe."""
    worn = None if attire is None else ids(attire)
    attire = figure.closet.attire(worn)
    shows = set(ids(seen(attire))) != set(ids(seen(figure.attire)))
    return Change(follows=figure.dressing.id, worn=worn, news=in_words(figure, attire, "now wears") * shows)


async def save(
    house: House, tx: Transaction, salon: Salon, character_id: int, change: Change, line_id: int | None = None
) -> None:
    """If a GM has dressed the character meanwhile, that stands."""
    if (await wardrobe.dressings(tx, salon.id)).get(character_id, Dressing()).id != change.follows:
        return
    notice_id = await lines.add(tx, salon.id, Kind.NOTICE, HOST, change.news, house.clock()) if change.news else None
    await wardrobe.add(tx, salon, character_id, change.worn, line_id=line_id, notice_id=notice_id)


async def figure(house: House, salon: Salon, character: Character) -> Figure:
    found = await figures.of(house.db, salon, {character.id: await house.cast.sheet(character)})
    if not found:
        raise SoireeError(f"{character.name} has no wardrobe. Start one with `/wardrobe add`.")
    return found[character.id]


async def dress(house: House, salon: Salon, character: Character, alter: Callable[[Figure], Attire | None]) -> Figure:
    """The table is told only of a change that it can see."""
    sheet = (await figure(house, salon, character)).sheet
    async with house.db.transaction() as tx:
        salon = await salons.get(tx, salon.id)
        if not (before := (await figures.of(tx, salon, {character.id: sheet})).get(character.id)):
            raise SoireeError("That wardrobe has just been emptied.")
        change, seat = change_to(before, alter(before)), salon.seat_of(character.id)
        in_view = is_under_way(salon) and seat and seat.present
        await save(house, tx, salon, character.id, change if in_view else change.model_copy(update={"news": ""}))
    return before._replace(dressing=Dressing(worn=change.worn))


async def as_last_time(house: House, salon: Salon, character: Character) -> Figure:
    last = await wardrobe.last_elsewhere(house.db, salon, character.id)
    if last is None:
        raise SoireeError(f"{character.name} has been in no other Salon of this campaign.")
    return await dress(
        house, salon, character, lambda figure: None if last.worn is None else figure.closet.attire(last.worn)
    )
