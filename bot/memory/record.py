"""The lines that one piece of staff work is about, and who really said what in them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.domain.base import name_key
from bot.domain.line import Kind, Line
from bot.prompting.transcript import Labels

from .assent import words_of

NOT_A_NAME = frozenset(("the", "a", "an", "of", "and", "s", "player", "character"))


class Roster(NamedTuple):
    """Those who could have spoken. It is shown to no model."""

    cast: Sequence[str] = ()
    players: Sequence[str] = ()
    unattended: bool = False


class Record:
    def __init__(self, lines: Sequence[Line], roster: Roster) -> None:
        self.lines, self.roster = lines, roster
        self._labels = Labels(lines, ())
        self.speakers = list(dict.fromkeys(self._labels.of(line) for line in lines if line.kind != Kind.HOST))
        self.names = list(dict.fromkeys((*self.speakers, *roster.cast, *roster.players)))
        self._words = {name: set(words_of(name)) - NOT_A_NAME for name in self.names}

    @property
    def texts(self) -> list[str]:
        return [self._labels.labelled(line) for line in self.lines]

    def speaker(self, name: str) -> str | None:
        """Whom a model means by a name: the speaker so called, or the only one with that word in their name."""
        key = name_key(name)
        exact = [speaker for speaker in self.speakers if name_key(speaker) == key]
        found = exact or [speaker for speaker in self.speakers if key in name_key(speaker).split()]
        return found[0] if len(found) == 1 else None

    def bearers(self, word: str) -> list[str]:
        """All at the table, silent or not, who have this word in their name."""
        return [name for name, words in self._words.items() if word in words]

    def said_by(self, speaker: str | None) -> list[Line]:
        return [line for line in self.lines if line.kind != Kind.HOST and self._labels.of(line) == speaker]

    def at(self, numbers: Iterable[int]) -> list[Line]:
        """By the numbers that the model was shown. One that it made up is passed over."""
        return [self.lines[number - 1] for number in sorted(set(numbers)) if 1 <= number <= len(self.lines)]
