"""All of the doctor's checks, each shown as it ends."""

import sqlite3
from collections import Counter
from collections.abc import AsyncIterator

import discord
import typer

from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.storage import salons, vitals
from bot.storage.database import read_database

from ..lifetime import start_log
from ..settings import Settings, load_settings
from . import connection, folder, models
from .findings import Finding, Grade

_COLOURS = {Grade.OK: "green", Grade.WARN: "yellow", Grade.FAIL: "red"}
_RESTORE = "Stop the bot, copy the data folder somewhere safe, and use `soiree restore` with the latest backup."


async def check_up(*, calls: bool) -> bool:
    """Gives whether nothing failed."""
    grades = Counter[Grade]()
    async for grade, subject, text in _findings(calls):
        grades[grade] += 1
        typer.echo(f"{typer.style(f'{grade:<4}', fg=_COLOURS[grade])}  {subject}: {text}")
    typer.echo(f"\nPassed: {grades[Grade.OK]}. Warnings: {grades[Grade.WARN]}. Failed: {grades[Grade.FAIL]}.")
    return not grades[Grade.FAIL]


async def _findings(calls: bool) -> AsyncIterator[Finding]:
    try:
        settings = load_settings()
    except SoireeError as error:
        yield Finding(Grade.FAIL, "Settings", str(error))
        return
    start_log("ERROR")
    yield folder.access(settings.home)
    yield folder.room(settings.home)
    verdict, running = await database(settings)
    yield verdict
    yield folder.backups(settings, discord.utils.utcnow())
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        async for finding in connection.check(client, settings, running):
            yield finding
    async for finding in models.check(settings, running, calls=calls):
        yield finding
    yield models.recall(settings)


async def database(settings: Settings) -> tuple[Finding, list[Salon]]:
    """And its Salons, if it is sound."""
    try:
        if not (settings.home / "soiree.db").exists():
            text = "There is none yet, and the first start makes it. If the bot has run before, check SOIREE_HOME."
            return Finding(Grade.WARN, "Database", text), []
        async with read_database(settings.home) as db:
            if not (faults := await vitals.faults(db)):
                return Finding(Grade.OK, "Database", "It is intact."), await salons.running(db)
    except SoireeError as error:
        return Finding(Grade.FAIL, "Database", str(error)), []
    except OSError as error:
        return Finding(Grade.FAIL, "Database", f"It cannot be read ({error.strerror}). Mend the data folder."), []
    except sqlite3.DatabaseError as error:
        faults = [str(error)]
    return Finding(Grade.FAIL, "Database", f"It is damaged ({' '.join(faults[0].split()):.200}). {_RESTORE}"), []
