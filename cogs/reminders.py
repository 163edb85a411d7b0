"""/reminders: whose turn it is in slow scenes."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.pages import reminder_button
from bot.discord_io.visits import Visit, needs
from bot.scenes.players import reminding
from bot.scenes.players.reminding import DEFAULT_HOURS, MOST_HOURS
from bot.scenes.roles import Role


class ReminderCommands(commands.GroupCog, name="reminders", description="Be told when a slow scene waits for you"):
    @app_commands.command(extras=needs(Role.PLAYER))
    @app_commands.describe(hours=f"How long it waits first; {DEFAULT_HOURS} by default")
    async def on(self, interaction: Interaction, hours: app_commands.Range[int, 1, MOST_HOURS] = DEFAULT_HOURS) -> None:
        """Get one ping when this scene has waited for you"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await reminding.ask(visit.house, visit.salon, visit.person, hours)
        await answer(interaction, f"I will ping you here, once, when it has been your turn for {hours} h.")

    @app_commands.command(extras=needs(Role.ANYONE))
    async def off(self, interaction: Interaction) -> None:
        """Stop this Salon's reminders; outside a Salon, all of them"""
        await reminder_button.stop(interaction)

    @app_commands.command(name="list", extras=needs(Role.ANYONE))
    async def show(self, interaction: Interaction) -> None:
        """See which of your scenes wait for you"""
        visit = Visit.of(interaction)
        await defer(interaction)
        rows = [
            f"- <#{salon.place.channel_id}>: "
            + (f"**your turn**, since <t:{since.timestamp():.0f}:R>" if since else "not your turn")
            + f". A reminder after {hours} h" * bool(hours)
            for salon, since, hours in await reminding.overview(visit.house, visit.person)
        ]
        await answer(interaction, "\n".join(rows) or "You are in no open scene of this server.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ReminderCommands())
