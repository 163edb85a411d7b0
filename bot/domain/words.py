"""The words that carry a text's meaning, in the form in which they are compared."""

import unicodedata
from functools import lru_cache
from itertools import pairwise

import regex
from Stemmer import Stemmer

from .prose import LINK_OR_EMOJI

LONGEST_TERM = 40

# Korean has spaces, but joins its particles to the word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_LETTER = r"[\p{L}\p{N}\p{M}]"
_WORD = regex.compile(rf"(?V1)([{_LETTER}&&{UNSPACED}]+)|([{_LETTER}--{UNSPACED}]+)")
_SIGN = regex.compile(r"\X")
_HAN = regex.compile(r"\p{Han}")
_NOT_PROSE = regex.compile(LINK_OR_EMOJI)
_ACCENTS = regex.compile(r"[\u0300-\u036f\p{Default_Ignorable_Code_Point}]")
_CONTRACTION = regex.compile(r"(?:\b(?:wo|ca|sha|ai))?n['’]t\b")

_COMMON = """a about above after again against all also am an and any are as at be because been before being below
between both but by can cannot could d did do does doing down during each few for from further had has have having he
her here hers herself him himself his how i if in into is it its itself just ll m me more most my myself no nor not now
of off oh ok okay on once only or other our ours out over own re s same shall she should so some such than that the
their theirs them themselves then there these they this those through to too under until up us ve very was we were what
when where which while who whom why will with would yeah yes you your yours yourself"""
_STOP_WORDS = frozenset(_COMMON.split())


def stems(text: str) -> list[str]:
    """In order, without the commonest. They hold only letters and digits."""
    folded = unicodedata.normalize("NFKD", _NOT_PROSE.sub(" ", text)).casefold()
    plain = _CONTRACTION.sub(" ", unicodedata.normalize("NFC", _ACCENTS.sub("", folded)))
    found: list[str] = []
    for unspaced, word in _WORD.findall(plain):
        if unspaced:
            found += _pairs(unspaced)
        elif word not in _STOP_WORDS:
            found.append(_stem(word[:LONGEST_TERM]))
    return found


def _pairs(run: str) -> list[str]:
    """Where no spaces mark the words, any two neighbouring signs may be one, and so may a lone Chinese character."""
    signs = [sign[: LONGEST_TERM // 2] for sign in _SIGN.findall(run)]
    return [first + second for first, second in pairwise(signs)] + _HAN.findall(run) or signs


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    # A stemmer is cheap to make, and threads cannot share one.
    return str(Stemmer("english", 0).stemWord(word))
