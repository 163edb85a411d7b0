"""/privacy: where a player's words go."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io.answers import Interaction
from bot.discord_io.pages import privacy_page
from bot.discord_io.visits import needs
from bot.scenes.roles import Role


@app_commands.command(extras=needs(Role.ANYONE))
async def privacy(interaction: Interaction) -> None:
    """See where your words go; export or erase them, turn DMs off, or become an onlooker"""
    await privacy_page.show(interaction)


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(privacy)
