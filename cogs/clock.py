"""/clock: the time in the story."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.visits import Visit, needs
from bot.scenes.chronicle import remembering
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.scenes.story import story_clock, story_time

Phrase = app_commands.Range[str, 1, 100]
_SKIPS = ("10 minutes", "1 hour", "3 hours", "dusk", "midnight", "next morning", "1 day", "1 week")


@suggestions.guarded
async def _skips(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return suggestions.matching(dict.fromkeys(filter(None, (typed.strip(), *_SKIPS))), typed)


class ClockCommands(commands.GroupCog, name="clock", description="The time in the story"):
    @app_commands.command(extras=needs(Role.READER))
    async def show(self, interaction: Interaction) -> None:
        """See what time it is in the story"""
        visit = Visit.of(interaction)
        await defer(interaction)
        if moment := await story_time.now(visit.house.db, visit.salon):
            await answer(interaction, f"It is **{plain(str(moment))}**.")
            return
        noted = (await remembering.scene_state(visit.house, visit.salon)).time.text
        await answer(
            interaction, f"At the last chapter it was **{plain(noted)}**. " * bool(noted) + story_clock.NO_CLOCK
        )

    @app_commands.command(name="set", extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(to="Such as “21:30”, “Day 3, 9pm” or “Harvest Eve, dusk”")
    async def set_to(self, interaction: Interaction, to: Phrase) -> None:
        """Start or set the clock. From then on it moves with what is narrated"""
        visit = Visit.of(interaction)
        await defer(interaction)
        moment = await story_clock.set_to(visit.house, visit.salon, visit.person, to)
        await answer(interaction, f"It is {plain(str(moment))}. A line such as “Two hours later, …” moves it on.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(by="Such as “20 minutes”, “3 days”, “dusk” or “next morning”")
    @app_commands.autocomplete(by=_skips)
    async def advance(self, interaction: Interaction, by: Phrase) -> None:
        """Let time pass"""
        visit = Visit.of(interaction)
        await defer(interaction)
        moment = await story_clock.advance(visit.house, visit.salon, visit.person, by)
        await answer(interaction, f"It is {plain(str(moment))}.")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def stop(self, interaction: Interaction) -> None:
        """Go on without a clock"""
        visit = Visit.of(interaction)
        await defer(interaction)
        await story_clock.stop(visit.house, visit.salon)
        await answer(interaction, "The clock is put away. `/clock set` starts it again.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ClockCommands())
