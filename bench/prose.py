"""English-like text: real words in no real order, as frequent as Zipf's law has them."""

import re
from functools import cache
from itertools import accumulate
from random import Random

from .embedding import model_file

VOCABULARY = 12_000
LONGEST_LINE = 220
"""In words, so that a line is one Discord message."""


@cache
def _vocabulary():
    # The embedding model lists its words by frequency. Made-up ones would each cost it several tokens.
    listed = model_file("tokenizer.json")["model"]["vocab"]
    words = [word for word in sorted(listed, key=listed.get) if re.fullmatch("[a-z]{2,}", word)][:VOCABULARY]
    return words, list(accumulate(1 / (rank + 2.7) for rank in range(1, len(words) + 1)))


class Prose:
    """The same seed gives the same text."""

    def __init__(self, seed):
        self.chance = Random(seed)

    def words(self, count):
        words, weights = _vocabulary()
        return " ".join(self.chance.choices(words, cum_weights=weights, k=count))

    def text(self, count):
        sentences = []
        while count:
            length = min(count, self.chance.randint(5, 20))
            sentences.append(f"{self.words(length).capitalize()}.")
            count -= length
        return " ".join(sentences)

    def player_line(self):
        return self._line(25, spread=0.8)

    def character_line(self):
        return self._line(60, spread=0.5)

    def _line(self, median, spread):
        return self.text(min(max(round(median * self.chance.lognormvariate(0, spread)), 2), LONGEST_LINE))
