"""Long texts that a GM types into a form."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from discord import ui

from bot.domain.errors import SoireeError
from bot.domain.prose import utf16_length

from .answers import Interaction, answer, text_file
from .controls import TEXT_BOX, text_box

LONGEST_FILE = 20_000
"""In characters. Such a text goes into every turn's prompt."""
IN_PLACE_OF_FORM = "A text file, in place of the form"


def box(text: str, *, required: bool = False) -> ui.TextInput[Any]:
    """For a text that may have come from a file."""
    if utf16_length(text) > TEXT_BOX:
        raise SoireeError(
            f"That text is over the {TEXT_BOX:,} characters that a form holds. Give a new one as the command's `file`."
        )
    return text_box("text", text, required=required)


@asynccontextmanager
async def handed_back(interaction: Interaction, text: str) -> AsyncIterator[None]:
    """Discord closes a form even if it is refused, so a refusal in the block comes with what was typed."""
    try:
        yield
    except SoireeError as refusal:
        await answer(interaction, str(refusal), file=text_file("draft.md", text) if text.strip() else None)
