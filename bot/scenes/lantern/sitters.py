"""Those who can be in a picture, as the table sees them."""

import re
from typing import NamedTuple

from bot.characters.writings import one_line
from bot.domain.base import name_key
from bot.domain.character import Sheet
from bot.domain.closet import ids, seen
from bot.domain.figure import Figure
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.prompting.brief import fill
from bot.storage import players, views

from ..company import readable
from ..house import House
from ..wardrobe import figures

LOOKS_TOKENS, GARMENT_TOKENS, MOST_GARMENTS = 130, 30, 8


class Sitter(NamedTuple):
    name: str
    looks: str
    clothes: tuple[str, ...] = ()
    doing: str = ""
    aliases: tuple[str, ...] = ()
    has_own_portrait: bool = False
    """Its vault has one, and it is dressed as usual."""
    is_choosing: bool = False
    character_id: int | None = None
    account_id: int | None = None

    def is_named_in(self, text: str) -> bool:
        """In full, or by a word of the name that is written as one: “Pell”, but not “the”."""
        words = [word for word in self.name.split() if len(word) > 2 and word.istitle() and word != "The"]
        return any(_has(name_key(text), name_key(name)) for name in (self.name, *self.aliases)) or any(
            _has(text, word) for word in words
        )


def _has(text: str, phrase: str) -> bool:
    # ASCII, so that a name is found in a script that has no spaces.
    return bool(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.ASCII))


async def of_cast(house: House, salon: Salon, at_line: int = views.LATEST) -> dict[int, Sitter]:
    """A narrator is not in the scene."""
    loaded = await house.cast.sheets([seat.character for seat in salon.present if not seat.narrates])
    sheets = readable(loaded)
    dressed = await figures.of(house.db, salon, sheets, at_line)
    return {
        key: _sitter(house, salon, sheet, dressed.get(key))._replace(character_id=key) for key, sheet in sheets.items()
    }


def _sitter(house: House, salon: Salon, sheet: Sheet, figure: Figure | None) -> Sitter:
    """A garment's description is its wearer's secret, and so is whatever is covered."""

    def told(text: str, tokens: int) -> str:
        return clip(one_line(fill(text, sheet, seed=salon.id)), tokens)

    is_choosing = bool(figure and figure.is_choosing(house.clock()))
    shown = seen(figure.attire) if figure and not is_choosing else ()
    usual = seen(figure.closet.attire(None)) if figure else ()
    return Sitter(
        name=sheet.name,
        looks=told(sheet.appearance or sheet.identity, LOOKS_TOKENS),
        # Sorted, since the order would tell of what was put on underneath.
        clothes=tuple(sorted(told(item.image_prompt or item.title, GARMENT_TOKENS) for item in shown))[:MOST_GARMENTS],
        aliases=sheet.names,
        has_own_portrait=sheet.portrait is not None and set(ids(shown)) == set(ids(usual)),
        is_choosing=is_choosing,
    )


async def of_players(house: House, salon: Salon) -> list[Sitter]:
    """Only personas: a player who has none is not drawn."""
    account_ids = [player.account_id for player in salon.floor.players]
    personas = await players.personas(house.db, salon.server.id, salon.campaign.id, account_ids)
    return [
        Sitter(each.name, clip(one_line(each.description), LOOKS_TOKENS), account_id=key)
        for key, each in personas.items()
    ]
