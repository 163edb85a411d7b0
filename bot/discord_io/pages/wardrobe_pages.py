"""Wardrobes and outfits as a game master reads them."""

from collections.abc import Sequence

from bot.domain.closet import Closet, by_slot, seen
from bot.domain.figure import Figure
from bot.domain.wardrobe import Habits, Item, Layer, Wardrobe
from bot.scenes.host import plain


def entry(item: Item, closet: Closet) -> str:
    marks = {
        item.layer.value: item.layer != Layer.MIDDLE,
        "default": item.default,
        "replaces": item.replace,
        "archived": item.archived,
        f"for: {plain(item.occasion)}": bool(item.occasion),
    }
    facts = [*closet.slots(item), *(mark for mark, applies in marks.items() if applies)]
    pieces = [
        plain(found.title) if (found := closet.find(each)) else "(not in this wardrobe)" for each in item.components
    ]
    outfit = f" An outfit of: {'; '.join(pieces)}." if pieces else ""
    return f"**{plain(item.title)}** ({', '.join(facts)}).{outfit} {plain(' '.join(item.description.split()))}".strip()


def listing(name: str, wardrobe: Wardrobe, shared: Sequence[Item]) -> str:
    closet = Closet(wardrobe.items, shared)
    items = [f"- {entry(item, closet)}" for item in wardrobe.items] or ["It is empty. Start with `/wardrobe add`."]
    return "\n".join([*(f"⚠️ {fault}" for fault in wardrobe.faults), f"**The wardrobe of {plain(name)}**", *items])


def habits(name: str, habits: Habits) -> str:
    entering = "chooses an outfit" if habits.chooses else "wears the defaults"
    return f"{plain(name)} {entering} on entering a scene, and {'may' if habits.dresses_itself else 'may not'} change."


def attire(figure: Figure) -> str:
    shown, name = seen(figure.attire), plain(figure.sheet.name)
    slots = [
        f"- {slot}: {'; '.join(plain(item.title) + ' (unseen)' * (item not in shown) for item in layers)}"
        for slot, layers in by_slot(figure.attire).items()
    ]
    return "\n".join([f"**{name}** wears, innermost first:", *slots]) if slots else f"**{name}** wears no item."
