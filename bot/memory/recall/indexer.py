"""Bringing the index up to date, in short steps that each commit whole or not at all."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.storage import search_index
from bot.storage.database import Database
from bot.storage.search_index import Passage, Unindexed

from .catalogue import Catalogue, Catalogues
from .embedding import Meanings
from .passages import spans
from .terms import terms

BATCH = 32


class Indexer:
    def __init__(self, db: Database, meanings: Meanings, catalogues: Catalogues) -> None:
        self._db, self._meanings, self._catalogues = db, meanings, catalogues
        self._campaign_ids: dict[int, int] = {}
        # One step at a time in the whole house, so that turns always find a thread and a core free.
        self._stepping = asyncio.Lock()

    async def run(self, salon_id: int) -> None:
        """The whole campaign, since nothing else would wake a closed Salon. Words go before vectors."""
        if salon_id not in self._campaign_ids:
            self._campaign_ids[salon_id] = await search_index.campaign_of(self._db, salon_id)
        campaign_id, more = self._campaign_ids[salon_id], True
        while more:
            async with self._stepping:
                more = await self._file_lines(campaign_id) or await self._add_vectors(campaign_id)

    async def _file_lines(self, campaign_id: int) -> bool:
        """Gives whether more may be waiting."""
        lines = await search_index.unindexed(self._db, campaign_id, BATCH)
        if not lines:
            return False
        backlog = len(lines) == BATCH
        passages = await asyncio.to_thread(self._cut, lines, embed=self._meanings.ready and not backlog)
        async with self._changing(campaign_id) as catalogue:
            async with self._db.transaction() as tx:
                cards = await search_index.file(tx, campaign_id, lines, passages, self._meanings.model)
            if catalogue:
                catalogue.replace([line.line_id for line in lines], cards)
        return backlog

    def _cut(self, lines: Sequence[Unindexed], *, embed: bool) -> list[Passage]:
        passages: list[Passage] = []
        for line in lines:
            for place, (start, stop) in enumerate(spans(line.text)):
                text = line.text[start:stop]
                vector = self._meanings.of(text) if embed and len(passages) < BATCH else None
                passages.append(Passage(line, place, start, stop, terms(text), vector))
        return passages

    async def _add_vectors(self, campaign_id: int) -> bool:
        meanings = self._meanings
        waiting = await search_index.unembedded(self._db, campaign_id, meanings.model, BATCH) if meanings.ready else []
        if not waiting:
            return False
        embedded = await asyncio.to_thread(lambda: [(each, meanings.of(each.text)) for each in waiting])
        async with self._changing(campaign_id) as catalogue:
            async with self._db.transaction() as tx:
                await search_index.set_vectors(tx, meanings.model, embedded)
            if catalogue:
                catalogue.set_vectors({each.id: vector for each, vector in embedded if not each.is_memory})
        return True

    @asynccontextmanager
    async def _changing(self, campaign_id: int) -> AsyncIterator[Catalogue | None]:
        """The campaign's catalogue if it is in memory, to be changed as the index is."""
        kept = self._catalogues.kept
        async with self._catalogues.lock(campaign_id):
            catalogue = kept.get(campaign_id)
            try:
                yield catalogue
            except BaseException:
                # A commit that was cancelled may have gone through.
                kept.pop(campaign_id, None)
                raise
            if catalogue:
                kept[campaign_id] = catalogue  # Its size is taken again.
