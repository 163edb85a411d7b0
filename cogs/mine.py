"""/mine: a player's own characters. The GMs' side of them joins /character."""

import asyncio
import io
import json

import discord
from discord import app_commands
from discord.ext import commands

from bot.characters.cards import read_card
from bot.discord_io import controls, suggestions, uploads
from bot.discord_io.answers import Interaction, answer, defer, redraw, shortened
from bot.discord_io.controls import text_box
from bot.discord_io.groups import extend
from bot.discord_io.visits import Visit, needs
from bot.domain.character import MAX_NAME
from bot.scenes.host import listed, plain
from bot.scenes.players import own_characters
from bot.scenes.roles import Role
from bot.storage import submissions

_FIELDS = {"description": "Description", "personality": "Personality", "scenario": "Scenario", "first_mes": "Greeting"}


@suggestions.guarded
async def _own(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    visit = Visit.of(interaction)
    approved, waiting = await own_characters.of_player(visit.house, visit.person)
    return suggestions.matching({*(each.name for each in approved), *(each.name for each in waiting)}, typed)


class MineCommands(commands.GroupCog, name="mine", description="Characters of your own"):
    @app_commands.command(extras=needs(Role.ANYONE))
    @app_commands.describe(file="A character card; leave it out for a form")
    async def submit(self, interaction: Interaction, file: discord.Attachment | None = None) -> None:
        """Offer a character of your own, for a game master to approve"""
        visit = Visit.of(interaction)
        await own_characters.check_room(visit.house, visit.server, visit.person)
        if file:
            await defer(interaction)
            await _submit(interaction, await uploads.read(file), file.filename)
            return
        fields = {"Name": text_box("name", limit=MAX_NAME, required=True)}
        fields |= {label: text_box(key) for key, label in _FIELDS.items()}
        await controls.open_form(interaction, "Your character", _from_form.id(), fields)

    @app_commands.command(name="list", extras=needs(Role.ANYONE))
    async def show(self, interaction: Interaction) -> None:
        """See your characters, and which still wait"""
        visit = Visit.of(interaction)
        approved, waiting = await own_characters.of_player(visit.house, visit.person)
        text = f"Approved: {listed(each.name for each in approved)}.\nWaiting: {listed(each.name for each in waiting)}."
        await answer(interaction, plain(text))

    @app_commands.command(extras=needs(Role.ANYONE))
    @app_commands.describe(character="Which")
    @app_commands.autocomplete(character=_own)
    async def delete(self, interaction: Interaction, character: app_commands.Range[str, 1, MAX_NAME]) -> None:
        """Withdraw one of your characters, once you confirm"""
        visit = Visit.of(interaction)
        found = await own_characters.find(visit.house, visit.person, character)
        kind = "waiting" if isinstance(found, submissions.Submission) else "approved"
        view = controls.view(controls.button("Delete", _delete.id(kind, found.id), discord.ButtonStyle.danger))
        await answer(
            interaction, f"{plain(found.name)} will be gone for good. `/privacy` can export it first.", view=view
        )


async def _submit(interaction: Interaction, content: bytes, filename: str) -> None:
    visit = Visit.of(interaction)
    card = await own_characters.submit(visit.house, visit.server, visit.person, content, filename)
    await answer(
        interaction, f"**{plain(card.name)}** waits for a game master, who finds it in `/character submissions`."
    )


@controls.action("mine-form", Role.ANYONE)
async def _from_form(interaction: Interaction) -> None:
    await defer(interaction)
    await _submit(
        interaction, json.dumps(controls.filled(interaction), ensure_ascii=False, indent=1).encode(), "card.json"
    )


@controls.action("delete-mine", Role.ANYONE)
async def _delete(interaction: Interaction, kind: str, its_id: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    await own_characters.delete(visit.house, visit.person, int(its_id), approved=kind == "approved")
    await redraw(interaction, "Deleted.")


@app_commands.command(name="submissions", extras=needs(Role.GM))
async def show_submissions(interaction: Interaction) -> None:
    """Approve or turn down the characters that players have offered"""
    await defer(interaction)
    await _show_oldest(interaction)


async def _show_oldest(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    if not (waiting := await submissions.waiting(visit.house.db, visit.server.id)):
        await answer(interaction, "No character waits for approval.")
        return
    first = waiting[0]
    content, filename = await submissions.file_of(visit.house.db, first.id)
    card = await asyncio.to_thread(read_card, content, filename)
    # All that a model could be told, since a picture's card cannot be read by eye.
    whole = json.dumps([card.document, card.lorebook], ensure_ascii=False, indent=1)
    text = (
        f"<@{first.account_id}> offers **{plain(first.name)}**. The whole card is attached.\n"
        f"{shortened(card.writings.prose.description, 1200)}\n-# {len(waiting) - 1} more wait."
    )
    approve = controls.button("Approve", _decide.id(first.id, "yes"), discord.ButtonStyle.success)
    view = controls.view(approve, controls.button("Turn down", _decide.id(first.id, "no")))
    file = discord.File(io.BytesIO(whole.encode(errors="replace")[: interaction.filesize_limit]), "card.json")
    await answer(interaction, text, view=view, file=file)


@controls.action("submission", Role.GM)
async def _decide(interaction: Interaction, submission_id: str, approve: str) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    decided = await own_characters.decide(visit.house, visit.server, int(submission_id), approve=approve == "yes")
    await redraw(interaction, f"{plain(decided.name)} is {'in the cast' if approve == 'yes' else 'turned down'}.")
    if await submissions.waiting(visit.house.db, visit.server.id):
        await _show_oldest(interaction)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(MineCommands())
    extend(bot, "character", show_submissions)
