"""A text as the sentences in which a secret might be told."""

import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex
from cachetools import LRUCache, cached

from bot.domain.markup import QUOTES, STYLES, Span, find_spans
from bot.domain.prose import SENTENCE_END
from bot.domain.words import stems

from ..endings import is_action

_CACHED_CHARACTERS = 400_000
_BREAK = regex.compile(rf"{SENTENCE_END.pattern}|\n")
_WORD = regex.compile(r"[^\W_]++")
_VOCATIVES = regex.compile(r"^\W*+\p{Lu}\p{Ll}++, "), regex.compile(r", (?:my )?\w++(?=\W*+$)")
_COURTESY = regex.compile(r"(?i)\b(?:trust|believe|follow|forgive|help) (?:me|you)\b")
# A hearer turns "I am" into "you are".
_SAME = dict.fromkeys(["i", "you", "he", "she", "we", "they", "me", "him", "us", "them"], "you")
_SAME |= dict.fromkeys(["my", "your", "his", "our", "their"], "your")
_SAME |= dict.fromkeys(["am", "is", "are", "was", "were", "m", "s", "re"], "is")
_SMALL_TALK = frozenset(
    stems(
        """thank thanks please sorry welcome hello goodbye good well right fine sure course indeed certainly really
        evening morning night luck dear friend tell told say said speak talk word one anyone nobody anybody soul else
        nothing anything something everything never ever always secret safe keep kept quiet silent lips sealed promise
        swear worry careful care take understand understood agree agreed know knew see hear heard listen think mean
        let go come get got make look wait later soon time moment need want must may might much glad happy kind nice
        lovely alright calm stay act natural ready done deal noted matter way thing like appreciate telling count
        mention breathe hush shh psst hey hi hmm ah wow yep nope bye great cool awesome amazing wonderful excellent
        merci gracias danke grazie obrigado спасибо
        ありがとうございます わかりました 谢谢你 我知道了 我不会告诉任何人 감사합니다"""
    )
    # The commonest words of a few other languages, which `stems` leaves in.
    + stems(
        """le la les un une des du de et est dans sur que qui pas je tu il elle vous nous ce el los las una es en y por
        para con del se lo su der das ein eine und ist nicht ich sie er im zu mit von di che e o os em um uma
        не и в на"""
    )
)


class Sentence(NamedTuple):
    text: str
    stems: tuple[str, ...]
    """In order."""
    terms: frozenset[str]
    phrase: str
    """All its words, with a space at each end, to find it word for word."""
    gist: frozenset[str]
    """The terms that could make it a secret: none, if it is small talk."""


def _length(found: tuple[Sentence, ...]) -> int:
    return sum(len(sentence.text) for sentence in found) + 1


@cached(LRUCache(_CACHED_CHARACTERS, _length), lock=threading.Lock())
def sentences(text: str) -> tuple[Sentence, ...]:
    ends = [found.end() for found in _BREAK.finditer(text)]
    parts = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return tuple(_sentence(part) for part in parts if _WORD.search(part))


@lru_cache(maxsize=512)
def words_of(text: str) -> str:
    """What a character said, without its gestures, which it makes in public too."""
    spans = find_spans(text, STYLES | QUOTES)
    # A quoted word or two within a sentence is no speech.
    speech = [span for span in spans if span.opener in QUOTES and span.opener != "(" and _is_speech(text, span)]
    if speech:
        return " ".join(text[span.inner_start : span.inner_end] for span in speech)
    kept, position = [], 0
    for span in spans:
        if span.start >= position and is_action(text, span):
            kept.append(text[position : span.start])
            position = span.end
    rest = "\n".join([*kept, text[position:]])
    return rest if _WORD.search(rest) else text


def _is_speech(text: str, quote: Span) -> bool:
    words = text[quote.inner_start : quote.inner_end]
    return " " in words and words[-1] in ".,!?…—"


def _sentence(text: str) -> Sentence:
    found = stems(text)
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    phrase = f" {' '.join(_SAME.get(word, word) for word in words)} "
    terms = frozenset(found)
    is_small_talk = len(terms - _SMALL_TALK) <= 2 and any(
        _SMALL_TALK.issuperset(stems(_COURTESY.sub("", vocative.sub("", text)))) for vocative in _VOCATIVES
    )
    return Sentence(text, tuple(found), terms, phrase, frozenset() if is_small_talk else terms - _SMALL_TALK)
