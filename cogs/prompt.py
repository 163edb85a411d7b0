"""/prompt: the built-in system prompts, and the safeguards."""

from discord import app_commands
from discord.ext import commands

from bot.discord_io import suggestions
from bot.discord_io.answers import Interaction, answer, defer, text_file
from bot.discord_io.visits import Visit, needs
from bot.prompting.samples import FAMILIES, SAMPLES
from bot.scenes.host import plain
from bot.scenes.instructions import prompts
from bot.scenes.roles import Role

_SAMPLES = suggestions.choices(sample.title for sample in SAMPLES)


class PromptCommands(commands.GroupCog, name="prompt", description="The built-in prompts and the safeguards"):
    @app_commands.command(name="list", extras=needs(Role.GM))
    async def list_samples(self, interaction: Interaction) -> None:
        """List the built-in prompts"""
        lines = [f"- **{each.name}** {', '.join(each.relationships)}. {each.note}." for each in FAMILIES]
        how = "Give a seat one on `/salon panel`, or with the `prompt` option of `/salon seat`."
        await answer(interaction, "\n".join([*lines, how]))

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(prompt="Which")
    @app_commands.choices(prompt=_SAMPLES)
    async def show(self, interaction: Interaction, prompt: str) -> None:
        """Read a built-in prompt"""
        sample = prompts.sample(prompt)
        await answer(interaction, f"{sample.family.note}.", file=text_file(f"{sample.title}.md", sample.text))

    @app_commands.command(extras=needs(Role.GM))
    @app_commands.describe(prompt="Which", character="Into whose vault", name="What to call the copy")
    @app_commands.choices(prompt=_SAMPLES)
    @app_commands.autocomplete(character=suggestions.cast)
    async def copy(self, interaction: Interaction, prompt: str, character: str, name: str | None = None) -> None:
        """Copy a built-in prompt into a vault, where you can edit it and no release changes it"""
        visit = Visit.of(interaction)
        await defer(interaction)
        found = await visit.character(character)
        name = await prompts.copy(visit.house, found, prompts.sample(prompt), name)
        await answer(
            interaction,
            f"{plain(found.name)} now has the prompt **{plain(name)}**. "
            "`/character prompt` edits it, and `/salon seat` gives it to a seat.",
        )

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(on="False leaves each prompt as it was written")
    async def safeguards(self, interaction: Interaction, on: bool) -> None:
        """Switch the rules that keep the cast from governing the players, in this Salon"""
        visit = Visit.of(interaction)
        await prompts.set_safeguards(visit.house, visit.salon, on=on)
        off = "off: nothing is added to the cast's prompts. A prompt that has them written in keeps them."
        await answer(interaction, f"The safeguards are {'on.' if on else off}")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(PromptCommands())
