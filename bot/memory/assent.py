"""Finding quoted words in what someone said, and telling assent from what only looks like it."""

from itertools import pairwise
from typing import NamedTuple

import regex

from bot.domain.asides import find_asides, without
from bot.domain.base import name_key
from bot.domain.prose import SENTENCE_END

SHORT_LINE = 240

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[\p{{L}}\p{{N}}\p{{M}}])+")
_QUOTING = regex.compile(r"^[^\S\n]*>.*$", regex.MULTILINE)
_QUESTION = regex.compile(r"[?？؟][^\p{L}\p{N}]*$")
# These screens know English only. In any language the words must still be the party's own, and they go on record.
_EVASION = regex.compile(r"(?:(?:h+m+|m+h?m*|u+[hm]+|e+r+m?|a+h+|o+h+|huh|well|so|i see|shrugs?|sighs?|frowns?) ?)*")
_PUTTING_OFF = regex.compile(
    r"\b(?:(?:(?:sit|sleep|think|chew) (?:with|on|about|over)|ponder) (?:it|that|this)"
    r"|(?:think|mull) \w+ (?:over|through)"
    r"|let me (?:think|consider|see$)|(?:ll|will|shall|must) consider(?! it done)|(?:we|i) (?:ll|will|shall) see$"
    r"|need (?:some |more )?time(?:$| to (?:think|decide))|ask me (?:again|later|tomorrow)|i (?:don t|do not) know$"
    r"|^not (?:now|yet)$|i heard? you$|says nothing|(?:stays|remains|is) silent|does(?:n t| not) (?:answer|reply))\b"
)
_APOLOGY = regex.compile(r"\b(?:sorry|apolog\w+|forgive me|pardon|my fault|my bad)\b")
_YES = regex.compile(
    r"\b(?:yes|yeah|yep|aye|ok|okay|alright|all right|fine|sure|deal|agreed?|accept|promise|swear|very well|of course"
    r"|(?:i|we) (?:will|ll|shall)|you (?:can|may)|take it|keep it|go ahead)\b"
)
_REFUSAL = regex.compile(
    r"^(?:(?:actually|wait|but|on second thoughts?) )+no\b|^(?:no|i can t|i cannot)$"
    r"|\b(?:(?:i|we) (?:refuse|decline)|no (?:deal|way)$|(?:absolutely|certainly|of course|think|rather) not$"
    r"|not a chance|out of the question|over my dead body|(?:just|only) (?:kidding|joking)|i take (?:it|that) back$)\b"
)
_NO = regex.compile(
    r"^(?:no|nope|never)\b(?! (?:problem|worries|objection|fear|doubt|one))|\b(?:maybe|perhaps|no deal|i might)\b"
    r"|\b(?:not|t|never|cannot)(?: \w+){0,2} (?:agreed?|agreeing|accept|consent|promised?|sure)\b"
    r"|\b(?:agreed?|promised?|consent|swear) (?:to )?nothing\b|\b(?:absolutely|certainly|of course) not\b"
    r"|\b(?:if|suppose|supposing) (?:i|we) (?:were to )?(?:agreed?|accept(?:ed)?|sa(?:y|id) yes)\b"
)


class Words(NamedTuple):
    sentences: str
    """The whole sentences in which the quote stands."""
    passage: str
    """Those with enough around them to hold any limit that came with them."""
    after: tuple[str, ...]
    """The sentence that follows, if any."""


def sentences_of(text: str) -> list[str]:
    ends = [0, *(found.end() for found in SENTENCE_END.finditer(text)), len(text)]
    return [sentence for start, end in pairwise(ends) if (sentence := text[start:end].strip())]


def words_of(text: str) -> list[str]:
    return _WORD.findall(name_key(text))


def find_quote(quote: str, said: str) -> Words | None:
    """Letter case, punctuation and Markdown make no difference. A stage direction or a quotation is not speech."""
    said = _QUOTING.sub("", without(said, find_asides(said, slashes=False)))
    sentences, wanted = sentences_of(" ".join(said.split())), words_of(quote)
    spoken = [(word, place) for place, sentence in enumerate(sentences) for word in words_of(sentence)]
    joined = f" {' '.join(word for word, _ in spoken)} "
    if not wanted or (position := joined.find(f" {' '.join(wanted)} ")) < 0:
        return None
    start = joined.count(" ", 0, position)
    first, last = spoken[start][1], spoken[start + len(wanted) - 1][1]
    whole = " ".join(sentences)
    passage = whole if len(whole) <= SHORT_LINE else " ".join(sentences[first : last + 2])
    return Words(" ".join(sentences[first : last + 1]), passage, tuple(sentences[last + 1 : last + 2]))


def _plain(text: str) -> str:
    return " ".join(words_of(text))


def is_answer(words: Words) -> bool:
    puts_off = any(_PUTTING_OFF.search(_plain(sentence)) for sentence in sentences_of(words.sentences))
    return not (puts_off or _EVASION.fullmatch(_plain(words.sentences)))


def is_assent(words: Words) -> bool:
    plain, sentences = _plain(words.sentences), sentences_of(words.sentences)
    only_asks = all(_QUESTION.search(sentence) for sentence in sentences)
    only_apologises = _APOLOGY.search(plain) and not _YES.search(plain)
    refuses = _NO.search(plain) or any(_REFUSAL.search(_plain(each)) for each in (*sentences, *words.after))
    return is_answer(words) and not (only_asks or only_apologises or refuses)
