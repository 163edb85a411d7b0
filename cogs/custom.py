"""/custom: tools that people have written."""

import io

import discord
from discord import app_commands
from discord.ext import commands

from bot.characters.kits import ENDING, is_tool
from bot.characters.tool_format import LARGEST, TOO_LARGE
from bot.discord_io import confiding, rolls, suggestions, uploads
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.domain.character import Character
from bot.domain.errors import BrokenFile
from bot.scenes.host import plain
from bot.scenes.pascal import roster, workshop
from bot.scenes.roles import Role

_WHOSE = "Whose vault. Leave it out for the whole campaign"


async def _owner(visit: Visit, name: str | None) -> Character | None:
    return await visit.character(name) if name else None


def _copy(name: str, content: bytes) -> discord.File:
    return discord.File(io.BytesIO(content), name if is_tool(name) else f"{name}{ENDING}")


@suggestions.guarded
async def _at_hand(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    tools, _ = await workshop.at_hand(visit.house, visit.salon, visit.person, interaction.namespace.character)
    return suggestions.matching((tool.name for tool in tools), typed)


@suggestions.guarded
async def _owned(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    if not interaction.namespace.character:
        return suggestions.matching((tool.name for tool in await roster.of_campaign(visit.house, visit.salon)), typed)
    kit = (await suggestions.named_sheet(interaction)).kit
    return suggestions.matching([*(tool.name for tool in kit.tools.values()), *filter(is_tool, kit.faults)], typed)


class CustomCommands(commands.GroupCog, name="custom", description="Custom tools: a roll and a table of outcomes"):
    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(file="A .tool.json file", character=_WHOSE)
    @app_commands.autocomplete(character=suggestions.cast)
    async def add(self, interaction: Interaction, file: discord.Attachment, character: str | None = None) -> None:
        """Add a tool, or replace the one of its name"""
        visit = Visit.of(interaction)
        await defer(interaction)
        if file.size > LARGEST:
            raise BrokenFile(file.filename, TOO_LARGE)
        owner = await _owner(visit, character)
        tool, before = await workshop.add(visit.house, visit.salon, owner, file.filename, await uploads.read(file))
        text = f"{plain(owner.name) if owner else 'The campaign'} now has `{tool.name}`. Try it with `/custom run`."
        await answer(
            interaction,
            f"{text} Here is the file that it replaced." if before else text,
            file=_copy(tool.name, before) if before else None,
        )

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(tool="Its name", character=_WHOSE)
    @app_commands.autocomplete(tool=_owned, character=suggestions.cast)
    async def remove(self, interaction: Interaction, tool: str, character: str | None = None) -> None:
        """Remove a tool, and get its file back"""
        visit = Visit.of(interaction)
        await defer(interaction)
        before = await workshop.remove(visit.house, visit.salon, await _owner(visit, character), tool)
        await answer(interaction, "Removed. Here is its file.", file=_copy(tool.strip().lower(), before))

    @app_commands.command(name="list", extras=needs(Role.READER))
    async def list_all(self, interaction: Interaction) -> None:
        """See the custom tools of this Salon"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await answer(interaction, await workshop.describe(visit.house, visit.salon, visit.person))

    @app_commands.command(extras=needs(Role.PLAYER))
    @app_commands.describe(
        tool="Its name",
        values="Such as bonus=2, target=the gate",
        character="For game masters: run it with this character's tools and metadata",
        secret=rolls.SECRET,
        to=rolls.TO,
        persona=confiding.PERSONA,
    )
    @app_commands.autocomplete(
        tool=_at_hand, character=suggestions.seated, to=confiding.in_scene, persona=confiding.own_personas
    )
    async def run(
        self,
        interaction: Interaction,
        tool: str,
        values: str = "",
        character: str | None = None,
        secret: bool | None = None,
        to: str | None = None,
        persona: str | None = None,
    ) -> None:
        """Use a custom tool"""
        await defer(interaction)
        visit = await confiding.acting(interaction)
        made = await workshop.run(visit.house, visit.salon, visit.person, tool, values, character, secret, to)
        await rolls.show(interaction, made)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CustomCommands())
