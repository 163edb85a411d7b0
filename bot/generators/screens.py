"""What code alone can tell of a generator's words: a rule laid on a player, or a piece of somebody's story."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import regex

from bot.domain.draft import Part
from bot.domain.line import Kind, Line
from bot.domain.prose import SENTENCE_END
from bot.domain.words import stems

from . import aspects

QUOTATION = 4
"""Words in a row, the commonest aside."""

_PLAYER = r"(?:\{\{user\}\}|(?:the|a|any|each|every) (?:player|user)(?:['’]s (?:persona|character))?|players)"
_NOT = r"(?<!(?:\b(?:never|not|no|nor|nobody)\b|n['’]t\b)[^.;]{0,80})"
_LEAVE = r"(?:permission|approval|consent|leave|sign-?off|say-so|signature|vote)"
_BINDS = regex.compile(
    rf"{_NOT}{_PLAYER} (?:must(?! (?:be (?:free|able|left|allowed)|decide|choose"
    r"|(?:never|not) (?:be|have|need|feel|know|learn|find out)))"
    r"|may (?:only|never)|may not (?!know|be|have|notice|reali[sz]e|remember|like|want|agree)"
    r"|(?:is|are) (?:(?:not|never|only) (?:allowed|permitted)|forbidden|required|obliged)"
    rf"|(?:needs?|requires?) (?:\S+ ){{1,2}}{_LEAVE}|(?:cannot|can['’]t) [^.;]{{0,80}}without (?:\S+ ){{1,2}}{_LEAVE})"
    rf"|{_NOT}\b(?:(?:requires?|forbids?|obliges?) (?:that )?{_PLAYER}(?!['’])"
    rf"|(?:makes?|insists? that|demands? that) {_PLAYER} (?:sign|ask|get|obtain|seek|report|submit|wait))"
    rf"|(?:\bnever|\bnot|n['’]t) (?:let|allow|permit)s? {_PLAYER} [^.;]{{0,80}}(?:without|unless|until) "
    rf"(?:\S+ ){{1,3}}(?:{_LEAVE}|approve|agree|sign)",
    regex.IGNORECASE,
)
_BREAK = regex.compile(rf"(?:{SENTENCE_END.pattern})[^\S\n]*+|\n")
# A capital that no full stop, line start or opening mark accounts for; or a number of several digits.
_PARTICULAR = regex.compile(r"(?<=[\p{Ll},;] )\p{Lu}\p{L}+|\d{3,}")


def sentences(text: str) -> list[str]:
    """They join up to the text again."""
    ends = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(ends) if end > start]


def binds_a_player(sentence: str) -> bool:
    """The plain English forms. The model's check, which follows, is for the rest."""
    return bool(_BINDS.search(" ".join(sentence.split())))


def without(part: Part, struck: Collection[str]) -> Part:
    split = sentences(part.text)
    gone = [each.strip() for each in split if each.strip() in struck]
    text = "".join(each for each in split if each.strip() not in struck).strip()
    # A text with nothing left would wipe out the one that it was to replace.
    kept = part.kept and bool(text or not gone)
    return part.model_copy(update={"text": text, "struck": [*part.struck, *gone], "kept": kept})


def screened(part: Part) -> Part:
    """Speech is left to the model's check, since “you must be tired” binds nobody."""
    if part.field in aspects.SPEECH | aspects.NOT_PROSE:
        return part
    return without(part, {each.strip() for each in sentences(part.text) if binds_a_player(each)})


class StoryScreen:
    """Tells a remark on a character's manner from one that carries the story: its names, numbers or wording."""

    def __init__(self, lines: Sequence[Line], character_id: int, card: str) -> None:
        known = stems(card)
        speakers = (line.speaker for line in lines if line.kind != Kind.HOST and line.character_id != character_id)
        particulars = (found for line in lines for found in _PARTICULAR.findall(line.text))
        self._names = {stem for name in (*speakers, *particulars) for stem in stems(name)} - set(known)
        self._wording = {run for line in lines for run in _runs(stems(line.text))} - set(_runs(known))

    def carries_story(self, text: str) -> bool:
        words = stems(text)
        return not (self._names.isdisjoint(words) and self._wording.isdisjoint(_runs(words)))


def _runs(words: Sequence[str]) -> Iterable[tuple[str, ...]]:
    return (tuple(words[start : start + QUOTATION]) for start in range(len(words) - QUOTATION + 1))
