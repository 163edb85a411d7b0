"""Lore, read once and kept ready to search."""

from bot.characters.cast import Cast
from bot.storage.database import Database


class Library:
    def __init__(self, db: Database, cast: Cast) -> None:
        self._db, self._cast = db, cast
