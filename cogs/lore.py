"""/lore: lorebooks, knowledge and core notes."""

import io

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import suggestions, uploads
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.pages import lore_reports
from bot.discord_io.visits import Visit, needs
from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.lore import Scope
from bot.scenes.host import plain
from bot.scenes.lore.keeping import LONGEST_NAME, Holding, Keeper
from bot.scenes.roles import Role

_GM = needs(Role.GM)


def _keeper(interaction: Interaction) -> Keeper:
    visit = Visit.of(interaction)
    return Keeper(visit.house, visit.person, visit.server, visit.here)


async def _character(interaction: Interaction, name: str | None) -> Character | None:
    visit = Visit.of(interaction)
    return await visit.character(name) if name else None


@suggestions.guarded
async def _held(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching((each.label for each in await _keeper(interaction).holdings()), typed)


async def _file(interaction: Interaction, holding: Holding) -> discord.File | None:
    name, content = await _keeper(interaction).export(holding.source)
    return discord.File(io.BytesIO(content), name) if len(content) <= interaction.filesize_limit else None


class LoreCommands(commands.GroupCog, name="lore", description="What characters know of the world"):
    @app_commands.command(extras=_GM)
    @app_commands.describe(
        file="A lorebook or World Info file, a card that holds a book, or a .md or .txt page",
        to="Who knows it; by default the character you name, or else this campaign",
        character="The one character who knows it",
        name="A name other than the file's",
        core="The page is a core note of that character",
        replace="Replace the lore of that name",
    )
    @app_commands.autocomplete(character=suggestions.cast)
    @app_commands.choices(to=suggestions.choices(Scope))
    async def add(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        to: str | None = None,
        character: str | None = None,
        name: app_commands.Range[str, 1, LONGEST_NAME] | None = None,
        core: bool = False,
        replace: bool = False,
    ) -> None:
        """Attach a lorebook or a page to a character, this Salon, its campaign or the server"""
        await defer(interaction)
        keeper, found = _keeper(interaction), await _character(interaction, character)
        if not (to or found or keeper.salon):
            raise SoireeError("There is no Salon here. Name a `character`, or choose `server` for `to`.")
        scope = Scope(to) if to else Scope.CHARACTER if found else Scope.CAMPAIGN
        data = await uploads.read(file)
        added = await keeper.attach(scope, found, file.filename, data, name=name, core=core, replace=replace)
        hint = "" if core else " `/lore test` shows what a sentence wakes."
        await answer(interaction, f"{lore_reports.described(*added)}\nIt holds from the next turn.{hint}")

    @app_commands.command(name="list", extras=_GM)
    @app_commands.describe(character="Only what this character can draw on")
    @app_commands.autocomplete(character=suggestions.cast)
    async def list_lore(self, interaction: Interaction, character: str | None = None) -> None:
        """List the lore of the cast, this Salon, its campaign and the server"""
        await defer(interaction)
        keeper, found = _keeper(interaction), await _character(interaction, character)
        holdings = await keeper.holdings([found] if found else None)
        contents = {each: await keeper.house.lore.contents(each.source) for each in holdings}
        await answer(interaction, lore_reports.listing(contents))

    @app_commands.command(extras=_GM)
    @app_commands.describe(text="A sentence that someone might say", character="Whose own lore to try as well")
    @app_commands.autocomplete(character=suggestions.cast)
    async def test(self, interaction: Interaction, text: str, character: str | None = None) -> None:
        """See which entries and passages a sentence would wake, and why"""
        await defer(interaction)
        keeper, found = _keeper(interaction), await _character(interaction, character)
        if not found and keeper.salon and len(keeper.salon.cast) == 1:
            found = keeper.salon.cast[0].character
        await answer(interaction, lore_reports.verdict(await keeper.trial(text, found)))

    @app_commands.command(extras=_GM)
    @app_commands.describe(name="Which lorebook or page")
    @app_commands.autocomplete(name=_held)
    async def export(self, interaction: Interaction, name: str) -> None:
        """Download a lorebook or a page as it came"""
        await defer(interaction)
        holding = await _keeper(interaction).find(name)
        if not (file := await _file(interaction, holding)):
            raise SoireeError(f"It is over the {interaction.filesize_limit >> 20} MB that Discord takes here.")
        await answer(interaction, f"**{plain(holding.source.name)}**, for {plain(holding.holder)}.", file=file)

    @app_commands.command(extras=_GM)
    @app_commands.describe(name="Which lorebook or page")
    @app_commands.autocomplete(name=_held)
    async def remove(self, interaction: Interaction, name: str) -> None:
        """Take a lorebook or a page out of play. You get its file back"""
        await defer(interaction)
        keeper = _keeper(interaction)
        holding = await keeper.find(name)
        file = await _file(interaction, holding)
        await keeper.remove(holding.source)
        back = "Here is its file, should you want it again." if file else "Its file is too large to hand back."
        await answer(
            interaction, f"**{plain(holding.source.name)}** is removed from {plain(holding.holder)}. {back}", file=file
        )


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(LoreCommands())
