"""/privacy: where a player's words go, and looking on."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls
from bot.discord_io.answers import Interaction, answer, redraw
from bot.discord_io.visits import Visit, needs
from bot.scenes import personas
from bot.scenes.roles import Role
from bot.storage import players


@app_commands.command(extras=needs(Role.ANYONE))
async def privacy(interaction: Interaction) -> None:
    """See where your words go, or become an onlooker"""
    await _show(interaction)


@controls.action("look-on", Role.ANYONE)
async def _switch(interaction: Interaction, looks_on: str) -> None:
    visit = Visit.of(interaction)
    await personas.look_on(visit.house, visit.person, looks_on=looks_on == "yes")
    await _show(interaction)


async def _show(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    looks_on, _ = await players.standing(visit.house.db, visit.server.id, 0, visit.person.account_id)
    if looks_on:
        text = "You are an **onlooker** in this server: nothing that you write in a Salon is stored or sent."
        button = controls.button("Play again", _switch.id("no"))
    else:
        where = visit.here.disclosure if visit.here else "Outside a Salon, nothing that you write is stored or sent."
        text = f"You are a **player** in this server. {where}"
        button = controls.button("Become an onlooker", _switch.id("yes"))
    text += "\nDeleting one of your messages takes it out of the story."
    await (redraw if interaction.message else answer)(interaction, text, view=controls.view(button))


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(privacy)
