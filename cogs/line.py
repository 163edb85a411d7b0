"""/line and the message menus: changing and looking into what a character said."""

from discord import Message, app_commands
from discord.ext import commands

from bot.discord_io import controls
from bot.discord_io.answers import Interaction, answer, defer, redraw, text_file
from bot.discord_io.links import message_id
from bot.discord_io.pages import held_replies, reports
from bot.discord_io.visits import Visit, needs
from bot.domain.errors import SoireeError
from bot.scenes import cues, revisions
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.storage import messages, turns

_LINK = "The message's link; by default, the latest line of a character"
Hint = app_commands.Range[str, 1, 500]


class LineCommands(commands.GroupCog, name="line", description="Change or look into a line of the story"):
    @app_commands.command(extras=needs(Role.PLAYER))
    @app_commands.describe(hint="What should be different", message=_LINK)
    async def regenerate(self, interaction: Interaction, hint: Hint | None = None, message: str | None = None) -> None:
        """Have a character say its line anew"""
        await _regenerate(interaction, message_id(message), hint or "")

    @app_commands.command(extras=needs(Role.PLAYER))
    @app_commands.describe(number="Which, from 1; by default, the one before", message=_LINK)
    async def version(self, interaction: Interaction, number: int | None = None, message: str | None = None) -> None:
        """Go back to another version of a regenerated or edited line"""
        await _restore(interaction, message_id(message), number)

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(message=_LINK)
    async def edit(self, interaction: Interaction, message: str | None = None) -> None:
        """Rewrite what a character said"""
        await _edit(interaction, message_id(message))

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    @app_commands.describe(message=_LINK)
    async def inspect(self, interaction: Interaction, message: str | None = None) -> None:
        """See what a turn was told, and what it cost"""
        await _inspect(interaction, message_id(message))

    @app_commands.command(extras=needs(Role.CAMPAIGN_GM))
    async def held(self, interaction: Interaction) -> None:
        """Post or drop a reply that waits for a game master"""
        await held_replies.show(interaction)

    @app_commands.command(extras=needs(Role.MODERATOR))
    @app_commands.describe(message=_LINK)
    async def strike(self, interaction: Interaction, message: str | None = None) -> None:
        """Take anyone's line out of the story for good"""
        visit, target = Visit.of(interaction), message_id(message)
        await defer(interaction)
        line = await revisions.line_meant(visit.house, visit.salon, target)
        removed = await revisions.strike(visit.house, visit.salon, line)
        text = f"{plain(line.speaker)}'s line is struck."
        await answer(interaction, text if removed else f"{text} I need Manage Messages to remove its message too.")


@app_commands.context_menu(name="Regenerate", extras=needs(Role.PLAYER))
async def regenerate_menu(interaction: Interaction, message: Message) -> None:
    """Have a character say this line anew"""
    await _regenerate(interaction, message.id, "")


@app_commands.context_menu(name="Edit line", extras=needs(Role.CAMPAIGN_GM))
async def edit_menu(interaction: Interaction, message: Message) -> None:
    """Reword a character's line"""
    await _edit(interaction, message.id)


@app_commands.context_menu(name="Inspect", extras=needs(Role.CAMPAIGN_GM))
async def inspect_menu(interaction: Interaction, message: Message) -> None:
    """See what this turn was told, and what it cost"""
    await _inspect(interaction, message.id)


async def _first_message(visit: Visit, target: int | None) -> int:
    line = await revisions.character_line(visit.house, visit.salon, target)
    if posted := await messages.of_line(visit.house.db, line.id):
        return posted[0]
    raise SoireeError(
        "That line has not been posted yet. Try again in a moment; if it was imported, use `/salon rewind`."
    )


async def _regenerate(interaction: Interaction, target: int | None, hint: str) -> None:
    visit = Visit.of(interaction)
    target = await _first_message(visit, target)
    line = await revisions.character_line(visit.house, visit.salon, target)
    await cues.regenerate(visit.house, visit.salon, visit.person, line, hint)
    await _offer_more(interaction, target, f"{plain(line.speaker)} is trying again. The post will change in place.")


async def _restore(interaction: Interaction, target: int | None, number: int | None) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    target = await _first_message(visit, target)
    line = await revisions.character_line(visit.house, visit.salon, target)
    number, count = await revisions.restore(visit.house, visit.salon, visit.person, line, number)
    await _offer_more(interaction, target, f"Version {number} of {count} now stands.")


async def _offer_more(interaction: Interaction, target: int, text: str) -> None:
    buttons = {"Again": _again, "With a hint": _ask_hint, "Earlier version": _earlier}
    view = controls.view(*(controls.button(label, action.id(target)) for label, action in buttons.items()))
    await (redraw if interaction.message else answer)(interaction, text, view=view)


async def _edit(interaction: Interaction, target: int | None) -> None:
    visit = Visit.of(interaction)
    target = await _first_message(visit, None) if target is None else target
    line = await revisions.character_line(visit.house, visit.salon, target)
    box = controls.text_box("text", await revisions.part_at(visit.house.db, line, target), required=True)
    await controls.open_form(interaction, "Edit line", _save_edit.id(target), {line.speaker: box})


async def _inspect(interaction: Interaction, target: int | None) -> None:
    visit = Visit.of(interaction)
    line = await revisions.character_line(visit.house, visit.salon, target)
    if line.turn_id is None:
        author = f"<@{line.account_id}> wrote it" if line.account_id else "it is a greeting from the vault"
        await answer(
            interaction, f"No model was asked for that line: {'it was imported' if line.imported else author}."
        )
        return
    turn = await turns.get(visit.house.db, line.turn_id)
    prompt = text_file("prompt.txt", turn.prompt) if turn.prompt else None
    await answer(interaction, reports.turn_summary(line, turn), file=prompt)


@controls.action("again", Role.PLAYER)
async def _again(interaction: Interaction, target: str) -> None:
    await _regenerate(interaction, int(target), "")


@controls.action("hint", Role.PLAYER)
async def _ask_hint(interaction: Interaction, target: str) -> None:
    box = controls.text_box("hint", required=True, limit=500)
    await controls.open_form(interaction, "Regenerate", _with_hint.id(target), {"What should be different?": box})


@controls.action("hint-form", Role.PLAYER)
async def _with_hint(interaction: Interaction, target: str) -> None:
    await _regenerate(interaction, int(target), controls.filled(interaction)["hint"])


@controls.action("earlier", Role.PLAYER)
async def _earlier(interaction: Interaction, target: str) -> None:
    await _restore(interaction, int(target), None)


@controls.action("line-form", Role.CAMPAIGN_GM)
async def _save_edit(interaction: Interaction, target: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await revisions.edit(visit.house, visit.salon, int(target), controls.filled(interaction)["text"])
    await answer(interaction, "The line is changed. `/line version` goes back.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(LineCommands())
    for menu in (regenerate_menu, edit_menu, inspect_menu):
        bot.tree.add_command(menu)
