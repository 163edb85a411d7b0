"""Clothes for tests."""

from bot.domain.wardrobe import Habits, Item
from bot.scenes import conductor
from bot.scenes.wardrobe import changing, keeping


def item(title, slots="top", **details):
    return Item(**{"id": title.lower(), "title": title, "slots": slots.split()} | details)


CLOTHES = (
    item("Silk chemise", layer="inner", default=True),
    item("Wool jacket", default=True, description="There is #poison in {{char}}'s lining."),
    item("Grey skirt", "bottom", default=True),
    item("Garter knife", "accessories", layer="hidden", default=True),
    item("Rain cloak", layer="outer", occasion="storms"),
    item("Ball gown", "top bottom", replace=True),
    item("Lorgnette", "accessories"),
)


async def clothe(scene, name, items=CLOTHES, **habits):
    owner = keeping.Own(scene.house, await scene.character(name))
    await owner.write(items)
    if habits:
        await owner.set_habits(Habits(**habits))
    return owner


async def wearing(scene, name):
    figure = await changing.figure(scene.house, await scene.salon(), await scene.character(name))
    return {each.title for each in figure.attire}


async def wear(scene, name, typed):
    """As a game master."""
    house, character = scene.house, await scene.character(name)
    await changing.dress(
        house, await scene.salon(), character, lambda it: it.closet.put_on(it.attire, it.closet.named(typed))
    )
    await conductor.proceed(house, scene.id)


USUAL = {each.title for each in CLOTHES if each.default}
