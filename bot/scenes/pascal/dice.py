"""Dice as people and models write them."""

import asyncio
import re
import unicodedata
from itertools import accumulate
from random import Random
from typing import NamedTuple

from bot.domain.errors import SoireeError

LONGEST, DEEPEST = 100, 3
MOST_DICE, MOST_SIDES = 100, 10_000
LONGEST_WORKING = 800

_HELP = "Try `1d20+5`, `4d6kh3`, `1d20 adv`, `3d6!`, `coin` or `bottle`, and give any words as the reason."
_DICE = re.compile(r"([0-9]*)d([0-9]+)")
_EDGE = re.compile(r"\s*(?:with\s+)?(?<![a-z])(?:(adv)(?:antage)?|dis(?:adv(?:antage)?)?)\b")
# Other dice rollers' spellings. To d20 itself, `k3` keeps the threes.
_RESPELLINGS = (
    (r"(?<![^ (+*/-])([0-9]*)[wkкд](?=[0-9])", r"\1d"),  # German, Polish and Russian dice
    (r"d%", "d100"),
    (r"[−–]", "-"),
    (r"[×x](?=\s*[0-9(])", "*"),
    (r"(?<=[0-9!])d(?=[lh])", "p"),
    (r"(?<=[0-9!)])k(?![hl<>])", "kh"),
    (r"([kp][hl])(?![0-9])", r"\g<1>1"),
    (r"d([0-9]+)[!e](?![0-9<>=])", r"d\1e\1"),
    (r"!(?=[0-9<>])", "e"),
)


class Thrown(NamedTuple):
    total: int
    working: str
    """Each die's face, in Markdown."""

    def __str__(self) -> str:
        return f"{self.working} = `{self.total}`"


def notation(typed: str) -> str:
    """As d20 reads it. Whatever is too large is refused before a die is cast."""
    text = " ".join(unicodedata.normalize("NFKC", typed[: LONGEST + 1]).lower().split())
    if max(len(typed), len(text)) > LONGEST:
        raise SoireeError(f"Dice are written in at most {LONGEST} characters.")
    if edge := _EDGE.search(text):
        text = _twice((text[: edge.start()] + text[edge.end() :]).strip(), "kh1" if edge[1] else "kl1")
    for spelling, ours in _RESPELLINGS:
        text = re.sub(spelling, ours, text)
    dice = [(int(count or 1), int(sides)) for count, sides in _DICE.findall(text)]
    # No labels in square brackets, which could be made to look like results.
    if not dice or re.search(r"[^a-z0-9 ()+\-*/%<>=!,.]", text):
        raise SoireeError(f"Those are not dice. {_HELP}")
    if sum(count for count, _ in dice) > MOST_DICE or not all(n and 1 <= sides <= MOST_SIDES for n, sides in dice):
        raise SoireeError(f"A roll has 1 to {MOST_DICE} dice, of 1 to {MOST_SIDES:,} sides.")
    if max(accumulate((sign == "(") - (sign == ")") for sign in text)) > DEEPEST:
        raise SoireeError(f"Brackets go at most {DEEPEST} deep.")
    return text


def _twice(text: str, keep: str) -> str:
    if not _DICE.search(text):
        text = f"1d20{text}"
    sides = "20" if re.search(r"d20(?![0-9])", text) else "[0-9]+"
    text, found = re.subn(rf"(?<![0-9])1?d({sides})(?![0-9a-z!])", rf"2d\1{keep}", text, count=1)
    if not found:
        raise SoireeError("Advantage and disadvantage need a single die, as in `1d20+5 adv`.")
    return text


def draw(chance: Random) -> Random:
    """One draw for each roll, so that what a secret one came to sways nothing else that is left to chance."""
    return Random(chance.getrandbits(128))


async def throw(typed: str, chance: Random) -> Thrown:
    return await asyncio.to_thread(_throw, notation(typed), chance)


def _throw(text: str, chance: Random) -> Thrown:
    from . import engine

    if (rolled := engine.roll(text, chance)) is None:
        raise SoireeError(f"I cannot read those dice. {_HELP}")
    total, working = rolled
    return Thrown(total, working if len(working) <= LONGEST_WORKING else text.replace("*", "×"))
