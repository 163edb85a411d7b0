"""What each format does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import datetime

from .entries import Entry, Transcript


class Style(ABC):
    """Its methods may be slow, and are called in a thread."""

    ending: str
    divides = True
    """Whether a part of it is of use by itself."""
    has_portraits = False

    def __init__(self, transcript: Transcript, portraits: Mapping[int, bytes]) -> None:
        self.transcript, self.portraits = transcript, portraits

    @abstractmethod
    def head(self, part: int) -> str: ...

    @abstractmethod
    def entry(self, entry: Entry) -> str: ...

    def day(self, moment: datetime) -> str:
        return ""

    def foot(self) -> str:
        return ""

    def title(self, part: int) -> str:
        return self.transcript.title if part == 1 else f"{self.transcript.title}, part {part}"
