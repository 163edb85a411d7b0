"""/xcard and /limits: what a table will not have."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.discord_io import channels, suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.scenes.safety import boundaries

Topic = app_commands.Range[str, 1, boundaries.LONGEST_TOPIC]


@suggestions.guarded
async def _topics(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching({each.topic: 0 for each in Visit.of(interaction).salon.campaign.boundaries}, typed)


@app_commands.command(extras=needs(Role.PLAYER))
@app_commands.describe(topic="What the story should keep away from; you need not say")
async def xcard(interaction: Interaction, topic: Topic | None = None) -> None:
    """Stop the scene at once. Nobody is told who did"""
    visit = Visit.of(interaction)
    await defer(interaction)
    await boundaries.x_card(visit.house, visit.salon, visit.person, topic or "")
    await answer(interaction, "The scene is stopped. Nobody has been told that it was you.")


class LimitCommands(commands.GroupCog, name="limits", description="Lines and veils: topics that this table avoids"):
    @app_commands.command(extras=needs(Role.PLAYER))
    @app_commands.describe(topic="In a few words", kind="A line is never in the story; a veil keeps it off the page")
    async def add(self, interaction: Interaction, topic: Topic, kind: Literal["line", "veil"] = "line") -> None:
        """Have the cast avoid a topic. Nobody is told who asked"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await boundaries.add(visit.house, visit.salon, visit.person, topic, is_veil=kind == "veil")
        await answer(
            interaction, "It holds from the next line, in the whole campaign. Nobody has been told that it was you."
        )

    @app_commands.command(name="list", extras=needs(Role.READER))
    async def show(self, interaction: Interaction) -> None:
        """See this table's rating, lines and veils"""
        salon = Visit.of(interaction).salon
        kept = sorted(salon.campaign.boundaries, key=lambda each: (each.is_veil, each.topic))
        rows = [f"- {'Veil' if each.is_veil else 'Line'}: {plain(each.topic)}" for each in kept]
        rating = f"This Salon is **{'mature' if salon.mature else 'all-ages'}**."
        await answer(interaction, "\n".join([rating, *(rows or ["It has no lines or veils. `/limits add` adds one."])]))

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(topic="Which")
    @app_commands.autocomplete(topic=_topics)
    async def remove(self, interaction: Interaction, topic: str) -> None:
        """Lift a line or a veil. The table is told"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await boundaries.remove(visit.house, visit.salon, topic)
        await answer(interaction, "Lifted.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(rating="Mature needs an age-restricted channel, and ends DMs for the campaign")
    async def rating(self, interaction: Interaction, rating: Literal["all-ages", "mature"]) -> None:
        """Mark this Salon all-ages or mature"""
        visit, restricted = Visit.of(interaction), channels.is_age_restricted(interaction.channel)
        await defer(interaction)
        await boundaries.rate(visit.house, visit.salon, mature=rating == "mature", age_restricted=restricted)
        await answer(interaction, f"This Salon is {rating}.")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(xcard)
    await bot.add_cog(LimitCommands())
