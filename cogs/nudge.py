"""/nudge: calling on a character."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer
from bot.discord_io.visits import Visit, needs
from bot.scenes import cues, seating
from bot.scenes.host import plain
from bot.scenes.roles import Role


@app_commands.command(extras=needs(Role.PLAYER))
@app_commands.describe(character="Who", queue="Only after those who are already due to answer")
@app_commands.autocomplete(character=suggestions.present)
async def nudge(interaction: Interaction, character: str, queue: bool = False) -> None:
    """Have a character speak next"""
    visit = Visit.of(interaction)
    seat = await seating.seated(visit.house, visit.salon, character)
    await cues.nudge(visit.house, visit.salon, visit.person, seat, later=queue)
    await answer(interaction, f"{plain(seat.character.name)} {'is in the queue' if queue else 'speaks next'}.")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(nudge)
