"""All that one character can wear, and the rules of putting it on."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from .base import name_key
from .errors import SoireeError
from .lookup import bearers
from .wardrobe import Item, Layer, Slot

DEEPEST_OUTFIT = 4
_DEPTH = {layer: depth for depth, layer in enumerate(Layer)}
_MOST_WORDS = 400

Attire = tuple[Item, ...]
"""Garments, from the skin outwards."""


def seen(attire: Attire) -> Attire:
    """Whatever lies outermost in one of its slots. Accessories do not cover each other."""
    open_to_view = [item for item in attire if item.layer != Layer.HIDDEN]
    outermost = {slot: item.id for item in open_to_view for slot in item.slots}
    return tuple(item for item in open_to_view if item.id in outermost.values() or Slot.ACCESSORIES in item.slots)


def by_slot(attire: Attire) -> dict[Slot, list[Item]]:
    return {slot: layers for slot in Slot if (layers := [item for item in attire if slot in item.slots])}


def ids(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(item.id for item in items)


def layered(garments: Iterable[Item]) -> Attire:
    return tuple(sorted(garments, key=lambda item: _DEPTH[item.layer]))


def _slug(title: str) -> str:
    return "".join(filter(str.isalnum, name_key(title))) or title


class Closet:
    def __init__(self, own: Sequence[Item], shared: Sequence[Item] = ()) -> None:
        """An item of its own stands in for a shared one of the same title."""
        taken = {key for item in own for key in (item.id, name_key(item.title))} if shared else set()
        self.items = (*own, *(item for item in shared if not {item.id, name_key(item.title)} & taken))
        titled = {name_key(item.title): item for item in own} if shared else {}
        stood_in = {item.id: titled[name_key(item.title)] for item in shared if name_key(item.title) in titled}
        self._by_id = stood_in | {item.id: item for item in self.items}

    @cached_property
    def _by_title(self) -> dict[str, Item]:
        return {spell(item.title): item for spell in (_slug, name_key) for item in self.items}

    def find(self, reference: str) -> Item | None:
        """By its id, its title or its slug."""
        if reference in self._by_id:
            return self._by_id[reference]
        return self._by_title.get(name_key(reference)) or self._by_title.get(_slug(reference))

    def pick(self, typed: str) -> Item:
        """Also by a word of its title that no other has."""
        if exact := self.find(typed):
            return exact
        found = bearers(typed, {item: [item.title] for item in self.items})
        if len(found) == 1:
            return found[0]
        titles = "; ".join(item.title for item in (found or self.items)[:30])
        if found:
            raise SoireeError(f"That could be any of these: {titles}. Give the whole title.")
        raise SoireeError(f"Nothing there is called “{typed.strip()[:100]}”." + (f" Try: {titles}." if titles else ""))

    def named(self, typed: str) -> list[Item]:
        """The items in a list with commas or semicolons, which titles may hold too."""
        parts = [part for part in typed.replace(";", ",").split(",")[:_MOST_WORDS] if part.strip()]
        longest = max((item.title.count(",") + item.title.count(";") + 1 for item in self.items), default=1)
        found: list[Item] = []
        while parts:
            sizes = range(min(longest, len(parts)), 1, -1)
            size = next((size for size in sizes if self.find(",".join(parts[:size]))), 1)
            found.append(self.pick(",".join(parts[:size])))
            parts = parts[size:]
        return found or [self.pick(typed)]

    def garments(self, item: Item) -> list[Item]:
        """Itself, or all that an outfit comes to. What is missing, archived or nested too deeply is passed over."""
        return [each for each in self._unfolded(item) if not each.components and not each.archived]

    def is_too_deep(self, outfit: Item) -> bool:
        """As one that holds itself is."""
        return any(each.components and not each.archived for each in self._unfolded(outfit))

    def _unfolded(self, item: Item) -> list[Item]:
        level = [item]
        for _ in range(DEEPEST_OUTFIT):
            if not any(each.components for each in level):
                break
            level = list({part.id: part for each in level for part in self._parts(each)}.values())
        return level

    def _parts(self, item: Item) -> list[Item]:
        if item.archived or not item.components:
            return [item]
        return list(filter(None, map(self.find, item.components)))

    def slots(self, item: Item) -> tuple[Slot, ...]:
        covered = {slot for each in (item, *self.garments(item)) for slot in each.slots}
        return tuple(slot for slot in Slot if slot in covered)

    @cached_property
    def wearable(self) -> list[Item]:
        return [item for item in self.items if self.garments(item)]

    def together(self, items: Iterable[Item]) -> Attire:
        """A whole look, in which nothing replaces anything else."""
        return layered({each.id: each for item in items for each in self.garments(item)}.values())

    def attire(self, worn: Sequence[str] | None) -> Attire:
        if worn is None:
            return self.together(item for item in self.items if item.default)
        return self.together(self._by_id[each] for each in worn if each in self._by_id)

    def put_on(self, attire: Attire, items: Sequence[Item]) -> Attire:
        """Items that are put on at once do not replace each other."""
        if unfit := next((item for item in items if not self.garments(item)), None):
            raise SoireeError(f"{unfit.title} cannot be worn: it is archived, or an outfit with nothing left in it.")
        new = self.together(items)
        cleared = {slot for item in (*items, *new) if item.replace for slot in self.slots(item)}
        kept = [item for item in attire if not cleared.intersection(item.slots)]
        on = set(ids(kept))
        return layered([*kept, *(item for item in new if item.id not in on)])

    def take_off(self, attire: Attire, items: Sequence[Item]) -> Attire:
        gone = set(ids(self.together(items)))
        return tuple(item for item in attire if item.id not in gone)
