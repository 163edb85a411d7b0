"""/moderate: reviewing lines, and muting or banning players."""

from datetime import timedelta

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.hearing.incoming import person_of
from bot.discord_io.pages import review_desk
from bot.discord_io.visits import Visit, needs
from bot.scenes.roles import Role
from bot.scenes.safety import sanctions
from bot.storage.sanctions import in_force

_MODERATOR = needs(Role.MODERATOR)
_EVERYWHERE = "In every Salon of the server, not only this campaign's"


class ModerateCommands(commands.GroupCog, name="moderate", description="Review lines, and mute or ban players"):
    @app_commands.command(extras=_MODERATOR)
    async def review(self, interaction: Interaction) -> None:
        """Decide on what was reported, flagged or held in this Salon"""
        await review_desk.show(interaction)

    @app_commands.command(extras=_MODERATOR)
    @app_commands.describe(member="Who", minutes="For how long; an hour by default", everywhere=_EVERYWHERE)
    async def mute(
        self,
        interaction: Interaction,
        member: discord.Member,
        minutes: app_commands.Range[int, 1, 525_600] = 60,
        everywhere: bool = False,
    ) -> None:
        """Have the cast not hear a player for a while"""
        await _impose(interaction, member, timedelta(minutes=minutes), everywhere)

    @app_commands.command(extras=_MODERATOR)
    @app_commands.describe(member="Who", everywhere=_EVERYWHERE)
    async def ban(self, interaction: Interaction, member: discord.Member, everywhere: bool = False) -> None:
        """Keep a player out of the story until it is lifted"""
        await _impose(interaction, member, None, everywhere)

    @app_commands.command(extras=_MODERATOR)
    @app_commands.describe(member="Who", everywhere="Lift the one for every Salon, not this campaign's")
    async def lift(self, interaction: Interaction, member: discord.User, everywhere: bool = False) -> None:
        """Lift a mute or a ban"""
        visit = Visit.of(interaction)
        await answer(
            interaction, await sanctions.lift(visit.house, visit.salon, visit.person, member.id, everywhere=everywhere)
        )

    @app_commands.command(name="list", extras=_MODERATOR)
    async def show(self, interaction: Interaction) -> None:
        """See who is muted or banned here"""
        visit = Visit.of(interaction)
        rows = [
            f"- <@{each.account_id}>: {f'muted until <t:{each.until:.0f}:f>' if each.until else 'banned'}, "
            f"{'in this campaign' if each.campaign_id else 'everywhere'}"
            for each in await in_force(visit.house.db, visit.server.id, visit.salon.campaign.id)
        ]
        await answer(interaction, "\n".join(rows) or "Nobody is muted or banned here.")


async def _impose(interaction: Interaction, member: discord.Member, span: timedelta | None, everywhere: bool) -> None:
    visit, target = Visit.of(interaction), person_of(member, member.guild_permissions, interaction.channel)
    await defer(interaction)
    await answer(
        interaction, await sanctions.impose(visit.house, visit.salon, visit.person, target, span, everywhere=everywhere)
    )


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ModerateCommands())
