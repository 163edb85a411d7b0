"""/report and its menu: calling a moderator to a line."""

from discord import Message, app_commands
from discord.ext import commands

from bot.discord_io import controls, suggestions
from bot.discord_io.answers import Interaction, answer, shortened
from bot.discord_io.links import message_id
from bot.discord_io.visits import Visit, needs
from bot.domain.errors import SoireeError
from bot.domain.line import Line
from bot.scenes import revisions
from bot.scenes.roles import Role
from bot.scenes.safety import reviewing

Reason = app_commands.Range[str, 1, 500]


@suggestions.guarded
async def _whispers(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    told = await reviewing.told_to(visit.house, visit.salon, visit.person)
    labels = {line.id: " ".join(f"{line.speaker}: {line.text}".split()) for line in told}
    found = [(line_id, label) for line_id, label in labels.items() if typed.casefold() in label.casefold()]
    return [
        app_commands.Choice(name=shortened(label, 100), value=str(key)) for key, label in found[: controls.MAX_OPTIONS]
    ]


@app_commands.command(extras=needs(Role.READER))
@app_commands.describe(
    message="The message's link; by default, the latest line of a character",
    whisper="Or something that you were told in private",
    reason="What is wrong with it",
)
@app_commands.autocomplete(whisper=_whispers)
async def report(
    interaction: Interaction, message: str | None = None, whisper: str | None = None, reason: Reason | None = None
) -> None:
    """Report a line to the moderators, who get a copy"""
    visit, target = Visit.of(interaction), message_id(message)
    if whisper is None:
        await _send(interaction, await revisions.line_meant(visit.house, visit.salon, target or None), reason or "")
        return
    for line in await reviewing.told_to(visit.house, visit.salon, visit.person):
        if str(line.id) == whisper.strip():
            await _send(interaction, line, reason or "")
            return
    raise SoireeError("Pick the whisper from the list.")


@app_commands.context_menu(name="Report", extras=needs(Role.READER))
async def report_menu(interaction: Interaction, message: Message) -> None:
    """Show this line to the moderators"""
    # With no form first, so that the copy is made before its author can change it.
    visit = Visit.of(interaction)
    await _send(interaction, await revisions.line_at(visit.house, visit.salon, message.id), "")


async def _send(interaction: Interaction, line: Line, reason: str) -> None:
    visit = Visit.of(interaction)
    await reviewing.report(visit.house, visit.salon, visit.person, line, reason)
    readers = "game masters" if line.private else "moderators"
    await answer(interaction, f"The {readers} have your report, with a copy of the line. Its author is not told.")


async def setup(bot: commands.Bot) -> None:
    bot.tree.add_command(report)
    bot.tree.add_command(report_menu)
