"""Answering an interaction, always privately. The one error handler is here."""

import io
import logging
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.domain.errors import SoireeError
from bot.domain.prose import utf16_length, utf16_prefix
from bot.scenes import incidents
from bot.scenes.parts import MESSAGE_LIMIT

log = logging.getLogger(__name__)

Interaction = discord.Interaction[Any]

_ALREADY_ACKNOWLEDGED = 40060
_OUTAGES = (discord.DiscordServerError, aiohttp.ClientError, TimeoutError)


def shortened(text: str, limit: int) -> str:
    return text if utf16_length(text) <= limit else f"{utf16_prefix(text, limit - 1)}…"


def text_file(name: str, text: str) -> discord.File:
    return discord.File(io.BytesIO(text.encode(errors="replace")), name)


async def defer(interaction: Interaction) -> None:
    """Discord waits three seconds. A public deferral would make the answer public too."""
    if interaction.response.is_done():
        return
    thinking = interaction.message is None
    try:
        await interaction.response.defer(ephemeral=thinking, thinking=thinking)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ACKNOWLEDGED:
            raise
        # discord.py repeats a request that got a server error, and does not see that the first went through.
        kinds = discord.InteractionResponseType
        interaction.response._response_type = (
            kinds.deferred_channel_message if thinking else kinds.deferred_message_update
        )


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


def _is_outage(error: BaseException) -> bool:
    refused = isinstance(error, discord.HTTPException) and (error.status == 429 or error.code == _ALREADY_ACKNOWLEDGED)
    return refused or isinstance(error, _OUTAGES)


async def explain(interaction: Interaction, error: BaseException) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, SoireeError):
        text = str(error)
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        text = "That command has changed. Reload Discord and try again."
    elif isinstance(error, app_commands.TransformerError):
        text = "One of the options is not what the command expects. Pick it from the list."
    elif _is_outage(error):
        log.warning("An interaction was cut short by a failing connection (%s).", type(error).__name__)
        text = "The connection to Discord failed partway. Check whether that took effect before you try again."
    else:
        text = incidents.report(error)
    with suppress(discord.HTTPException, *_OUTAGES):  # The interaction may have expired.
        if interaction.type == discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
        else:
            await answer(interaction, text)
