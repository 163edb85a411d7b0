"""/persona: who a player is in the story."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.domain.character import MAX_NAME
from bot.scenes.host import plain
from bot.scenes.players import personas
from bot.scenes.roles import Role

_EVERYWHERE = "For the whole server, not only this Salon's campaign"


class PersonaCommands(commands.GroupCog, name="persona", description="Who you are in the story"):
    @app_commands.command(name="set", extras=needs(Role.ANYONE))
    @app_commands.describe(name="What the cast calls you", description="What anyone can see", everywhere=_EVERYWHERE)
    async def adopt(
        self,
        interaction: Interaction,
        name: app_commands.Range[str, 1, MAX_NAME],
        description: app_commands.Range[str, 1, 500] | None = None,
        everywhere: bool = False,
    ) -> None:
        """Play under a name of your own"""
        visit = Visit.of(interaction)
        await defer(interaction)
        salon = None if everywhere else visit.here
        persona = await personas.adopt(visit.house, visit.person, salon, name, description or "")
        where = "this campaign" if salon else "every campaign where you have no other persona"
        await answer(interaction, f"From now on you are **{plain(persona.name)}** in {where}.")

    @app_commands.command(extras=needs(Role.ANYONE))
    async def show(self, interaction: Interaction) -> None:
        """See who the cast takes you for here"""
        await _show(interaction)

    @app_commands.command(extras=needs(Role.ANYONE))
    @app_commands.describe(everywhere="Drop your persona for the whole server, not this campaign's")
    async def clear(self, interaction: Interaction, everywhere: bool = False) -> None:
        """Drop your persona"""
        visit = Visit.of(interaction)
        await personas.drop(visit.house, visit.person, None if everywhere else visit.here)
        other = "for this campaign: clear it without" if everywhere else "for the whole server: clear it with"
        await _show(interaction, f"That is your persona {other} `everywhere`.")


async def _show(interaction: Interaction, remark: str = "") -> None:
    visit = Visit.of(interaction)
    if persona := await personas.current(visit.house, visit.person, visit.here):
        await answer(interaction, f"Here you are **{plain(persona.name)}**. {remark or persona.description}")
    else:
        await answer(interaction, f"The cast knows you as **{plain(visit.person.name)}**. `/persona set` changes that.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(PersonaCommands())
