"""Work that takes a while, and files that may be too large for Discord."""

import asyncio
import shutil
import tempfile
import zipfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from http import HTTPStatus
from pathlib import Path

import aiohttp
import discord

from bot.domain.errors import SoireeError
from bot.domain.people import Campaign
from bot.scenes.house import House
from bot.transfer.progress import Progress

from . import channels
from .answers import Interaction, answer, defer

SCRATCH = "scratch"
BETWEEN_REPORTS = 2.0
LARGEST_REQUEST = 25_000_000
"""Holds even where a larger file is allowed."""
ENVELOPE = 16_000
"""Room for the rest of the request."""
BAR = 12


@asynccontextmanager
async def showing_progress(interaction: Interaction, doing: str) -> AsyncIterator[Progress]:
    """Quick work shows nothing. The answer that follows the block takes the bar's place."""
    await defer(interaction)
    share, over = 0.0, asyncio.Event()

    def note(done: int, total: int) -> None:
        nonlocal share
        share = min(done / total, 1) if total else 0

    async def report() -> None:
        shown = ""
        while not await _within(BETWEEN_REPORTS, over):
            if (text := f"{doing}… {'▰' * round(share * BAR):▱<{BAR}} {share:.0%}") != shown:
                with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
                    await interaction.edit_original_response(content=(shown := text), view=None)

    reporting = asyncio.create_task(report())
    try:
        yield note
    finally:
        # Not cancelled, since an edit that is under way could then land on top of the answer.
        over.set()
        await reporting


async def _within(seconds: float, event: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


@asynccontextmanager
async def scratch(house: House) -> AsyncIterator[Path]:
    """An empty folder, for the length of the block. It is in the data folder, since it holds the story."""

    def make() -> Path:
        (house.home / SCRATCH).mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(dir=house.home / SCRATCH))

    try:
        folder = await asyncio.to_thread(make)
        try:
            yield folder
        finally:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
    except (aiohttp.ClientError, ConnectionError, TimeoutError):
        raise SoireeError("Discord could not be reached. Try again in a moment.") from None
    except OSError as error:
        raise SoireeError(
            f"The bot's disk refused the file ({error.strerror}). Ask the operator to check it, and try again."
        ) from None


async def sweep(house: House) -> None:
    """What a crash left behind would outlive an erasure."""
    await asyncio.to_thread(shutil.rmtree, house.home / SCRATCH, ignore_errors=True)


def check_rating(interaction: Interaction, campaign: Campaign) -> None:
    if campaign.mature and not channels.is_age_restricted(interaction.channel):
        raise SoireeError("That campaign is mature. Export it from an age-restricted channel.")


def upload_limit(interaction: Interaction) -> int:
    return min(interaction.filesize_limit, LARGEST_REQUEST) - ENVELOPE


def too_large(verb: str) -> SoireeError:
    return SoireeError(f"That is more than Discord takes here. The operator can write it out with `soiree {verb}`.")


async def send_file(
    interaction: Interaction, text: str, path: Path, *, verb: str = "export", further: bool = False
) -> None:
    """Zipped, if only then it fits. `verb` is the operator's way to it; a `further` file gets a message of its own."""
    limit = upload_limit(interaction)
    fitting = await asyncio.to_thread(_fitted, path, limit)
    if fitting is None:
        raise too_large(verb)
    if fitting != path:
        text += " It is zipped to fit Discord's limit, so unzip it first."
    with closing(await asyncio.to_thread(discord.File, fitting)) as file:
        try:
            if further:
                await interaction.followup.send(text, file=file, ephemeral=True)
            else:
                await answer(interaction, text, file=file)
        except discord.HTTPException as error:
            if error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                raise too_large(verb) from None
            raise


def _fitted(path: Path, limit: int) -> Path | None:
    if path.stat().st_size <= limit:
        return path
    zipped = path.with_name(f"{path.name}.zip")
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(path, path.name)
    return zipped if zipped.stat().st_size <= limit else None
