"""/salon narrator: a seat that sees every sheet and secret."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import groups, suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.scenes.story import narrating


@app_commands.command(extras=needs(Role.CAMPAIGN_GM))
@app_commands.describe(character="Who; they are seated if need be", off="Make it an ordinary seat again")
@app_commands.autocomplete(character=suggestions.cast)
async def narrator(interaction: Interaction, character: str, off: bool = False) -> None:
    """Have a character narrate. It sees every sheet and secret here, and the table is told so"""
    visit = Visit.of(interaction)
    await defer(interaction)
    chosen = await visit.character(character)
    await narrating.appoint(visit.house, visit.salon, visit.person, chosen, narrates=not off)
    now = "knows only what it witnessed again" if off else "narrates, and sees every sheet and secret of this scene"
    await answer(interaction, f"{plain(chosen.name)} {now}.")


async def setup(bot: commands.Bot) -> None:
    groups.extend(bot, "salon", narrator)
