"""Adding to a wardrobe, and changing what is in it: a character's own, or the one that a campaign shares."""

import asyncio
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.characters import wardrobe as files
from bot.characters.parsing import tidy
from bot.characters.writings import checked_name, one_line
from bot.domain.character import Character
from bot.domain.closet import DEEPEST_OUTFIT, Closet, ids
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.domain.wardrobe import Habits, Item, Slot, Wardrobe
from bot.storage import wardrobe as rows

from ..house import House


@dataclass(frozen=True)
class Own:
    house: House
    character: Character

    @property
    def name(self) -> str:
        return self.character.name

    async def read(self) -> Wardrobe:
        return (await self.house.cast.sheet(self.character)).wardrobe

    async def write(self, items: Sequence[Item]) -> None:
        await asyncio.to_thread(files.write_items, self.house.cast.folder(self.character), items)

    async def remove(self, item: Item) -> None:
        await asyncio.to_thread(files.remove_item, self.house.cast.folder(self.character), item.id)

    async def set_habits(self, habits: Habits) -> None:
        await self.read()  # so that a missing vault is named
        await asyncio.to_thread(files.write_habits, self.house.cast.folder(self.character), habits)


@dataclass(frozen=True)
class Shared:
    house: House
    salon: Salon

    @property
    def name(self) -> str:
        return self.salon.campaign.name

    async def read(self) -> Wardrobe:
        return Wardrobe(items=tuple(await rows.shared(self.house.db, self.salon.campaign.id)))

    async def write(self, items: Sequence[Item]) -> None:
        async with self.house.db.transaction() as tx:
            files.check_room(await rows.shared(tx, self.salon.campaign.id), items)
            for item in items:
                await rows.share(tx, self.salon.server.id, self.salon.campaign.id, item)

    async def remove(self, item: Item) -> None:
        async with self.house.db.transaction() as tx:
            await rows.unshare(tx, self.salon.campaign.id, item.id)


Owner = Own | Shared


async def closet(owner: Owner) -> Closet:
    return Closet((await owner.read()).items)


async def add(owner: Owner, title: str, slots: str, **details: Any) -> Item:
    await owner.read()
    item = _changed(Item(id=str(uuid.uuid4()), title="", slots=()), title=title, slots=slots, **details)
    await owner.write([item])
    return item


async def edit(owner: Owner, typed: str, **details: Any) -> Item:
    """What is None stays as it is."""
    held = await closet(owner)
    old = held.pick(typed)
    new = _changed(old, **details)
    if new == old:
        raise SoireeError("That changes nothing. Fill in the options that you want to change.")
    # An outfit that was written by hand names its pieces by title.
    outfits = [
        outfit.model_copy(update={"components": components})
        for outfit in held.items
        if new.title != old.title
        and (components := tuple(new.id if held.find(each) is old else each for each in outfit.components))
        != outfit.components
    ]
    await owner.write([*outfits, new])
    return new


async def compose(
    owner: Owner, title: str, pieces: Sequence[Item], shared: Sequence[Item] = (), **details: Any
) -> Item:
    """Make an outfit, or give one other pieces. These may come from a shared wardrobe."""
    held = await closet(owner)
    old = held.find(checked_name(title))
    if old and not old.components:
        raise SoireeError(f"{old.title} is a garment. Give the outfit another title.")
    if not pieces:
        raise SoireeError("An outfit needs something in it. Give its `items`.")
    outfit = _changed(old or Item(id=str(uuid.uuid4()), title="", slots=(), replace=True), title=title, **details)
    outfit = outfit.model_copy(update={"components": tuple(dict.fromkeys(ids(pieces))), "slots": ()})
    after = Closet([*(item for item in held.items if item is not old), outfit], shared)
    if after.is_too_deep(outfit):
        raise SoireeError(f"An outfit cannot hold itself, nor be more than {DEEPEST_OUTFIT} outfits deep.")
    outfit = outfit.model_copy(update={"slots": after.slots(outfit)})
    await owner.write([outfit])
    return outfit


async def delete(owner: Owner, title: str) -> Item:
    """Only by its whole title, since this cannot be undone."""
    item = (await closet(owner)).find(title)
    if item is None:
        raise SoireeError("No item there has that title. Pick one from the list.")
    await owner.remove(item)
    return item


def _changed(item: Item, **typed: Any) -> Item:
    readers: dict[str, Any] = {"title": checked_name, "slots": _slots, "description": tidy, "occasion": one_line}
    changes = {
        key: readers[key](value) if key in readers else value for key, value in typed.items() if value is not None
    }
    # Discord sends no empty option.
    cleared = {key: "" for key in ("description", "occasion") if changes.get(key) == "-"}
    return Item.model_validate(item.model_dump() | changes | cleared)


def _slots(typed: str) -> tuple[Slot, ...]:
    try:
        if slots := files.read_slots([typed]):
            return slots
    except ValueError:
        pass
    raise SoireeError(f"The slots are {', '.join(Slot)}. Give one, or several with commas.")
