"""Numbered migrations. The database's `user_version` is the last one applied."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import aiosqlite

from bot.domain.errors import SoireeError

MIGRATIONS = [path.read_text("utf-8") for path in sorted((Path(__file__).parent / "migrations").glob("*.sql"))]


async def migrate(connection: aiosqlite.Connection, back_up: Callable[[], None] | None = None) -> None:
    [(applied,)] = await connection.execute_fetchall("PRAGMA user_version")
    if applied > len(MIGRATIONS):
        raise SoireeError("This data folder was written by a newer Soirée. Upgrade Soirée to open it.")
    if back_up and 0 < applied < len(MIGRATIONS):
        await asyncio.to_thread(back_up)
    for number, script in enumerate(MIGRATIONS[applied:], applied + 1):
        await connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")
