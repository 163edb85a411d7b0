"""Garments as a draft holds them: one to a line, so that a GM can edit them in a form."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from bot.characters import wardrobe
from bot.characters.vault import open_vault
from bot.characters.writings import clean_name
from bot.domain.base import name_key
from bot.domain.closet import Closet
from bot.domain.errors import SoireeError
from bot.domain.wardrobe import Item, Layer, Slot


def written(items: Iterable[Item]) -> str:
    rows = ((item.title, ", ".join(item.slots), item.layer, " ".join(item.description.split())) for item in items)
    return "\n".join(" | ".join(row).strip() for row in rows)


def read(text: str) -> list[Item]:
    """Lines that are no garment, such as a table's heading, are passed over."""
    return list({name_key(item.title): item for item in map(_garment, text.splitlines()) if item}.values())


def check(text: str) -> None:
    """For what a GM typed, of which nothing may be passed over."""
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not _garment(line):
            raise SoireeError(
                f"Line {number} is not `title | slots | layer | description`. "
                f"The slots are {', '.join(Slot)}; the layers, {', '.join(Layer)}."
            )


def _garment(line: str) -> Item | None:
    title, slots, layer, description, *_ = [*map(str.strip, line.strip("|-• ").split("|", 3)), "", "", ""]
    try:
        item = Item(
            id=str(uuid.uuid4()),
            title=clean_name(title.strip("* ")),
            slots=wardrobe.read_slots([slots]),
            layer=Layer(layer.lower() or Layer.MIDDLE),
            description=description,
        )
    except ValueError:
        return None
    return item if item.title and item.slots else None


def owned(folder: Path) -> tuple[Item, ...]:
    return wardrobe.read_wardrobe(open_vault(folder)).items


def worn_by_default(items: Iterable[Item]) -> list[Item]:
    closet = Closet(list(items))
    return [garment for item in closet.items if item.default for garment in closet.garments(item)]


def hang(folder: Path, text: str) -> None:
    """Nothing that the character has is replaced, and only one that had nothing puts the new things on."""
    titles = {name_key(item.title) for item in owned(folder)}
    new = (item for item in read(text) if name_key(item.title) not in titles)
    wardrobe.write_items(folder, (item.model_copy(update={"default": not titles}) for item in new))
