"""The lines that one piece of staff work is about, and who really said what in them."""

from collections.abc import Iterable, Sequence

from bot.domain.base import name_key
from bot.domain.line import Kind, Line
from bot.prompting.transcript import Labels


class Record:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self._labels = Labels(lines, ())
        self.speakers = list(dict.fromkeys(self._labels.of(line) for line in lines if line.kind != Kind.HOST))

    @property
    def texts(self) -> list[str]:
        return [self._labels.labelled(line) for line in self.lines]

    def speaker(self, name: str) -> str | None:
        """Whom a model means by a name: the speaker so called, or the only one with that word in their name."""
        key = name_key(name)
        exact = [speaker for speaker in self.speakers if name_key(speaker) == key]
        found = exact or [speaker for speaker in self.speakers if key in name_key(speaker).split()]
        return found[0] if len(found) == 1 else None

    def said_by(self, speaker: str | None) -> list[Line]:
        return [line for line in self.lines if line.kind != Kind.HOST and self._labels.of(line) == speaker]

    def at(self, numbers: Iterable[int]) -> list[Line]:
        """By the numbers that the model was shown. One that it made up is passed over."""
        return [self.lines[number - 1] for number in sorted(set(numbers)) if 1 <= number <= len(self.lines)]
