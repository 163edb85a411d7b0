"""/wardrobe: what the cast owns, and what it wears in this Salon."""

import asyncio
from collections.abc import Callable
from typing import Literal

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.pages import habits_form, wardrobe_pages
from bot.discord_io.pages import wardrobe_pickers as pickers
from bot.discord_io.visits import Visit, needs
from bot.domain.closet import Attire, Closet
from bot.domain.figure import Figure
from bot.domain.wardrobe import LONGEST_TEXT, Layer
from bot.scenes import company, conductor
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.scenes.wardrobe import changing, figures, green_room, keeping

_GM, _HERE = needs(Role.GM), needs(Role.CAMPAIGN_GM)
_LAYERS = suggestions.choices(Layer)
_OWNER = f"A character, or {pickers.CAMPAIGN} for what its whole cast may wear"
_DETAILS = {
    "description": "Only its wearer is told this",
    "occasion": "What it suits, such as: formal, rain",
    "default": "Worn unless something else is chosen",
    "replace": "Putting it on takes off whatever is in its slots",
}
_GARMENT = _DETAILS | {
    "title": "What anyone can see, such as: Grey wool coat",
    "slots": "Where it is worn; several with commas",
    "layer": "Outer covers middle, and middle covers inner. Hidden never shows",
}
Title = Range[str, 1, 100]
Text = Range[str, 1, LONGEST_TEXT]
Phrase = Range[str, 1, 200]


class WardrobeCommands(commands.GroupCog, name="wardrobe", description="What the cast owns and wears"):
    @app_commands.command(name="list", extras=_GM)
    @app_commands.describe(owner=_OWNER)
    @app_commands.autocomplete(owner=pickers.owners)
    async def list_items(self, interaction: Interaction, owner: str) -> None:
        """Read a wardrobe, and see which of its files cannot be read"""
        await defer(interaction)
        found = await pickers.owner(interaction, owner)
        wardrobe, shared = await found.read(), await pickers.lent(interaction)
        await answer(interaction, await asyncio.to_thread(wardrobe_pages.listing, found.name, wardrobe, shared))

    @app_commands.command(extras=_GM)
    @app_commands.describe(owner=_OWNER, **_GARMENT)
    @app_commands.autocomplete(owner=pickers.owners, slots=pickers.slots)
    @app_commands.choices(layer=_LAYERS)
    async def add(
        self,
        interaction: Interaction,
        owner: str,
        title: Title,
        slots: str,
        description: Text | None = None,
        default: bool = False,
        layer: str | None = None,
        occasion: Phrase | None = None,
        replace: bool = False,
    ) -> None:
        """Add a garment, an accessory or a way of wearing the hair"""
        await defer(interaction)
        found = await pickers.owner(interaction, owner)
        details = {"description": description, "layer": layer, "occasion": occasion}
        item = await keeping.add(found, title, slots, default=default, replace=replace, **details)
        await answer(interaction, f"Added: {wardrobe_pages.entry(item, await pickers.with_lent(interaction, found))}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(owner=_OWNER, item="Which", archived="Keep it, but let nobody wear it", **_GARMENT)
    @app_commands.autocomplete(owner=pickers.owners, item=pickers.items, slots=pickers.slots)
    @app_commands.choices(layer=_LAYERS)
    async def edit(
        self,
        interaction: Interaction,
        owner: str,
        item: str,
        title: Title | None = None,
        slots: str | None = None,
        description: Text | None = None,
        default: bool | None = None,
        layer: str | None = None,
        occasion: Phrase | None = None,
        replace: bool | None = None,
        archived: bool | None = None,
    ) -> None:
        """Change an item wherever it is worn. A text of just - clears it"""
        await defer(interaction)
        found = await pickers.owner(interaction, owner)
        texts = {"title": title, "slots": slots, "description": description, "layer": layer, "occasion": occasion}
        saved = await keeping.edit(found, item, default=default, replace=replace, archived=archived, **texts)
        await answer(interaction, f"Saved: {wardrobe_pages.entry(saved, await pickers.with_lent(interaction, found))}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(
        owner=_OWNER,
        title="Old or new",
        items="Innermost first, with commas; by default, what is worn here",
        **_DETAILS,
    )
    @app_commands.autocomplete(owner=pickers.owners, items=pickers.pieces)
    async def outfit(
        self,
        interaction: Interaction,
        owner: str,
        title: Title,
        items: str | None = None,
        description: Text | None = None,
        default: bool | None = None,
        occasion: Phrase | None = None,
        replace: bool | None = None,
    ) -> None:
        """Make several items one outfit, to be put on at once"""
        await defer(interaction)
        visit, found = Visit.of(interaction), await pickers.owner(interaction, owner)
        shared = await pickers.lent(interaction)
        closet = Closet((await found.read()).items, shared)
        pieces = closet.named(items) if items else []
        if not items and isinstance(found, keeping.Own) and pickers.runs_here(visit):
            pieces = list((await changing.figure(visit.house, visit.salon, found.character)).attire)
        details = {"description": description, "default": default, "occasion": occasion, "replace": replace}
        saved = await keeping.compose(found, title, pieces, shared, **details)
        await answer(interaction, f"Saved: {wardrobe_pages.entry(saved, closet)}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(owner=_OWNER, item="Which")
    @app_commands.autocomplete(owner=pickers.owners, item=pickers.items)
    async def delete(self, interaction: Interaction, owner: str, item: str) -> None:
        """Remove an item for good. An outfit's pieces stay"""
        await defer(interaction)
        found = await pickers.owner(interaction, owner)
        gone = await keeping.delete(found, item)
        await answer(interaction, f"Deleted: {wardrobe_pages.entry(gone, await pickers.with_lent(interaction, found))}")

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.cast)
    async def instructions(self, interaction: Interaction, character: str) -> None:
        """Say how a character dresses, and whether it chooses and changes by itself"""
        visit = Visit.of(interaction)
        await habits_form.show(interaction, await visit.character(character))

    @app_commands.command(extras=_HERE)
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.seated)
    async def show(self, interaction: Interaction, character: str) -> None:
        """See every layer that a character wears here"""
        await answer(interaction, wardrobe_pages.attire(await pickers.figure(interaction, character)))

    @app_commands.command(extras=_HERE)
    @app_commands.describe(character="Who", items="Garments or outfits, with commas")
    @app_commands.autocomplete(character=suggestions.seated, items=pickers.spare)
    async def wear(self, interaction: Interaction, character: str, items: str) -> None:
        """Put something on a character, in this Salon"""
        await _dress(interaction, character, lambda it: it.closet.put_on(it.attire, it.closet.named(items)))

    @app_commands.command(name="take-off", extras=_HERE)
    @app_commands.describe(character="Who", items="Garments or outfits, with commas")
    @app_commands.autocomplete(character=suggestions.seated, items=pickers.worn)
    async def take_off(self, interaction: Interaction, character: str, items: str) -> None:
        """Take something off a character, in this Salon"""
        await _dress(interaction, character, lambda it: it.closet.take_off(it.attire, it.closet.named(items)))

    @app_commands.command(extras=_HERE)
    @app_commands.describe(character="Who", how="Their own choice takes one model call")
    @app_commands.autocomplete(character=suggestions.seated)
    async def dress(
        self,
        interaction: Interaction,
        character: str,
        how: Literal["the defaults", "their own choice", "as in their last Salon", "no items"],
    ) -> None:
        """Dress a character afresh, in this Salon"""
        await defer(interaction)
        visit, found = Visit.of(interaction), await pickers.seated(interaction, character)
        if how == "their own choice":
            await green_room.send(visit.house, visit.salon, found)
            await answer(interaction, f"{plain(found.name)} is choosing. `/wardrobe show` will have the result.")
        elif how == "as in their last Salon":
            await _report(interaction, await changing.as_last_time(visit.house, visit.salon, found))
        else:
            await _dress(interaction, character, lambda _: None if how == "the defaults" else ())

    @app_commands.command(extras=needs(Role.READER))
    async def look(self, interaction: Interaction) -> None:
        """See what the characters here are wearing"""
        visit = Visit.of(interaction)
        sheets = await company.present_sheets(visit.house, visit.salon)
        looks = await figures.in_view(visit.house, visit.salon, sheets)
        text = "\n".join(changing.in_words(figure, figure.attire) for figure in looks)
        await answer(interaction, text or "There is nothing to tell of anyone's clothes.")


async def _dress(interaction: Interaction, name: str, alter: Callable[[Figure], Attire | None]) -> None:
    await defer(interaction)
    visit = Visit.of(interaction)
    await _report(
        interaction, await changing.dress(visit.house, visit.salon, await pickers.seated(interaction, name), alter)
    )


async def _report(interaction: Interaction, figure: Figure) -> None:
    visit = Visit.of(interaction)
    await conductor.proceed(visit.house, visit.salon.id)
    await answer(interaction, wardrobe_pages.attire(figure))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(WardrobeCommands())
