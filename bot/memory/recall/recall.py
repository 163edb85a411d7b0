"""The search that each turn makes."""

import asyncio
from collections.abc import Sequence
from functools import partial

from cachetools import LRUCache

from bot.domain.line import Line, Viewer
from bot.domain.memory import Memory
from bot.prompting.recollection import Quote, Recollection
from bot.storage import search
from bot.storage.database import Database
from bot.storage.views import LATEST

from . import ranking, repeats
from .book import Book, Books
from .catalogue import Catalogues
from .embedding import Embedder, Floats, Meanings, Vectors
from .indexer import Indexer
from .passages import spans
from .query import gist, query_for
from .ranking import Search
from .terms import terms

MOST_MEMORIES = 8
WORTH_RECALLING = 0.3
"""The score that a memory needs. It has no neighbours to lift it, as a passage has."""
MOST_SAMPLES = 8
"""Of a long text's passages, how many stand for its meaning."""
MATCHES_READ = 1000
"""Shared among a query's terms. A quarter of the campaign's size is added."""
RANKED_IN_PLACE = 5000
"""Up to this many passages, ranking is over sooner than a thread would be woken."""
SALONS_KEPT = 2048


class Recall:
    def __init__(self, db: Database, embedder: Embedder | None = None) -> None:
        self._db = db
        self._meanings = Meanings(embedder)
        self._catalogues = Catalogues(db, self._meanings.model)
        self._books = Books(db, self._meanings.model)
        self._indexer = Indexer(db, self._meanings, self._catalogues)
        self._speakers: LRUCache[int, frozenset[str]] = LRUCache(SALONS_KEPT)
        """By Salon, as of its last search."""

    def expect(self, salon_id: int, text: str) -> None:
        """A line's meaning is the slowest part of its search, so that is begun while the line is still being saved."""
        if self._meanings.ready and (speakers := self._speakers.get(salon_id)):
            self._meanings.begin(gist(text, speakers))

    async def index(self, salon_id: int) -> None:
        """Bring the index of the Salon's campaign up to date."""
        await self._indexer.run(salon_id)

    async def for_turn(
        self,
        campaign_id: int,
        character_id: int,
        window: Sequence[Line],
        through: int = LATEST,
        *,
        names: Sequence[str] = (),
    ) -> Recollection:
        """What the lines that a character is given word for word bring to its mind, of all up to `through`.

        `names` are the character's own.
        """
        catalogue = await self._catalogues.of(campaign_id)
        rows = catalogue.rows
        wanted = ranking.beyond_window(rows, [line.id for line in window], through)
        if not wanted.any() and not (await self._book(campaign_id, character_id)).memories:
            return Recollection()

        viewer, query = Viewer(character_id=character_id), query_for(window, character_id, names)
        if window:
            self._speakers[window[-1].salon_id] = query.speakers
        most = (MATCHES_READ + len(rows) // 4) // max(len(query.terms), 1)
        (direction, cosines), leads = await asyncio.gather(
            self._compare(query.texts, catalogue.vectors),
            search.leads(self._db, viewer, campaign_id, list(query.terms), through=through, most=most),
        )
        subjects = [catalogue.speakers[name] for name in query.subjects if name in catalogue.speakers]
        rank = partial(ranking.best_passages, rows, wanted, Search(query.terms.values(), leads, cosines, subjects))
        ranked = rank() if len(rows) <= RANKED_IN_PLACE else await asyncio.to_thread(rank)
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
        """The most relevant first, to a few words or to a stretch of transcript. A faint likeness is enough."""
        book = await self._book(campaign_id, character_id)
        if not book.memories:
            return []
        text = text.encode(errors="ignore").decode()  # The libraries refuse half of a surrogate pair.
        found, pieces = await asyncio.to_thread(lambda: (terms(text), spans(text)))
        samples = pieces[:: len(pieces) // (MOST_SAMPLES + 1) + 1]
        direction, _ = await self._compare([(text[start:stop], 1) for start, stop in samples], Vectors())
        return book.best(dict.fromkeys(found, 1), direction, count, through=LATEST, least=0)

    async def _book(self, campaign_id: int, character_id: int) -> Book:
        return await self._books.of(campaign_id, character_id, await search.memory_revision(self._db, character_id))

    async def _compare(self, texts: Sequence[tuple[str, float]], vectors: Vectors) -> tuple[Floats | None, Floats]:
        """The texts' direction, and how near each vector is to it."""

        def compare() -> tuple[Floats, Floats]:
            direction = self._meanings.blend(texts)
            return direction, vectors.cosines(direction)

        return await asyncio.to_thread(compare) if texts and self._meanings.ready else (None, vectors.cosines(None))
