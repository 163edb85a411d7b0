"""Noticing that a Salon's channel has other readers, or another age restriction, than its campaign."""

from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.discord_io.answers import Interaction
from bot.discord_io.channels import Parent, readers_of
from bot.discord_io.client import Soiree
from bot.scenes import venues
from bot.scenes.venues import Venue


class Venues(commands.Cog):
    def __init__(self, bot: Soiree) -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self._review(guild, None)

    @commands.Cog.listener()
    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        await self._review(channel.guild, channel.id)

    @commands.Cog.listener()
    async def on_app_command_completion(
        self, interaction: Interaction, command: app_commands.Command[Any, ..., Any]
    ) -> None:
        if command.qualified_name == "salon open" and interaction.guild:
            await self._review(interaction.guild, getattr(interaction.channel, "parent_id", interaction.channel_id))

    async def _review(self, guild: discord.Guild, channel_id: int | None) -> None:
        def now(its_id: int) -> Venue | None:
            channel = guild.get_channel(its_id)
            return Venue(channel.is_nsfw(), readers_of(channel)) if isinstance(channel, Parent) else None

        await venues.review(self._bot.house, guild.id, now, channel_id)


async def setup(bot: Soiree) -> None:
    await bot.add_cog(Venues(bot))
