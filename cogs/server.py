"""/server: roles, the time zone and the daily caps."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io import reports, suggestions
from bot.discord_io.answers import Interaction, answer
from bot.discord_io.visits import Visit, needs
from bot.enclaves import allowance, timetable
from bot.scenes import estate
from bot.scenes.roles import Role
from bot.storage import servers


async def _zones(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching(estate.ZONES, typed.replace(" ", "_"))


async def _report(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    house, server = visit.house, await servers.get(visit.house.db, visit.server.id)
    await answer(interaction, f"{await reports.server_status(house, server)}\n{await allowance.report(house, server)}")


class ServerCommands(commands.GroupCog, name="server", description="Soirée's settings for this server"):
    @app_commands.command(extras=needs(Role.MANAGER))
    @app_commands.describe(
        gm_role="Its members are game masters",
        timezone="Where your community lives",
        no_gm_role="Leave only those with Manage Server as game masters",
        enclave_tokens="A day's tokens for all Enclaves together; 0 is half of the server's daily cap",
    )
    @app_commands.autocomplete(timezone=_zones)
    async def settings(
        self,
        interaction: Interaction,
        gm_role: discord.Role | None = None,
        timezone: str | None = None,
        no_gm_role: bool = False,
        enclave_tokens: app_commands.Range[int, 0, 10**12] | None = None,
    ) -> None:
        """Set the game masters' role, the time zone and the Enclaves' daily tokens"""
        visit = Visit.of(interaction)
        if timezone:
            await estate.set_zone(visit.house, visit.server, timezone)
            await timetable.replan(visit.house, visit.server.id)
        if gm_role or no_gm_role:
            await estate.set_gm_role(visit.house, visit.server, gm_role.id if gm_role else None)
        if enclave_tokens is not None:
            await allowance.set_tokens(visit.house, visit.server, enclave_tokens)
        if timezone or enclave_tokens is not None:
            await allowance.rouse(visit.house, visit.server.id)
        await _report(interaction)

    @app_commands.command(extras=needs(Role.GM))
    async def status(self, interaction: Interaction) -> None:
        """See the settings, and what has been spent today"""
        await _report(interaction)

    @app_commands.command(extras=needs(Role.OPERATOR))
    async def lift(self, interaction: Interaction) -> None:
        """Lift the daily caps for this server until its midnight"""
        visit = Visit.of(interaction)
        until = await estate.lift_caps(visit.house, visit.server)
        await allowance.rouse(visit.house, visit.server.id)
        await answer(interaction, f"This server has no token or dollar cap until <t:{until:.0f}:t>.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ServerCommands())
