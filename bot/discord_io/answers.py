"""Answering an interaction, always privately. The one error handler is here."""

import io
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.domain.errors import SoireeError
from bot.domain.prose import utf16_length, utf16_prefix
from bot.scenes import incidents
from bot.scenes.parts import MESSAGE_LIMIT

Interaction = discord.Interaction[Any]


def shortened(text: str, limit: int) -> str:
    return text if utf16_length(text) <= limit else f"{utf16_prefix(text, limit - 1)}…"


def text_file(name: str, text: str) -> discord.File:
    return discord.File(io.BytesIO(text.encode(errors="replace")), name)


async def defer(interaction: Interaction) -> None:
    """Discord waits three seconds. A public deferral would make the answer public too."""
    if interaction.response.is_done():
        return
    if interaction.message:
        await interaction.response.defer()
    else:
        await interaction.response.defer(ephemeral=True, thinking=True)


async def answer(
    interaction: Interaction, text: str, *, view: discord.ui.View | None = None, file: discord.File | None = None
) -> None:
    """An answer that is too long for a message comes whole as a file."""
    files = [file] if file else []
    if utf16_length(text) > MESSAGE_LIMIT:
        files.append(text_file("answer.md", text))
    text = shortened(text, MESSAGE_LIMIT)
    if interaction.response.type == discord.InteractionResponseType.deferred_channel_message:
        await interaction.edit_original_response(content=text, view=view, attachments=files)
        return
    send = interaction.followup.send if interaction.response.is_done() else interaction.response.send_message
    await send(text, ephemeral=True, view=view or discord.utils.MISSING, files=files or discord.utils.MISSING)


async def redraw(interaction: Interaction, text: str, *, view: discord.ui.View | None = None) -> None:
    """Replace the private message whose control was used."""
    await defer(interaction)
    await interaction.edit_original_response(content=shortened(text, MESSAGE_LIMIT), view=view)


async def explain(interaction: Interaction, error: BaseException) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, SoireeError):
        text = str(error)
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Reload Discord and try again."
    elif isinstance(error, app_commands.TransformerError):
        text = "One of the options is not what the command expects. Pick it from the list."
    else:
        text = incidents.report(error)
    with suppress(discord.HTTPException):  # The interaction may have expired.
        if interaction.type == discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
        else:
            await answer(interaction, text)
