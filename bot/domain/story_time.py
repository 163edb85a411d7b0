"""The time in a story, and the words that set it or move it on."""

import re
from functools import lru_cache
from typing import NamedTuple

from .base import Noun
from .errors import SoireeError
from .narration import Passage, narrated
from .template import FREE, Template

HOUR, DAY = 60, 24 * 60
LONGEST_DATE = 80

_PARTS = {"dawn": 6, "sunrise": 6, "daybreak": 6, "morning": 8, "noon": 12, "midday": 12, "afternoon": 15}
_PARTS |= {"dusk": 18, "sunset": 18, "evening": 19, "nightfall": 20, "night": 22, "midnight": 0}
_UNITS = {"minute": 1, "min": 1, "hour": HOUR, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {word: float(count) for count, word in enumerate(_NUMBERS, 1)}
_COUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_COUNTS |= {"half an": 0.5, "half a": 0.5, "a couple of": 2, "a few": 3, "several": 4, "an": 1, "a": 1}

_PART = f"(?P<part>{'|'.join(_PARTS)})"
_SPAN = rf"(?:(?P<count>[0-9]{{1,4}}|{'|'.join(_COUNTS)}) ?)?(?P<unit>{'|'.join(_UNITS)})(?P<plural>s)?"
# Only at a sentence's start, and not months or years, so that plans and memories are seldom taken for time passing.
_SKIPS = [
    re.compile(rf"(?:^|[.!?…\n*_])[ *_]{{0,4}}{words}\b", re.IGNORECASE)
    for words in (
        rf"(?:about |some |nearly )?{_SPAN}(?<!month)(?<!months)(?<!year)(?<!years) "
        r"(?:later|pass|passes|passed|go by|goes by|went by)",
        rf"(?:early )?the (?P<tomorrow>next|following) (?:day|{_PART})(?!,? (?:is|will|would|\w+(?:['’]ll| will))\b)",
        rf"(?:later )?that {_PART}(?=,)",
        rf"{_PART} (?:falls|fell|breaks|broke|comes|came)(?! (?:early|late|fast|quickly|soon)\b)",
    )
]
_REST = re.compile(r"[^.!?…\n]{0,300}\??")
_PLAN = re.compile(r"\?|['’]ll\b|\b(?:will|won['’]t|shall|should|let['’]s)\b", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:I|we|you|my|our|your)\b", re.IGNORECASE)
_PAST = re.compile(r"\b(?:\w{2,20}ed|was|were|had|came|went|left|ran|fell|found|took|got|said|saw)\b")
_HOUR_OF_DAY = re.compile(
    rf"(?:^|[ ,]+)(?:at |in the )?(?:{_PART}|(?P<hour>[0-9]{{1,2}})(?::(?P<minute>[0-9]{{2}})|(?= ?[ap]m))"
    r"(?: ?(?P<half>[ap])m)?)$",
    re.IGNORECASE,
)


class Skip(NamedTuple):
    minutes: int = 0
    hour: int | None = None
    """The hour of the day that it leads to."""
    tomorrow: bool = False


class Moment(Noun):
    date: str = ""
    """In the GM's words, since a story has its own calendar. Without one, days are counted."""
    minutes: int
    """Since the midnight at which that date began."""

    def __str__(self) -> str:
        days, minutes = divmod(self.minutes, DAY)
        day = f"{days} day{'s' * (days > 1)} after {self.date}" if days else self.date
        return f"{day if self.date else f'Day {days + 1}'}, {minutes // HOUR:02}:{minutes % HOUR:02}"

    def after(self, skip: Skip) -> "Moment":
        """It never runs backwards. In the small hours, the next morning is that of the same day."""
        if skip.hour is None:
            return Moment(date=self.date, minutes=self.minutes + skip.minutes)
        small_hours = 5 * HOUR
        evening_before = (self.minutes - small_hours) // DAY * DAY
        minutes = evening_before + DAY * skip.tomorrow + (skip.hour or 24) * HOUR
        # An hour that is only just past is still now. One that is long past comes round again.
        if self.minutes - minutes > 8 * HOUR:
            minutes += DAY
        return Moment(date=self.date, minutes=max(minutes, self.minutes))


@lru_cache(maxsize=4096)
def skip_in(text: str, template: Template = FREE) -> Skip | None:
    """The first that a line narrates. Speech moves nothing."""
    for passage in narrated(text, template):
        found = (match for pattern in _SKIPS for match in pattern.finditer(passage.text))
        if told := [match for match in found if not _is_talk(passage, match)]:
            return _skip(min(told, key=re.Match.start))
    return None


def _is_talk(passage: Passage, match: re.Match[str]) -> bool:
    """Unmarked words may be speech: a question, a plan, or someone's tale of their own past."""
    if passage.is_marked or not (rest := _REST.match(passage.text, match.end())):
        return False
    before = passage.text[max(match.start() - 300, 0) : match.start() + 1].rpartition("\n")[2]
    return bool(_PLAN.search(rest[0]) or (_PERSONAL.search(before) and _PAST.search(match[0] + rest[0])))


def _skip(match: re.Match[str]) -> Skip:
    words = {name: word.casefold() for name, word in match.groupdict().items() if word}
    if "unit" not in words:
        return Skip(hour=_PARTS.get(words.get("part", ""), _PARTS["morning"]), tomorrow="tomorrow" in words)
    count = words.get("count", "a few" if "plural" in words else "a")
    return Skip(minutes=int(_COUNTS.get(count, int(count) if count.isdecimal() else 1) * _UNITS.get(words["unit"], 0)))


def typed_skip(typed: str) -> Skip:
    words = " ".join(typed.split())
    for pattern in (_SPAN, rf"(?:to |until )?(?:the )?(?:(?P<tomorrow>next|tomorrow) )?{_PART}"):
        if match := re.fullmatch(pattern, words, re.IGNORECASE):
            return _skip(match)
    raise SoireeError("Say how long, as in `20 minutes` or `3 days`, or until when, as in `dusk` or `next morning`.")


def typed_moment(typed: str, now: Moment | None) -> Moment:
    """An hour by itself keeps the day."""
    words = " ".join(typed.split())
    found = _HOUR_OF_DAY.search(words)
    if found is None or (minutes := _minutes(found)) is None:
        raise SoireeError("End with the time of day, as in `21:30`, `Day 3, 9pm` or `Harvest Eve, dusk`.")
    date = words[: found.start()]
    if len(date) > LONGEST_DATE:
        raise SoireeError(f"A date can have {LONGEST_DATE} characters. Shorten it.")
    if day := re.fullmatch(r"day ([1-9][0-9]{0,5})", date, re.IGNORECASE):
        return Moment(minutes=(int(day[1]) - 1) * DAY + minutes)
    if later := re.fullmatch(r"([0-9]{1,6}) days? after (.+)", date):
        return Moment(date=later[2], minutes=int(later[1]) * DAY + minutes)
    if now and not date:
        return Moment(date=now.date, minutes=now.minutes // DAY * DAY + minutes)
    return Moment(date=date, minutes=minutes)


def _minutes(found: re.Match[str]) -> int | None:
    if found["part"]:
        return None if (named := _PARTS.get(found["part"].casefold())) is None else named * HOUR
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if minute >= HOUR or hour > (12 if found["half"] else 23):
        return None
    return (hour % 12 + 12 * (found["half"].lower() == "p") if found["half"] else hour) * HOUR + minute
