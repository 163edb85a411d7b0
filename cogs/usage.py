"""/usage: what has been spent."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io.answers import Interaction, defer
from bot.discord_io.pages import usage_report
from bot.discord_io.visits import needs
from bot.scenes.roles import Role
from bot.storage.usage import By


@app_commands.command(extras=needs(Role.GM))
@app_commands.describe(by="By Salon, unless you choose another", days="How far back; a week by default")
async def usage(interaction: Interaction, by: By = "salon", days: app_commands.Range[int, 1, 90] = 7) -> None:
    """See calls, tokens, cache hits and dollars, with a chart"""
    await defer(interaction)
    await usage_report.show(interaction, by, days)


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(usage)
