"""/announce: the Host, a narrator or a passer-by speaks."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import confiding, suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.domain.line import HOST, NARRATOR
from bot.scenes.confidences import announcements
from bot.scenes.host import listed, plain
from bot.scenes.roles import Role


@suggestions.guarded
async def _speakers(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching(dict.fromkeys(filter(None, (HOST, NARRATOR, typed.strip()))), typed)


@app_commands.command(extras=needs(Role.CAMPAIGN_GM))
@app_commands.describe(text="What is said", speaker="The Host, the Narrator, or any name", to="Only these; with commas")
@app_commands.autocomplete(speaker=_speakers, to=confiding.in_scene)
async def announce(interaction: Interaction, text: str, speaker: str | None = None, to: str | None = None) -> None:
    """Say something as the Host, a narrator or a passer-by. No model is asked"""
    visit = Visit.of(interaction)
    await defer(interaction)
    hearers = await announcements.announce(visit.house, visit.salon, visit.person, text, speaker, to)
    await answer(interaction, f"Told to {plain(listed(p.name for p in hearers))} alone." if hearers else "Announced.")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(announce)
