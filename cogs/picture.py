"""/picture: the Lantern."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer, defer
from bot.discord_io.confiding import answered_here
from bot.discord_io.visits import Visit, needs
from bot.domain.painting import LONGEST_STYLE, LONGEST_SUBJECT
from bot.domain.spending import Unit
from bot.llm.budgets import amount
from bot.llm.painting import worst_case
from bot.scenes import seating
from bot.scenes.host import plain
from bot.scenes.lantern import asking, easel
from bot.scenes.roles import Role

_HERE = needs(Role.CAMPAIGN_GM)
_COMING = "The picture is on its way, and play goes on meanwhile. If it fails, I will tell you alone."
_USUAL = "default"
_SWITCH = {True: "on", False: "off"}


class PictureCommands(commands.GroupCog, name="picture", description="Pictures of the scene and its cast"):
    @app_commands.command(extras=_HERE)
    @app_commands.describe(subject="What to show; name whoever is in it. Everyone sees these words. Empty: the scene")
    async def make(self, interaction: Interaction, subject: Range[str, 1, LONGEST_SUBJECT] | None = None) -> None:
        """Show the table a picture of the scene, or of something in it"""
        async with answered_here(interaction) as visit:
            await asking.picture(visit.house, visit.salon, visit.person, subject or "")
            await answer(interaction, _COMING)

    @app_commands.command(extras=_HERE)
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.present)
    async def portrait(self, interaction: Interaction, character: str) -> None:
        """Have a character's portrait made anew, as it is dressed now"""
        async with answered_here(interaction) as visit:
            seat = await seating.seated(visit.house, visit.salon, character)
            await asking.portrait(visit.house, visit.salon, visit.person, seat.character)
            await answer(interaction, _COMING)

    @app_commands.command(extras=_HERE)
    @app_commands.describe(
        backgrounds="Post a picture of each new place",
        portraits="Give each character a face that follows its outfit",
        tell_cast="Have the Host tell the characters what each picture shows",
        style=f"Such as: ink and watercolour, muted colours. “{_USUAL}” goes back to the usual one",
    )
    async def settings(
        self,
        interaction: Interaction,
        backgrounds: bool | None = None,
        portraits: bool | None = None,
        style: Range[str, 1, LONGEST_STYLE] | None = None,
        tell_cast: bool | None = None,
    ) -> None:
        """See or change which pictures this Salon gets unasked, and their style"""
        visit = Visit.of(interaction)
        await defer(interaction)
        style = "" if style and style.strip().lower() == _USUAL else style
        now = await asking.adjust(visit.house, visit.salon, backgrounds, portraits, style, tell_cast)
        profile = easel.profile(visit.house)
        await answer(
            interaction,
            f"Backgrounds: **{_SWITCH[now.backgrounds]}**. Portraits: **{_SWITCH[now.portraits]}**. "
            f"Telling the cast: **{_SWITCH[now.tell_cast]}**. "
            f"Style: {plain(now.style) or _USUAL}.\n-# Made by {profile.destination}. Each picture counts as up to "
            f"{amount(Unit.USD, worst_case(profile).usd or 0)}.",
        )


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(PictureCommands())
