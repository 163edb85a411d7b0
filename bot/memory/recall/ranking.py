"""Which passages of a character's view to quote."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from bot.storage.search import Leads
from bot.storage.search_index import PASSAGES_PER_LINE

from . import scoring
from .catalogue import Catalogue
from .embedding import Floats
from .query import Query

MOST_QUOTES = 12
NEIGHBOURS = {-2: 0.25, -1: 0.5, 1: 0.25, 2: 0.25}
"""What a passage gains of a term that it lacks and its neighbour holds. An answer seldom repeats its question."""
ECHO = 0.2
"""What it gains of each neighbour's whole score, since a matter is talked over for some lines."""
WORTH_QUOTING = 0.5
"""Reached by a passage that alone holds one of the query's terms."""
SUBJECT = 2
"""The weight of what was said by someone whom the query speaks of."""


def best_passages(
    catalogue: Catalogue, query: Query, leads: Leads, direction: Floats | None, window: Collection[int], through: int
) -> list[int]:
    """Their ids, best first."""
    rows = catalogue.rows
    line_ids = rows["id"] // PASSAGES_PER_LINE
    rows = rows[
        np.isin(rows["audience"], leads.audience_ids) & (line_ids <= through) & ~np.isin(line_ids, list(window))
    ]
    if not len(rows):
        return []
    neighbours = _neighbours(rows["audience"])
    words = _words(np.ascontiguousarray(rows["id"]), neighbours, query, leads)
    scores = scoring.fused(words, catalogue.vectors.cosines(direction, rows["slot"]))
    padded = np.append(scores, 0)
    scores = scores + ECHO * sum(padded[places] for places in neighbours.values())
    subjects = [catalogue.speakers.get(name, -1) for name in query.subjects]
    scores *= np.where(np.isin(rows["speaker"], subjects), SUBJECT, 1)
    # Newest first, which is how a tie is settled.
    places = np.flatnonzero(scores >= WORTH_QUOTING)[::-1]
    return list(rows["id"][places[np.argsort(-scores[places], kind="stable")[:MOST_QUOTES]]].tolist())


def _neighbours(audiences: NDArray[np.int64]) -> dict[int, NDArray[np.intp]]:
    """By distance, the place of each passage's neighbour in its own audience; one past the end if it has none."""
    count = len(audiences)
    order = np.argsort(audiences, kind="stable")
    found = {distance: np.full(count, count) for distance in NEIGHBOURS}
    for distance in (1, 2):
        earlier, later = order[:-distance], order[distance:]
        together = audiences[earlier] == audiences[later]
        earlier, later = earlier[together], later[together]
        found[distance][earlier], found[-distance][later] = later, earlier
    return found


def _words(ids: NDArray[np.int64], neighbours: dict[int, NDArray[np.intp]], query: Query, leads: Leads) -> Floats:
    scores = np.zeros(len(ids) + 1, np.float32)
    for weight, listed in zip(query.terms.values(), leads.holders, strict=True):
        holders = np.fromstring(listed, np.int64, sep=",")
        places = np.searchsorted(ids, holders).clip(max=len(ids) - 1)
        places = places[ids[places] == holders]
        if not len(places):
            continue
        count = len(places)
        if len(holders) >= leads.most:
            count = count * len(ids) / (len(ids) - places.min())
        if worth := weight * scoring.rarity(count, len(ids)):
            shares = np.zeros_like(scores)
            for distance, share in sorted(NEIGHBOURS.items(), key=lambda item: item[1]):
                shares[neighbours[-distance][places]] = share
            shares[places] = 1
            scores += worth * shares
    return scores[:-1]
