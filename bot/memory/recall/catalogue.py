"""A campaign's passages as arrays in memory, without their text, so that all of them can be ranked at once."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from bot.storage import search_index
from bot.storage.database import Reader
from bot.storage.search_index import PASSAGES_PER_LINE, Card

from .embedding import Vectors

MOST_PASSAGES = 150_000
"""Kept in memory over all campaigns, at about 400 bytes each. A larger campaign is kept alone."""
PAGE = 1024

_ROW = np.dtype([("id", "i8"), ("audience", "i8"), ("speaker", "i4"), ("slot", "i4")], align=True)


class Catalogue:
    def __init__(self) -> None:
        self.rows = np.empty(0, _ROW)
        """In story order. It is replaced, never changed, since a search may be reading it."""
        self.vectors = Vectors()
        self.speakers: dict[str, int] = {}

    @property
    def size(self) -> int:
        return min(max(len(self.rows), self.vectors.count) + Vectors.BLOCK, MOST_PASSAGES)

    def as_rows(self, cards: Sequence[Card]) -> np.ndarray:
        slots = self.vectors.add([card.vector for card in cards]).tolist()
        return np.array(
            [
                (
                    card.id,
                    card.audience_id,
                    self.speakers.setdefault(card.speaker, len(self.speakers)),
                    slot,
                )
                for card, slot in zip(cards, slots, strict=True)
            ],
            _ROW,
        )

    def replace(self, line_ids: Collection[int], cards: Sequence[Card]) -> None:
        rows, added = self.rows, self.as_rows(sorted(cards, key=lambda card: card.id))
        if len(rows) and min(line_ids) * PASSAGES_PER_LINE <= rows["id"][-1]:
            rows = rows[~np.isin(rows["id"] // PASSAGES_PER_LINE, list(line_ids))]
            self.rows = np.insert(rows, np.searchsorted(rows["id"], added["id"]), added)
        else:
            self.rows = np.concatenate([rows, added])

    def set_vectors(self, vectors: Mapping[int, bytes]) -> None:
        rows = self.rows.copy()
        places = np.flatnonzero(np.isin(rows["id"], list(vectors)))
        rows["slot"][places] = self.vectors.add([vectors[passage_id] for passage_id in rows["id"][places].tolist()])
        self.rows = rows


class Catalogues:
    """Those of the campaigns that were played last."""

    def __init__(self, db: Reader, model: str) -> None:
        self._db, self._model = db, model
        self.kept: LRUCache[int, Catalogue] = LRUCache(MOST_PASSAGES, lambda catalogue: catalogue.size)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, campaign_id: int) -> asyncio.Lock:
        """Held while the campaign's index is written or its catalogue is read in, so that the two stay alike."""
        return self._locks.setdefault(campaign_id, asyncio.Lock())

    async def of(self, campaign_id: int) -> Catalogue:
        if campaign_id not in self.kept:
            async with self.lock(campaign_id):
                if campaign_id not in self.kept:
                    self.kept[campaign_id] = await self._read(campaign_id)
        return self.kept[campaign_id]

    async def _read(self, campaign_id: int) -> Catalogue:
        catalogue, after = Catalogue(), 0
        pages = [catalogue.rows]
        while cards := await search_index.cards(self._db, campaign_id, self._model, after, PAGE):
            pages.append(catalogue.as_rows(cards))
            after = cards[-1].id
        catalogue.rows = np.concatenate(pages)
        return catalogue
