"""Clothes: what a wardrobe holds, and what someone has on."""

from datetime import datetime
from enum import StrEnum

from .base import Noun

MOST_ITEMS = 200
LONGEST_TEXT = 4000


class Slot(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    FOOTWEAR = "footwear"
    ACCESSORIES = "accessories"
    HAIR = "hair"


class Layer(StrEnum):
    """From the skin outwards. Within one layer, what was put on last lies on top."""

    HIDDEN = "hidden"
    """Never seen, even with nothing over it."""
    INNER = "inner"
    MIDDLE = "middle"
    OUTER = "outer"


class Item(Noun):
    """A garment, or an outfit that is made of other items."""

    id: str
    title: str
    """The only part that anyone but its wearer is told."""
    slots: tuple[Slot, ...]
    description: str = ""
    layer: Layer = Layer.MIDDLE
    components: tuple[str, ...] = ()
    """An outfit's items, by id, title or slug."""
    occasion: str = ""
    image_prompt: str = ""
    default: bool = False
    replace: bool = False
    """Putting it on takes off whatever is in its slots."""
    archived: bool = False


class Habits(Noun):
    """How a character goes about dressing."""

    instructions: str = ""
    chooses: bool = False
    """It picks its own outfit in the green room."""
    dresses_itself: bool = True
    """It is offered the tools."""


class Wardrobe(Noun):
    items: tuple[Item, ...] = ()
    habits: Habits = Habits()
    faults: tuple[str, ...] = ()
    """Why some of its files were left out."""


class Dressing(Noun):
    """What a character has had on in one Salon since its latest change."""

    id: int = 0
    worn: tuple[str, ...] | None = None
    """Garments' ids. None: its defaults, whatever those are."""
    choosing_until: datetime | None = None
    """It is in the green room."""


class Change(Noun):
    """A change of clothes that is yet to be saved."""

    follows: int
    """The dressing that it starts from."""
    worn: tuple[str, ...] | None
    news: str = ""
    """What the table is told. Empty if nothing shows."""
