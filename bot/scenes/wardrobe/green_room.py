"""Where a character chooses its outfit for a scene. No reply waits for it."""

import asyncio
from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from bot.domain.character import Character, Sheet
from bot.domain.closet import Attire, ids, seen
from bot.domain.errors import SoireeError
from bot.domain.figure import Figure
from bot.domain.salon import Salon, State
from bot.storage import salons, wardrobe
from bot.storage.database import Transaction

from .. import conductor, host, incidents
from ..house import House
from . import changing, choosing, figures

PATIENCE = timedelta(seconds=60)
"""After this a character wears its defaults, even if the process died while it chose."""


async def admit(house: House, tx: Transaction, salon: Salon, sheets: Mapping[int, Sheet]) -> None:
    """For those who enter a scene that is under way. One who is already dressed for it stays so."""
    if not changing.is_under_way(salon):
        return
    news = [
        f"Some of {host.plain(sheet.name)}'s wardrobe cannot be read. `/wardrobe list` says why."
        for sheet in sheets.values()
        if sheet.wardrobe.faults
    ]
    for figure in (await figures.of(tx, salon, sheets)).values():
        if figure.sheet.wardrobe.habits.chooses and not figure.dressing.id and _can_choose(house, salon, figure):
            await _enter(house, tx, salon, figure)
            news.append(f"{host.plain(figure.sheet.name)} is choosing what to wear.")
        elif seen(figure.attire) and not figure.is_choosing(house.clock()):
            news.append(changing.in_words(figure, figure.attire))
    if news:
        await host.notice(house, tx, salon.id, "\n".join(news))


async def send(house: House, salon: Salon, character: Character) -> None:
    """At a GM's word, whatever the character's habits are."""
    figure = await changing.figure(house, salon, character)
    if not _can_choose(house, salon, figure):
        raise SoireeError("That takes a seat with a model, and something to wear. Use `/wardrobe wear` instead.")
    if figure.is_choosing(house.clock()):
        raise SoireeError(f"{character.name} is still choosing.")
    async with house.db.transaction() as tx:
        await _enter(house, tx, salon, figure)


def _can_choose(house: House, salon: Salon, figure: Figure) -> bool:
    return bool(figure.closet.wearable and choosing.profiles_for(house, salon.seat_of(figure.character_id)))


async def _enter(house: House, tx: Transaction, salon: Salon, figure: Figure) -> None:
    visit_id = await wardrobe.add(tx, salon, figure.character_id, None, choosing_until=house.clock() + PATIENCE)
    house.workers.wake(("green room", visit_id), partial(_visit, house, salon.id, figure, visit_id))


async def _visit(house: House, salon_id: int, figure: Figure, visit_id: int) -> None:
    # Through the writer, so as to wait for the transaction that sent it here.
    async with house.db.transaction() as tx:
        if not await _is_latest(tx, salon_id, figure, visit_id):
            return
        salon = await salons.get(tx, salon_id)
    attire, cause = await _choose(house, salon, figure)
    async with house.db.transaction() as tx:
        await wardrobe.settle(tx, visit_id, None if cause else ids(attire))
        salon = await salons.get(tx, salon_id)
        seat = salon.seat_of(figure.character_id)
        in_view = seat and seat.present and salon.state != State.CLOSED and changing.is_under_way(salon)
        if in_view and await _is_latest(tx, salon_id, figure, visit_id):
            why = f"\n-# The usual outfit, since no choice was made. {cause}" if cause else ""
            await host.notice(house, tx, salon_id, changing.in_words(figure, attire) + why)
    await conductor.proceed(house, salon_id)


async def _choose(house: House, salon: Salon, figure: Figure) -> tuple[Attire, str]:
    """Its choice; or its defaults, and what went wrong."""
    try:
        async with asyncio.timeout(PATIENCE.total_seconds()):
            return await choosing.choose(house, salon, figure), ""
    except TimeoutError:
        cause = "The model took too long."
    except Exception as error:
        cause = str(error) if isinstance(error, SoireeError) else incidents.report(error)
    return figure.closet.attire(None), cause


async def _is_latest(tx: Transaction, salon_id: int, figure: Figure, visit_id: int) -> bool:
    latest = (await wardrobe.dressings(tx, salon_id)).get(figure.character_id)
    return latest is not None and latest.id == visit_id
