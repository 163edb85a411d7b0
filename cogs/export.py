"""/salon export: a scene as a file."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import confiding, groups, handover, suggestions, transcripts, transfers
from bot.discord_io.answers import Interaction, defer
from bot.discord_io.transcripts import View
from bot.discord_io.visits import needs
from bot.domain.errors import SoireeError
from bot.scenes.roles import Role

_FORMATS = {"Web page": "html", "Markdown": "markdown", "SillyTavern chat": "sillytavern", "qtap": "qtap"}


@app_commands.command(extras=needs(Role.ANYONE))
@app_commands.describe(
    format="A web page by default. A qtap is for game masters to import elsewhere",
    view="By default, everything for its game masters, and their own view for others",
    salon="An earlier one of this channel; for a game master, any of their campaigns'",
    persona="Only what one of your proxies knows",
)
@app_commands.choices(
    format=[app_commands.Choice(name=name, value=value) for name, value in _FORMATS.items()],
    view=suggestions.choices(View),
)
@app_commands.autocomplete(salon=transcripts.offered, persona=confiding.own_personas)
async def export(
    interaction: Interaction,
    format: str = "html",
    view: str | None = None,
    salon: str | None = None,
    persona: str | None = None,
) -> None:
    """Take a transcript of this Salon or Enclave, open or closed"""
    await defer(interaction)
    chosen, title = await transcripts.choose(interaction, salon)
    if format != "qtap":
        await transcripts.send(interaction, chosen, title, format, View(view) if view else None)
    elif persona or view not in (None, View.EVERYTHING):
        raise SoireeError("A `.qtap` always holds the secrets. For one view of the scene, choose another format.")
    else:
        await transcripts.unlock_secrets(interaction, chosen)
        await transfers.send_scene(interaction, chosen)


async def setup(bot: commands.Bot) -> None:
    await handover.sweep(bot.house)  # type: ignore[attr-defined]
    groups.extend(bot, "salon", export)
