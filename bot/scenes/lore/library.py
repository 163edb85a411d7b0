"""Lore, read once and kept ready to search."""

import asyncio
from collections.abc import Hashable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from cachetools import LRUCache

from bot.characters.cast import Cast
from bot.characters.layout import IMPORTED_CARD
from bot.characters.limits import check_unpacked
from bot.characters.lore.books import Book, read_book
from bot.characters.lore.files import LoreFile, card_tags, lore_files, stamp_of
from bot.characters.lore.pages import Leaf, read_page
from bot.characters.parsing import blaming, parse_json
from bot.domain.character import Character
from bot.domain.errors import BrokenFile
from bot.domain.lore import Form, Owner, Scope
from bot.memory.knowledge import Knowledge
from bot.storage import lore
from bot.storage.database import Database

KEPT_BYTES = 128 << 20
"""Counted by the files that were read."""

Contents = Book | Knowledge | Leaf | BrokenFile
"""A leaf is a core note."""


class Source(NamedTuple):
    owner: Owner
    name: str
    form: Form
    kept_in: int | LoreFile
    """A row, or a vault."""

    @property
    def stamp(self) -> Hashable:
        return self.kept_in if isinstance(self.kept_in, int) else self.kept_in.stamp


def read(form: Form, name: str, data: bytes) -> Book | Knowledge | Leaf:
    with blaming(name):
        check_unpacked(len(data))
        if form == Form.BOOK:
            return read_book(parse_json(data) or {"entries": []})
        leaf = read_page(data, plain=name.lower().endswith(".txt"))
        return leaf if form == Form.CORE else Knowledge(leaf.title or PurePosixPath(name).stem, leaf)


class Library:
    def __init__(self, db: Database, cast: Cast) -> None:
        self._db, self._cast = db, cast
        self._ready: LRUCache[Hashable, tuple[Contents, int]] = LRUCache(KEPT_BYTES, lambda kept: kept[1])
        self._tags: LRUCache[Hashable, frozenset[str]] = LRUCache(1024)
        self._reading = asyncio.Lock()

    async def in_vaults(self, cast: Sequence[Character]) -> list[Source]:
        def look() -> list[Source]:
            return [
                Source(Owner(Scope.CHARACTER, character.id), file.name, file.form, file)
                for character in cast
                for file in lore_files(self._cast.folder(character))
            ]

        return await asyncio.to_thread(look)

    async def attached(self, server_id: int, owners: Sequence[Owner]) -> list[Source]:
        rows = await lore.attached(self._db, server_id, owners)
        return [Source(row.owner, row.name, row.form, row.id) for row in rows]

    async def file(self, source: Source) -> bytes:
        if isinstance(source.kept_in, int):
            # One that was removed this instant reads as an empty one.
            return await lore.content(self._db, source.kept_in) or b""
        with blaming(source.name):
            return await asyncio.to_thread(source.kept_in.path.read_bytes)

    async def contents(self, source: Source) -> Contents:
        if known := self._ready.get(source.stamp):
            return known[0]
        # One at a time, so that Salons which share a large book do not each read it.
        async with self._reading:
            if known := self._ready.get(source.stamp):
                return known[0]
            try:
                data = await self.file(source)
                contents: Contents = await asyncio.to_thread(read, source.form, source.name, data)
            except BrokenFile as fault:
                data, contents = b"", BrokenFile(fault.file, fault.cause)
            self.keep(source, contents, len(data))
        return contents

    def keep(self, source: Source, contents: Contents, size: int) -> None:
        self._ready[source.stamp] = contents, size + 1024

    def forget(self, source: Source) -> None:
        self._ready.pop(source.stamp, None)

    async def tags(self, character: Character) -> frozenset[str]:
        """Those of the card that it came from."""
        folder = self._cast.folder(character)
        stamp = await asyncio.to_thread(stamp_of, folder / IMPORTED_CARD)
        if stamp not in self._tags:
            try:
                self._tags[stamp] = await asyncio.to_thread(card_tags, folder)
            except BrokenFile:
                self._tags[stamp] = frozenset()
        return self._tags[stamp]
