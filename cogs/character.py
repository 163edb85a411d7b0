"""/character: keeping the server's cast."""

import asyncio
import io
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.characters import editing
from bot.characters.cards import blank_card, read_card
from bot.characters.export import export_card
from bot.discord_io import controls, referents, suggestions, transfers, uploads
from bot.discord_io.answers import Interaction, answer, defer, redraw
from bot.discord_io.controls import TEXT_BOX, text_box
from bot.discord_io.pages import reports
from bot.discord_io.visits import Visit, needs
from bot.domain.base import name_key
from bot.domain.character import MAX_NAME, Character
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.prose import utf16_length
from bot.domain.salon import HOUSE_PROMPT
from bot.scenes import seating
from bot.scenes.host import plain
from bot.scenes.roles import Role
from bot.transfer import formats
from bot.transfer.importing import Conflict

MAX_FIELD = 100_000
_FIELDS = [app_commands.Choice(name=label, value=key) for key, label in editing.FIELDS.items()]
_GM = needs(Role.GM)
_IN_PLACE_OF_FORM = "A text file, in place of the form"


class CharacterCommands(commands.GroupCog, name="character", description="Keep this server's cast"):
    @app_commands.command(name="import", extras=_GM)
    @app_commands.describe(
        file="A character card (PNG, JSON or CHARX), or a .qtap",
        name="A name other than the card's",
        replace="Replace the character of that name, who keeps its seats",
    )
    async def import_card(
        self, interaction: Interaction, file: discord.Attachment, name: str | None = None, replace: bool = False
    ) -> None:
        """Add a character from a card, or several from a .qtap"""
        visit = Visit.of(interaction)
        await defer(interaction)
        content = await uploads.read(file)
        if formats.is_qtap(content, file.filename):
            if name:
                raise SoireeError("`name` is for cards. Import the file without it, then use `/character edit`.")
            request = transfers.Request(file, conflict=Conflict.OVERWRITE if replace else None)
            await transfers.take_in(interaction, request, content)
            return
        if formats.is_chat_log(content):
            raise SoireeError("That is a SillyTavern chat log. Use `/salon import` for it.")
        card = await asyncio.to_thread(read_card, content, file.filename)
        card = card.renamed(name) if name else card
        character = await visit.house.cast.add(visit.server.id, card, replace=replace)
        await answer(interaction, "\n".join([_welcome(character, card.name), *(f"- {w}" for w in card.warnings)]))

    @app_commands.command(extras=_GM)
    async def create(self, interaction: Interaction) -> None:
        """Write a new character in a form"""
        fields = {"Name": text_box("name", limit=MAX_NAME, required=True)}
        fields |= {editing.FIELDS[key]: text_box(key) for key in ("identity", "description", "personality", "greeting")}
        await controls.open_form(interaction, "A new character", _create.id(), fields)

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Who", field="What to change", file=_IN_PLACE_OF_FORM)
    @app_commands.autocomplete(character=suggestions.cast)
    @app_commands.choices(field=_FIELDS)
    async def edit(
        self, interaction: Interaction, character: str, field: str, file: discord.Attachment | None = None
    ) -> None:
        """Change one thing about a character. It holds from the next turn"""
        cast, found = Visit.of(interaction).house.cast, await Visit.of(interaction).character(character)
        if file:
            await defer(interaction)
            await _write(interaction, found, field, await uploads.read_text(file, MAX_FIELD))
            return
        text = _fitting(await asyncio.to_thread(editing.read_field, cast.folder(found), field))
        box = {editing.FIELDS[field]: text_box("text", text)}
        await controls.open_form(interaction, found.name, _save_field.id(found.id, field), box)

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Who", prompt="The prompt's name, old or new", file=_IN_PLACE_OF_FORM)
    @app_commands.autocomplete(character=suggestions.cast, prompt=suggestions.own_prompts)
    async def prompt(
        self,
        interaction: Interaction,
        character: str,
        prompt: app_commands.Range[str, 1, 100],
        file: discord.Attachment | None = None,
    ) -> None:
        """Write a further system prompt, for seats to choose"""
        found = await Visit.of(interaction).character(character)
        if file:
            await defer(interaction)
            await _write_prompt(interaction, found, prompt, await uploads.read_text(file, MAX_FIELD))
            return
        known = (await Visit.of(interaction).house.cast.sheet(found)).prompts
        text = _fitting(next((each.text for each in known if name_key(each.name) == name_key(prompt)), ""))
        fields = {
            "Name (another one makes a copy)": text_box("name", prompt, limit=100, required=True),
            "Prompt (empty it to delete it)": text_box("text", text),
        }
        await controls.open_form(interaction, found.name, _save_prompt.id(found.id), fields)

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Who", file="A picture")
    @app_commands.autocomplete(character=suggestions.cast)
    async def portrait(self, interaction: Interaction, character: str, file: discord.Attachment) -> None:
        """Give a character a face"""
        await defer(interaction)
        found = await Visit.of(interaction).character(character)
        folder = Visit.of(interaction).house.cast.folder(found)
        await asyncio.to_thread(editing.set_portrait, folder, await uploads.read(file), file.filename)
        await answer(interaction, f"{plain(found.name)} wears the new portrait from the next line.")

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.cast)
    async def show(self, interaction: Interaction, character: str) -> None:
        """Read a character's sheet"""
        await defer(interaction)
        sheet = await Visit.of(interaction).house.cast.sheet(await Visit.of(interaction).character(character))
        await answer(interaction, await asyncio.to_thread(reports.character_summary, sheet))

    @app_commands.command(name="list", extras=_GM)
    async def list_cast(self, interaction: Interaction) -> None:
        """List the cast, and any vault that cannot be read"""
        visit = Visit.of(interaction)
        await defer(interaction)
        cast, faults = await visit.house.cast.survey(visit.server.id)
        faults += [each for each in (await visit.house.cast.sheets(cast)).values() if isinstance(each, BrokenFile)]
        names = ", ".join(plain(character.name) for character in cast) or "nobody yet. Use `/character import`"
        await answer(interaction, "\n".join([*(f"⚠️ {fault}" for fault in faults), f"**The cast:** {names}."]))

    @app_commands.command(extras=_GM)
    @app_commands.describe(
        character="Who",
        format="PNG by default; qtap has its wardrobe and memories too",
        version="The card version; 3 by default",
    )
    @app_commands.autocomplete(character=suggestions.cast)
    async def export(
        self,
        interaction: Interaction,
        character: str,
        format: Literal["png", "json", "charx", "qtap"] = "png",
        version: Literal[3, 2, 1] = 3,
    ) -> None:
        """Download a character as a card, or whole as a .qtap"""
        await defer(interaction)
        if format == "qtap":
            await transfers.send_character(interaction, await Visit.of(interaction).character(character))
            return
        folder = Visit.of(interaction).house.cast.folder(await Visit.of(interaction).character(character))
        name, content = await asyncio.to_thread(export_card, folder, format, version)
        if len(content) > interaction.filesize_limit:
            raise SoireeError(
                f"The card is over the {interaction.filesize_limit >> 20} MB that Discord takes here. "
                "Export it as version 2 JSON, which holds no portrait, or ask the operator for the vault's folder."
            )
        text = "Save it with the download button: a preview loses the card."
        await answer(interaction, text, file=discord.File(io.BytesIO(content), name))

    @app_commands.command(extras=_GM)
    @app_commands.describe(character="Who")
    @app_commands.autocomplete(character=suggestions.cast)
    async def delete(self, interaction: Interaction, character: str) -> None:
        """Remove a character from the cast, once you confirm"""
        found = await Visit.of(interaction).character(character)
        view = controls.view(controls.button("Delete", _delete.id(found.id), discord.ButtonStyle.danger))
        await answer(
            interaction, f"{plain(found.name)} will leave every Salon. Its lines stay in the story.", view=view
        )


def _welcome(character: Character, wanted: str) -> str:
    taken = f" There was already a {plain(wanted)}." if character.name != wanted else ""
    return f"**{plain(character.name)}** is in the cast, ready for `/salon seat`.{taken}"


def _fitting(text: str) -> str:
    if utf16_length(text) > TEXT_BOX:
        raise SoireeError(
            f"That text is over the {TEXT_BOX:,} characters that a form holds. "
            "Use this command with the new one as its `file`; `/character export` gives you the old."
        )
    return text


async def _write(interaction: Interaction, character: Character, field: str, text: str) -> None:
    await Visit.of(interaction).house.cast.edit(character, field, text)
    character = await referents.character(interaction, str(character.id))  # Its name may be what changed.
    await answer(interaction, f"Saved. {plain(character.name)} goes by it from the next turn.")


async def _write_prompt(interaction: Interaction, character: Character, name: str, text: str) -> None:
    if name_key(name) == HOUSE_PROMPT:
        raise SoireeError(f"{HOUSE_PROMPT} is the built-in prompt. Give yours another name.")
    await asyncio.to_thread(editing.write_prompt, Visit.of(interaction).house.cast.folder(character), name, text)
    await answer(interaction, "Saved. `/salon seat` chooses a seat's prompt." if text.strip() else "Deleted.")


@controls.action("character-form", Role.GM)
async def _create(interaction: Interaction) -> None:
    visit = Visit.of(interaction)
    await defer(interaction)
    card = blank_card(**controls.filled(interaction))
    await answer(interaction, _welcome(await visit.house.cast.add(visit.server.id, card), card.name))


@controls.action("field-form", Role.GM)
async def _save_field(interaction: Interaction, character_id: str, field: str) -> None:
    await defer(interaction)
    await _write(
        interaction, await referents.character(interaction, character_id), field, controls.filled(interaction)["text"]
    )


@controls.action("prompt-form", Role.GM)
async def _save_prompt(interaction: Interaction, character_id: str) -> None:
    await defer(interaction)
    form = controls.filled(interaction)
    await _write_prompt(interaction, await referents.character(interaction, character_id), form["name"], form["text"])


@controls.action("delete-character", Role.GM)
async def _delete(interaction: Interaction, character_id: str) -> None:
    await defer(interaction)
    character = await referents.character(interaction, character_id)
    await seating.retire(Visit.of(interaction).house, character)
    await redraw(interaction, f"{plain(character.name)} is deleted.")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CharacterCommands())
