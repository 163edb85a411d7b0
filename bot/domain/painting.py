"""The pictures that the Lantern makes. (What players attach to their lines is another matter.)"""

from enum import StrEnum

from .base import Noun
from .deeds import Deed

PURPOSE = "picture"
"""On a bill."""
LONGEST_SUBJECT = 600
LONGEST_STYLE = 300


class Lantern(Noun):
    """A Salon's settings for pictures."""

    backgrounds: bool = False
    portraits: bool = False
    tell_cast: bool = False
    style: str = ""


class Genre(StrEnum):
    PICTURE = "picture"
    BACKGROUND = "background"
    PORTRAIT = "portrait"


class Progress(StrEnum):
    WANTED = "wanted"
    PAINTED = "painted"
    POSTED = "posted"
    FAILED = "failed"


class Painting(Noun):
    id: int
    genre: Genre
    progress: Progress
    subject: str
    """Kept only until it is posted."""
    after_line: int
    account_id: int | None
    """The person who asked for it."""
    character_id: int | None
    """The character who asked for it, or who sits for a portrait."""
    told_in: int | None
    """The line that told the cast of it."""
    motif: str | None
    """A digest of a background's place or of a portrait's look, so that neither is made twice."""
    begun: bool
    """It may have been paid for."""
    sent_after: int | None
    """Once it may have been posted: a message that the post must come after."""
    message_id: int | None
    withdrawn: bool

    @property
    def filename(self) -> str:
        return f"{self.genre}-{self.id}.jpg"


def face_key(painting_id: int) -> str:
    """What the gallery knows a painted portrait by."""
    return f"painting {painting_id}"


class Depiction(Deed):
    """A character's wish for a picture."""

    kind: str = "picture"
    subject: str
    """Not its `words`, which would have the reply retried or held for the picture's sake."""
    account_id: int | None = None
    """The game master who ran the tool by hand."""
    indiscreet: bool = False
    """It would have given a whisper away, and its words are dropped."""
