"""/scene: where and when the story stands, and who is doing what."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import controls
from bot.discord_io.answers import Interaction, answer, defer, shortened
from bot.discord_io.visits import Visit, needs
from bot.scenes.chronicle import remembering
from bot.scenes.chronicle.recap import describe
from bot.scenes.roles import Role

_PHRASE, _PEOPLE = 200, 1500


class SceneCommands(commands.GroupCog, name="scene", description="Where and when the story stands"):
    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(refresh="Have the staff read the latest lines first")
    async def show(self, interaction: Interaction, refresh: bool = False) -> None:
        """See the place, the story's time, and who is doing what"""
        visit = Visit.of(interaction)
        note = "-# As of the last chapter. `refresh` brings it up to date."
        if refresh:
            await defer(interaction)
            fresh = await remembering.refresh(visit.house, visit.salon)
            note = "" if fresh else "-# Some chapters are not written yet. See `/memory backlog`."
        state = describe(await remembering.scene_state(visit.house, visit.salon))
        await answer(interaction, f"{state or 'Nothing is noted of this scene yet.'}\n{note}")

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def correct(self, interaction: Interaction) -> None:
        """Say how things stand. The Host tells everyone present"""
        visit = Visit.of(interaction)
        scene = await remembering.scene_state(visit.house, visit.salon)
        people = "\n".join(f"{name}: {doing}" for name, doing in scene.present.items())
        fields = {
            "Place": controls.text_box("place", shortened(scene.place.text, _PHRASE), limit=_PHRASE),
            "Time in the story": controls.text_box("time", shortened(scene.time.text, _PHRASE), limit=_PHRASE),
            "Who is there, one “Name: doing” a line": controls.text_box(
                "people", shortened(people, _PEOPLE), limit=_PEOPLE
            ),
        }
        await controls.open_form(interaction, "The Host will announce this", _correct.id(), fields)


@controls.action("scene-form", Role.CAMPAIGN_GM)
async def _correct(interaction: Interaction) -> None:
    visit, form = Visit.of(interaction), controls.filled(interaction)
    await defer(interaction)
    await remembering.correct(visit.house, visit.salon, form["place"], form["time"], form["people"])
    await answer(interaction, "Corrected.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(SceneCommands())
