"""What is told to some and not to all."""

from collections.abc import Iterable
from datetime import datetime

from pydantic import SerializeAsAny

from .base import Noun
from .character import Character
from .deeds import Deed
from .line import Audience, Way
from .wardrobe import Change


class Party(Noun):
    """A character or a player who can be reached."""

    name: str
    character_id: int | None = None
    account_id: int | None = None
    aliases: tuple[str, ...] = ()
    proxied: bool = False

    @property
    def proxy(self) -> str:
        return self.name if self.proxied else ""

    @property
    def key(self) -> tuple[int | None, int | None, str]:
        return self.character_id, self.account_id, self.proxy


def between(parties: Iterable[Party]) -> Audience:
    keys = [party.key for party in parties]
    return Audience(
        public=False,
        character_ids=frozenset(character_id for character_id, _, _ in keys if character_id),
        players=frozenset((account_id, proxy) for _, account_id, proxy in keys if account_id),
    )


class Confidence(Noun):
    """A private line that is yet to be saved."""

    way: Way
    sender: Party
    to: tuple[Party, ...]
    text: str


class Speech(Noun):
    """A character's reply, with all that saving it does."""

    turn_id: int
    speaker: Party
    text: str
    """Empty if it passed, or only whispered."""
    confidences: tuple[Confidence, ...] = ()
    deeds: tuple[SerializeAsAny[Deed], ...] = ()
    change: Change | None = None
    """Of clothes. It counts only with a line that is said aloud."""
    follows: int | None = None
    replaces: int | None = None
    """The line that it says anew."""
    answers: int | None = None
    """The whisper or question that it replies to, and whose audience it takes."""

    @property
    def with_deeds(self) -> str:
        """For whoever must judge it, since what held it may lie in a tool's words."""
        return "\n\n".join(filter(None, (self.text, *(deed.words for deed in self.deeds))))


class Errand(Noun):
    id: int
    character: Character
    line_id: int


class Inform(Noun):
    id: int
    account_id: int
    addressee: str
    text: str
    standing: bool
    given_at: datetime
    withdrawn: bool
    owed_to: tuple[str, ...]
