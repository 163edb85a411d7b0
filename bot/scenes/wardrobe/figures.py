"""Each seat with its clothes, and what a turn is told of them."""

from collections.abc import Mapping, Sequence

from bot.characters.lore.patterns import MACRO
from bot.characters.writings import one_line
from bot.domain.character import Sheet
from bot.domain.closet import Closet, by_slot, seen
from bot.domain.figure import Figure
from bot.domain.line import Line
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.domain.wardrobe import Dressing, Item, Layer
from bot.prompting.brief import fill
from bot.prompting.wording import render
from bot.storage import views, wardrobe
from bot.storage.database import Reader

from ..house import House

DESCRIPTION_TOKENS = 50
"""For each garment, since outfits are told on every turn and never cached."""


async def of(db: Reader, salon: Salon, sheets: Mapping[int, Sheet], at_line: int = views.LATEST) -> dict[int, Figure]:
    """Those who have anything to wear. It asks the database only in a Salon that has something there."""
    shared = await wardrobe.shared(db, salon.campaign.id) if salon.pending.outfits else []
    dressings = await wardrobe.dressings(db, salon.id, at_line=at_line) if salon.pending.outfits else {}
    return {
        key: Figure(key, sheet, _closet(salon, sheet, shared), dressings.get(key, Dressing()))
        for key, sheet in sheets.items()
        if sheet.wardrobe.items or shared
    }


def _closet(salon: Salon, sheet: Sheet, shared: Sequence[Item]) -> Closet:
    """With the macros in its titles expanded, so that the table, the prompt and the tools all use the same ones."""

    def filled(text: str) -> str:
        return one_line(fill(text, sheet, seed=salon.id))

    def fitted(item: Item) -> Item:
        if not (MACRO.search(item.title) or MACRO.search(item.occasion) or any(map(MACRO.search, item.components))):
            return item
        names = {"title": filled(item.title) or item.title, "components": tuple(map(filled, item.components))}
        return item.model_copy(update=names | {"occasion": filled(item.occasion)})

    return Closet(list(map(fitted, sheet.wardrobe.items)), list(map(fitted, shared)))


async def in_view(house: House, salon: Salon, sheets: Mapping[int, Sheet]) -> list[Figure]:
    figures = (await of(house.db, salon, sheets)).values()
    return [figure for figure in figures if seen(figure.attire) and not figure.is_choosing(house.clock())]


async def for_turn(
    house: House, salon: Salon, character_id: int, sheets: Mapping[int, Sheet], replaced: Line | None
) -> tuple[Figure | None, str]:
    """Its own figure, and what it is told: all that it has on, but of the others only the titles of what shows."""
    figures = await of(house.db, salon, sheets, replaced.id if replaced else views.LATEST)
    if not figures:
        return None, ""
    # Nothing is said of one who is still choosing, or a reply would describe clothes that it never wore.
    dressed = {key: figure.attire for key, figure in figures.items() if not figure.is_choosing(house.clock())}
    own, sheet = dressed.pop(character_id, ()), sheets[character_id]
    present = {seat.character.id for seat in salon.present}
    figure = figures.get(character_id)
    return figure, render(
        "outfits",
        slots=by_slot(own),
        has_changed=figure and figure.dressing.worn is not None,
        hidden=Layer.HIDDEN,
        details=[
            (item.title, clip(" ".join(fill(item.description, sheet, seed=salon.id).split()), DESCRIPTION_TOKENS))
            for item in own
            if item.description
        ],
        others=[(sheets[key].name, seen(attire)[::-1]) for key, attire in dressed.items() if key in present],
    )
