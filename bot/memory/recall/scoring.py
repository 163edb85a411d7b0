"""How well texts answer a query. Every statistic comes from the texts given, so nothing unseen can sway a score."""

import math

import numpy as np

from .embedding import Floats

IMAGINED_TEXTS, IMAGINED_VECTORS = 20, 3
"""Unrelated texts that are counted in with the real ones, so that a handful can be judged too."""
UNRELATED_COSINE = 0.1
CLEAR_LEAD = 0.4
"""How far above the mean cosine a text lies when it is plainly about the same thing."""
COMMON = 0.25
"""A term in this share of all texts says nothing about any of them."""


def rarity(holders: float, texts: int) -> float:
    """Inverse document frequency, scaled so that a term that only one text holds gives 1."""
    texts += IMAGINED_TEXTS
    return max(math.log(COMMON * texts / max(holders, 1)), 0) / math.log(COMMON * texts)


def by_words(rarities: Floats) -> Floats:
    """Beside the best, unless even the best is a weak match."""
    return rarities / max(float(rarities.max(initial=0)), 1)


def by_meaning(cosines: Floats) -> Floats:
    """By the lead over the mean, since texts in one style or one language are all somewhat alike."""
    known = cosines[~np.isnan(cosines)]
    mean = (float(known.sum()) + UNRELATED_COSINE * IMAGINED_VECTORS) / (len(known) + IMAGINED_VECTORS)
    leads: Floats = np.fmax(cosines - mean, np.float32(0))
    return leads / max(float(leads.max(initial=0)), CLEAR_LEAD)


def fused(words: Floats, cosines: Floats) -> Floats:
    """1 for the best by both. A text that has no vector yet goes by its words alone."""
    worded = by_words(words)
    return np.where(np.isnan(cosines), worded, (worded + by_meaning(cosines)) / 2)
