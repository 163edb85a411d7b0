"""An import's vaults are made in a hidden workshop on the shelf, and moved into place once it is published."""

import asyncio
import shutil
from collections.abc import Mapping
from pathlib import Path

from bot.storage import imports
from bot.storage.database import Database

from .cast import Cast, retire

WORKSHOP = ".arriving-"


async def move_in(db: Database, workshop: Path) -> None:
    """If its import has been published."""
    for found in await imports.unsettled(db):
        if found.workshop == workshop.name and found.moves is not None:
            await asyncio.to_thread(_move, workshop, found.moves)


async def settle(db: Database, workshop: Path) -> None:
    """Finish an import that was published, and take back one that was not. It may be cut short and done again."""
    await move_in(db, workshop)
    # The files go first, since on a full disk even deleting rows needs room.
    await asyncio.to_thread(shutil.rmtree, workshop, ignore_errors=True)
    for found in await imports.unsettled(db):
        if found.workshop == workshop.name:
            await (imports.discard if found.moves is None else imports.finish)(db, found)


async def recover(db: Database, cast: Cast) -> None:
    recorded = [cast.shelf(each.server_id) / each.workshop for each in await imports.unsettled(db)]
    for workshop in {*recorded, *await asyncio.to_thread(lambda: list(cast.vaults.glob(f"*/{WORKSHOP}*")))}:
        await settle(db, workshop)


def _move(workshop: Path, moves: Mapping[str, str]) -> None:
    for made, folder in moves.items():
        if (workshop / made).is_dir():
            retire(workshop.parent / folder, shutil.move)
            (workshop / made).rename(workshop.parent / folder)
