"""What is said in a Salon, and who may read it."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from .base import Noun

HOST = "Host"
NARRATOR = "Narrator"


class Kind(StrEnum):
    PLAYER = "player"
    CHARACTER = "character"
    HOST = "host"
    """An event in the story, such as an arrival, which the cast reads."""
    NOTICE = "notice"
    """The Host's word to the people at the table. It is no part of the story."""


class Way(StrEnum):
    """How a line was said."""

    ALOUD = "aloud"
    WHISPER = "whisper"
    LETTER = "letter"
    QUESTION = "question"
    """Carried by Carina: a question, or the answer to one."""
    ANNOUNCEMENT = "announcement"
    ROLL = "roll"
    """The Host's report of dice, a custom tool or a change of state."""


class Audience(Noun):
    public: bool
    """Whether every human who can view the channel belongs to it."""
    character_ids: frozenset[int] = frozenset()
    players: frozenset[tuple[int, str]] = frozenset()
    """Each an account, and the proxy that it was there as, if any."""


class Viewer(Noun):
    """A character, or else a human who can view the channel."""

    character_id: int | None = None
    account_id: int | None = None
    proxy: str | None = None
    """As one of the account's proxies; as none, if empty; as all, if None."""
    reads_secrets: bool = False


GAME_MASTER = Viewer(reads_secrets=True)
TABLE = Viewer()
"""What anyone in the channel sees."""


class Line(Noun):
    id: int
    salon_id: int
    audience_id: int
    kind: Kind
    speaker: str
    text: str
    said_at: datetime
    character_id: int | None = None
    account_id: int | None = None
    turn_id: int | None = None
    follows: int | None = None
    """The newest line that a character had read when it wrote this one."""
    speaks: bool = False
    """A player's line that can start a turn, as a bare stage direction cannot."""
    to_character_id: int | None = None
    to_player: bool = False
    pictures: int = 0
    way: Way = Way.ALOUD
    addressee: str = ""
    private: bool = False
    released: bool = False
    """A whisper that may be repeated aloud."""
    proxied: bool = False
    mature: bool = False
    """The Concierge routes the answers to it."""
    imported: bool = False
    """Only a file says that its account wrote it."""

    @property
    def is_movement(self) -> bool:
        """The Host's own word of an arrival or the like, which nobody at the table said."""
        return self.kind == Kind.HOST and self.way == Way.ALOUD

    @property
    def proxy(self) -> str:
        return self.speaker if self.proxied else ""


class Offer(Noun):
    """What the buttons under a notice are for."""

    kind: Literal["dispatch", "fallback", "strike", "join", "reminder"]
    subject_id: int
    """The dispatch, the character whose provider failed, or the line to strike."""
    line_id: int | None = None
    """The line that was to be said anew."""
    ping_ids: tuple[int, ...] = ()


class Post(Noun):
    """A Discord message that shows one part of a character's or the Host's line."""

    message_id: int
    webhook_id: int | None = None
    digest: str = ""
    ours: bool = True
    """False for a player's own message."""
