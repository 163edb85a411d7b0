"""The search that each turn makes."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.domain.line import Line, Viewer
from bot.domain.memory import Memory
from bot.prompting.recollection import Quote, Recollection
from bot.storage import search
from bot.storage.database import Database
from bot.storage.views import LATEST

from . import ranking, repeats
from .book import Books
from .catalogue import Catalogues
from .embedding import Embedder, Floats, Meanings
from .indexer import Indexer
from .passages import spans
from .query import for_turn
from .terms import terms

MOST_MEMORIES = 8
WORTH_RECALLING = 0.3
"""The score that a memory needs. It has no neighbours to lift it, as a passage has."""
MOST_SAMPLES = 8
"""Of a long text's passages, how many stand for its meaning."""
MATCHES_READ = 2000
"""Shared among a query's terms. A third of the campaign's size is added."""
RANKED_IN_PLACE = 5000
"""Up to this many passages, ranking is over sooner than a thread would be woken."""


class Recall:
    def __init__(self, db: Database, embedder: Embedder | None = None) -> None:
        self._db = db
        self._meanings = Meanings(embedder)
        self._catalogues = Catalogues(db, self._meanings.model)
        self._books = Books(db, self._meanings.model)
        self._indexer = Indexer(db, self._meanings, self._catalogues)

    async def index(self, salon_id: int) -> None:
        """Bring the index of the Salon's campaign up to date."""
        await self._indexer.run(salon_id)

    async def for_turn(
        self, campaign_id: int, character_id: int, window: Sequence[Line], through: int = LATEST
    ) -> Recollection:
        """What the lines that a character is given word for word bring to its mind, of all up to `through`."""
        viewer, query = Viewer(character_id=character_id), for_turn(window, character_id)
        catalogue = await self._catalogues.of(campaign_id)
        most = (MATCHES_READ + len(catalogue.rows) // 3) // max(len(query.terms), 1)
        leads, direction = await asyncio.gather(
            search.leads(self._db, viewer, campaign_id, list(query.terms), through=through, most=most),
            self._direction(query.texts),
        )
        rank = partial(ranking.best_passages, catalogue, query, leads, direction, [line.id for line in window], through)
        ranked = rank() if len(catalogue.rows) <= RANKED_IN_PLACE else await asyncio.to_thread(rank)
        found = await search.passages(self._db, viewer, ranked) if ranked else {}
        quotes = [Quote(*found[passage_id]) for passage_id in ranked if passage_id in found]

        book = await self._books.of(campaign_id, character_id, leads.memory_revision)
        pinned = [memory for memory in book.pinned if memory.read_through <= through]
        relevant = book.best(query.terms, direction, MOST_MEMORIES, through=through, least=WORTH_RECALLING)
        return Recollection(
            repeats.once([*pinned, *relevant], lambda memory: ((memory.about, memory.nature), memory.text)),
            repeats.once(quotes, lambda quote: (quote.line.speaker, quote.text)),
        )

    async def memories_like(self, campaign_id: int, character_id: int, text: str, count: int) -> list[Memory]:
        """The most relevant first, to a few words or to a stretch of transcript. Unrelated ones are left out."""
        book = await self._books.of(campaign_id, character_id, await search.memory_revision(self._db, character_id))
        if not book.memories:
            return []
        found, pieces = await asyncio.to_thread(lambda: (terms(text), spans(text)))
        samples = pieces[:: len(pieces) // (MOST_SAMPLES + 1) + 1]
        direction = await self._direction([(text[start:stop], 1) for start, stop in samples])
        return book.best(dict.fromkeys(found, 1), direction, count, through=LATEST, least=0)

    async def _direction(self, texts: Sequence[tuple[str, float]]) -> Floats | None:
        return await asyncio.to_thread(self._meanings.blend, texts) if texts and self._meanings.ready else None
