"""An export from end to end, of the house as it stood at one moment."""

import asyncio
from contextlib import closing
from datetime import datetime
from math import inf
from pathlib import Path

from bot.characters.cast import Cast
from bot.storage.database import Database

from .limits import minding_the_disk
from .packing import Packer, Selection
from .progress import Progress, quiet
from .qtap.writing import Layout, Writer


class TooLarge(Exception):
    """For where it was to go."""


async def write_out(
    snapshot: Database,
    cast: Cast,
    selection: Selection,
    path: Path,
    now: datetime,
    layout: Layout = Layout.NDJSON,
    progress: Progress = quiet,
    most_bytes: float = inf,
) -> None:
    """`snapshot` is from `read_database`. After an error, what is at the path is to be thrown away."""
    has_scenes = selection.campaign is not None
    with minding_the_disk():
        writer = await asyncio.to_thread(Writer, path, layout, selection.server_id, now, has_scenes=has_scenes)
        with closing(writer):
            async for batch in Packer(snapshot, cast, selection, progress).batches():
                await asyncio.to_thread(writer.add, batch)
                if writer.size > most_bytes:
                    raise TooLarge
            await asyncio.to_thread(writer.finish)
