"""Notices a public reply that gives a secret away."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from cachetools import LRUCache
from numpy.typing import NDArray

from bot.domain.words import UNSPACED, stems

from .sentences import Sentence, sentences

Embed = Callable[[str], NDArray[np.float32] | None]
"""One text to one unit vector; None while there is no model. Vectors are kept for as long as it is the same one."""


class Thresholds(NamedTuple):
    share: float
    """How much of a secret sentence's wording gives it away."""
    cosine: float
    """How near in meaning does."""


THRESHOLDS = Thresholds(share=0.4, cosine=0.65)
"""Chosen by bench/covers.py, with all-MiniLM-L6-v2."""

_CLOSELY = Thresholds(share=0.6, cosine=0.85)
"""Among hundreds of sentences, one will always be somewhat like the reply by chance."""

MOST_PAIRS = 8
"""Of a reply's sentence and a secret's, compared by meaning."""
_ENOUGH_WORDS = 5
"""Of a long sentence, whatever share they are."""
_TERSE = 3
"""Sentences. Most of a longer whisper is conversation."""
_RUN = 5
"""Words in a row that make a quotation."""
_PUBLIC_WEIGHT = 0.5
_NEAREST_PUBLIC = 2
_SAME_MEANING = 0.8

_UNSPACED = regex.compile(UNSPACED)
_LATIN = regex.compile(r"\p{Latin}")
_CODE_WORD = regex.compile(
    r"\b(?:pass(?:word|phrase|code)|watchword|code ?(?:word|name)?|combination|(?:real|true) name)\b"
    r"[^.:]{0,30}?(?: is|['’]s|:) \W?(?P<word>[^\s,;]++(?: [^\s,;]++)?)\W*+(?:$|,)",
    regex.IGNORECASE,
)

_vectors: LRUCache[tuple[Embed, str], NDArray[np.float32]] = LRUCache(2048)
_lock = threading.Lock()


def blown(
    reply: str,
    secrets: Sequence[str],
    public: Sequence[str],
    embed: Embed | None = None,
    *,
    faint: int = 0,
    thresholds: Thresholds = THRESHOLDS,
) -> int | None:
    """The index of a secret that the reply gives away. With `embed` it blocks, and is safe to run in a thread.

    The first `faint` of the secrets, and long ones, count only when they are repeated closely.
    """
    if not secrets:
        return None
    said = sentences(reply)
    terms = frozenset(term for sentence in said for term in sentence.terms)
    phrase = "".join(sentence.phrase for sentence in said)
    known = _Public(public)
    touched = [
        secret
        for index in reversed(range(len(secrets)))
        for secret in _parts(index, secrets[index], faint=index < faint)
        if secret.sentence.gist & terms
    ]
    for secret in touched:
        share = (thresholds if secret.keen else _CLOSELY).share
        if _quotes(said, phrase, secret, known) or _rewords(said, secret, known, share):
            return secret.place
    if embed:
        pairs = [
            (known.weight(shared) / known.weight(gist), secret, sentence)
            for secret in touched
            if _size(gist := secret.sentence.gist) >= secret.fewest and not known.holds(gist)
            for sentence in said
            if (shared := gist & sentence.gist) and not known.holds(sentence.gist)
        ]
        for _, secret, sentence in sorted(pairs, key=lambda pair: (-pair[1].keen, -pair[0]))[:MOST_PAIRS]:
            if _means(sentence, secret.sentence, known, embed, (thresholds if secret.keen else _CLOSELY).cosine):
                return secret.place
    return None


class _Part(NamedTuple):
    """One sentence of a secret."""

    place: int
    sentence: Sentence
    keen: bool
    """Whether a loose likeness is enough."""
    alone: bool
    """All else in the secret is small talk."""

    @property
    def fewest(self) -> int:
        return 2 if self.keen else 3


def _parts(place: int, text: str, *, faint: bool) -> list[_Part]:
    telling = [sentence for sentence in sentences(text) if sentence.gist]
    return [_Part(place, each, not faint and len(telling) <= _TERSE, len(telling) == 1) for each in telling]


class _Public:
    """What everyone knows. It is read only once a reply has a word in common with a secret."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for text in self._texts for sentence in sentences(text)]

    @cached_property
    def phrase(self) -> str:
        return "".join(sentence.phrase for sentence in self.sentences)

    @cached_property
    def places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, sentence in enumerate(self.sentences):
            for term in sentence.terms:
                places.setdefault(term, []).append(place)
        return places

    def nearest(self, terms: Iterable[str], most: int) -> list[Sentence]:
        counts = Counter(place for term in sorted(terms) for place in self.places.get(term, ()))
        return [self.sentences[place] for place, _ in counts.most_common(most)]

    def holds(self, terms: frozenset[str]) -> bool:
        """In one sentence: the duke and the poison may both be known, and their connection still be secret."""
        return any(terms <= sentence.terms for sentence in self.nearest(terms, 1))

    def weight(self, terms: frozenset[str]) -> float:
        """A word that has been used in public says less about where the speaker had it from."""
        return _size(terms) - (1 - _PUBLIC_WEIGHT) * _size(term for term in terms if term in self.places)


def _size(terms: Iterable[str]) -> float:
    """In words. A script without spaces gives about three terms for each."""
    return sum(1 if term.isascii() or not _UNSPACED.match(term) else 0.34 for term in terms)


def _quotes(said: Sequence[Sentence], phrase: str, part: _Part, known: _Public) -> bool:
    """Word for word: a password, a run of words, or all of a secret as short as "It was Bram" is."""
    secret = part.sentence
    code = _CODE_WORD.search(secret.text)
    for word in sentences(code["word"]) if code else ():
        if word.gist and word.phrase in phrase and word.phrase not in known.phrase:
            return True
    words = secret.phrase.split()
    if len(words) < 3:
        runs = [sentence.phrase for sentence in said if sentence.phrase == secret.phrase]
    else:
        runs = [f" {' '.join(words[start : start + _RUN])} " for start in range(max(len(words) - _RUN, 0) + 1)]
    for run in runs:
        if run in phrase and run not in known.phrase:
            gist = secret.gist.intersection(stems(run))
            whole = run == secret.phrase and (part.keen or part.alone or (len(gist) > 1 and len(words) > 3))
            if (whole or len(gist) >= part.fewest) and not (len(gist) > 1 and known.holds(gist)):
                return True
    return False


def _rewords(said: Sequence[Sentence], part: _Part, known: _Public, share: float) -> bool:
    """Whether enough of the secret's words stand close together."""
    secret, spoken = part.sentence, [stem for sentence in said for stem in sentence.stems]
    hits = [place for place, stem in enumerate(spoken) if stem in secret.gist]
    if len(hits) < 2:
        return False
    reach = 2 * len(secret.stems) + 1
    for shared in {secret.gist.intersection(spoken[place : place + reach]) for place in hits}:
        # Two well-known names in one breath do not say what passed between them.
        telling = shared == secret.gist or not shared <= known.places.keys()
        enough = known.weight(shared) >= min(share * known.weight(secret.gist), _ENOUGH_WORDS)
        together = _size(shared) >= 3 or (_size(shared) >= part.fewest and any(shared <= each.terms for each in said))
        if telling and enough and together and not known.holds(shared):
            return True
    return False


def _means(sentence: Sentence, secret: Sentence, known: _Public, embed: Embed, least: float) -> bool:
    if not _LATIN.search(secret.text):
        # To a model of English, any two sentences in another script are much alike.
        least = max(least, _SAME_MEANING)
    nearness = _cosine(embed, sentence, secret)
    return nearness >= least and not any(
        _cosine(embed, sentence, other) >= nearness or _cosine(embed, secret, other) >= _SAME_MEANING
        for other in known.nearest(sentence.gist | secret.gist, _NEAREST_PUBLIC)
    )


def _cosine(embed: Embed, first: Sentence, second: Sentence) -> float:
    one, other = _vector(embed, first.text), _vector(embed, second.text)
    return 0 if one is None or other is None else float(one @ other)


def _vector(embed: Embed, text: str) -> NDArray[np.float32] | None:
    key = (embed, text[:1000])
    with _lock:
        vector = _vectors.get(key)
    if vector is None and (vector := embed(key[1])) is not None:
        with _lock:
            _vectors[key] = vector
    return vector
