"""Which passages of a character's view to quote."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.storage.search import Leads
from bot.storage.search_index import PASSAGES_PER_LINE

from . import scoring
from .embedding import Floats

MOST_QUOTES = 12
NEIGHBOURS = {-2: 0.25, 2: 0.25, 1: 0.25, -1: 0.5}
"""What a passage gains of a term that it lacks and a neighbour holds: an answer seldom repeats its question.
The largest share comes last, and stands."""
ECHO = 0.2
"""What it gains of each neighbour's whole score, since a matter is talked over for some lines."""
WORTH_QUOTING = 0.4
"""Reached by a passage that alone holds one of the query's terms."""
SUBJECT = 2
"""The weight of what was said by someone whom the query speaks of."""
_REACH = max(NEIGHBOURS)


class Search(NamedTuple):
    weights: Collection[float]
    leads: Leads
    cosines: Floats
    """By slot."""
    subjects: Collection[int]


def beyond_window(rows: np.ndarray, window: Collection[int], through: int) -> NDArray[np.bool_]:
    """Which of a catalogue's rows a turn does not have word for word, and were said by `through`."""
    line_ids = rows["id"] // PASSAGES_PER_LINE
    beyond: NDArray[np.bool_] = line_ids <= through
    if window:
        start = np.searchsorted(line_ids, min(window))
        beyond[start:] &= ~np.isin(line_ids[start:], list(window))
    return beyond


def best_passages(rows: np.ndarray, wanted: NDArray[np.bool_], search: Search) -> list[int]:
    """Their ids, best first."""
    seen = np.flatnonzero(wanted & np.isin(rows["audience"], search.leads.audience_ids))
    if not len(seen):
        return []
    ids, places = rows["id"][seen], _laid_out(rows["audience"][seen])
    size = int(places.max()) + _REACH + 1
    words = _words(ids, places, size, search)
    own = np.zeros(size, np.float32)
    own[places] = scoring.fused(words[places], search.cosines[rows["slot"][seen]])
    scores = np.convolve(own, [ECHO] * _REACH + [1] + [ECHO] * _REACH, "same")[places]
    # Newest first, which is how a tie is settled.
    worthy = np.flatnonzero(scores >= WORTH_QUOTING)[::-1]
    for subject in search.subjects:
        scores[rows["speaker"][seen] == subject] *= SUBJECT
    return list(ids[worthy[np.argsort(-scores[worthy], kind="stable")[:MOST_QUOTES]]].tolist())


def _laid_out(audiences: NDArray[np.int64]) -> NDArray[np.intp]:
    """A place for each passage, with each audience's in a row and gaps between, so that neighbours share one."""
    order = np.argsort(audiences, kind="stable")
    grouped = audiences[order]
    steps = np.full(len(order), _REACH + 1)
    steps[1:][grouped[1:] == grouped[:-1]] = 1
    places = np.empty(len(order), np.intp)
    places[order] = np.cumsum(steps)
    return places


def _words(ids: NDArray[np.int64], places: NDArray[np.intp], size: int, search: Search) -> Floats:
    scores = np.zeros(size, np.float32)
    for weight, listed in zip(search.weights, search.leads.holders, strict=True):
        holders = np.fromstring(listed, np.int64, sep=",")
        found = np.searchsorted(ids[:-1], holders)
        found = found[ids[found] == holders]
        if not len(found):
            continue
        # A list that was cut short shows how common the term is in the stretch that it covers.
        covered = len(ids) - int(found.min()) if len(holders) >= search.leads.most else len(ids)
        if worth := weight * scoring.rarity(len(found) * len(ids) / covered, len(ids)):
            gains, held = np.zeros(size, np.float32), places[found]
            for distance, share in NEIGHBOURS.items():
                gains[held - distance] = share * worth
            gains[held] = worth
            scores += gains
    return scores
