"""/subprompt: short instructions that a character follows only where they are ticked."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls, drafts, referents, suggestions, uploads
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened
from bot.discord_io.pages import subprompt_picker
from bot.discord_io.visits import Visit, needs
from bot.domain.character import Character, Subprompt
from bot.scenes import seating
from bot.scenes.host import plain
from bot.scenes.instructions import subprompts
from bot.scenes.roles import Role


@suggestions.guarded
async def _titles(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching((each.name for each in (await suggestions.named_sheet(interaction)).subprompts), typed)


class SubpromptCommands(commands.GroupCog, name="subprompt", description="Instructions for some scenes only"):
    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.cast)
    async def create(self, interaction: Interaction, character: str) -> None:
        """Write a subprompt. It does nothing until it is ticked"""
        visit = Visit.of(interaction)
        found = await visit.character(character)
        await controls.open_form(interaction, found.name, _save.id(found.id, ""), subprompt_picker.fields())

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(character="Who", subprompt="Leave this out to pick from a list", on="False unticks it")
    @app_commands.autocomplete(character=suggestions.seated, subprompt=_titles)
    async def tick(
        self, interaction: Interaction, character: str, subprompt: str | None = None, on: bool = True
    ) -> None:
        """Choose the subprompts that a character follows in this Salon"""
        visit = Visit.of(interaction)
        await defer(interaction)
        found = (await seating.seated(visit.house, visit.salon, character)).character
        if subprompt is not None:
            keys = [subprompts.named(await visit.house.cast.sheet(found), subprompt).key]
            await subprompts.tick(visit.house, visit.salon, found, on=keys, off=() if on else keys)
        await subprompt_picker.show(interaction, visit.salon.id, found.id)

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(character="Who", subprompt="Its title", file=drafts.IN_PLACE_OF_FORM)
    @app_commands.autocomplete(character=suggestions.cast, subprompt=_titles)
    async def edit(
        self, interaction: Interaction, character: str, subprompt: str, file: discord.Attachment | None = None
    ) -> None:
        """Change a subprompt, in every Salon where it is ticked"""
        found, old = await _find(interaction, character, subprompt)
        if file:
            await defer(interaction)
            await _write(interaction, found, old.key, old.name, await uploads.read_text(file, drafts.LONGEST_FILE))
        else:
            await controls.open_form(interaction, found.name, _save.id(found.id, old.key), subprompt_picker.fields(old))

    @app_commands.command(name="list", extras=needs(Role.GM))
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.cast)
    async def list_subprompts(self, interaction: Interaction, character: str) -> None:
        """Read a character's subprompts"""
        visit = Visit.of(interaction)
        await defer(interaction)
        sheet = await visit.house.cast.sheet(await visit.character(character))
        lines = [f"**{plain(each.name)}**\n{each.text}" for each in sheet.subprompts]
        await answer(interaction, "\n\n".join(lines) or f"{plain(sheet.name)} has none. Use `/subprompt create`.")

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(character="Who", subprompt="Its title")
    @app_commands.autocomplete(character=suggestions.cast, subprompt=_titles)
    async def delete(self, interaction: Interaction, character: str, subprompt: str) -> None:
        """Untick a subprompt everywhere and delete it, once you confirm"""
        await defer(interaction)
        found, old = await _find(interaction, character, subprompt)
        view = controls.view(controls.button("Delete", _delete.id(found.id, old.key), discord.ButtonStyle.danger))
        text = f"This deletes **{plain(old.name)}** for good, from every Salon:\n>>> {shortened(old.text, 1500)}"
        await answer(interaction, text, view=view)


async def _find(interaction: Interaction, name: str, title: str) -> tuple[Character, Subprompt]:
    visit = Visit.of(interaction)
    character = await visit.character(name)
    return character, subprompts.named(await visit.house.cast.sheet(character), title)


async def _write(interaction: Interaction, character: Character, key: str | None, title: str, text: str) -> None:
    await subprompts.write(Visit.of(interaction).house, character, key, title, text)
    effect = "It holds from the next turn, wherever it is ticked." if key else "`/subprompt tick` puts it in play."
    await answer(interaction, f"Saved. {effect}")


@controls.action("subprompt-form", Role.GM)
async def _save(interaction: Interaction, character_id: str, key: str) -> None:
    await defer(interaction)
    form = controls.filled(interaction)
    async with drafts.handed_back(interaction, form["text"]):
        character = await referents.character(interaction, character_id)
        await _write(interaction, character, key or None, form["title"], form["text"])


@controls.action("delete-subprompt", Role.GM)
async def _delete(interaction: Interaction, character_id: str, key: str) -> None:
    await defer(interaction)
    await subprompts.delete(Visit.of(interaction).house, await referents.character(interaction, character_id), key)
    await redraw(interaction, "Deleted.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(SubpromptCommands())
