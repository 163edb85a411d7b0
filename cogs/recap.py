"""/recap: the story so far."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import confiding
from bot.discord_io.answers import Interaction, answer
from bot.discord_io.visits import needs
from bot.scenes.chronicle.recap import recap
from bot.scenes.parts import split_text
from bot.scenes.roles import Role


@app_commands.command(name="recap", extras=needs(Role.READER))
@app_commands.describe(persona=confiding.PERSONA)
@app_commands.autocomplete(persona=confiding.own_personas)
async def show_recap(interaction: Interaction, persona: str | None = None) -> None:
    """Read the story so far"""
    visit = await confiding.acting(interaction)
    # Several messages, since a file is hard to read on a phone.
    for part in split_text(await recap(visit.house, visit.salon, visit.person)):
        await answer(interaction, part)


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(show_recap)
