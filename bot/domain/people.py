"""People, and the groups that they play in."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from .base import Noun
from .blocked_words import masked
from .character import Character
from .safety import Boundary, Rules
from .template import FREE, Template


class Person(Noun):
    """An account as one channel of one server sees it."""

    account_id: int
    server_id: int
    name: str
    role_ids: frozenset[int] = frozenset()
    writes: bool = True
    moderates: bool = False
    moderates_server: bool = False
    manages_server: bool = False
    operates: bool = False
    proxy: str = ""
    """The proxy that it acts as, if any."""


class Persona(Noun):
    account_id: int
    name: str
    description: str = ""


class Server(Noun):
    id: int
    gm_role_id: int | None = None
    zone_name: str | None = None
    caps_lifted_until: datetime | None = None
    enclave_tokens: int = 0
    """A day's, for all its Enclaves together; 0 is the default share."""
    rules: Rules = Rules()

    def masked(self, text: str) -> str:
        """For all that is posted under a character's name, which Discord's own filters may not see."""
        return masked(text, self.rules.blocked_words)

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.zone_name) if self.zone_name else UTC


class Campaign(Noun):
    id: int
    name: str
    age_restricted: bool
    instructions: str
    gm_ids: tuple[int, ...]
    has_whispers: bool = False
    opened: tuple[Character, ...] = ()
    """Those whom players may question, or write to off the scene."""
    template: Template = FREE
    mature: bool = False
    """One of its Salons has been. Its cast remembers, so this never ends."""
    boundaries: tuple[Boundary, ...] = ()


class Scenario(Noun):
    """A situation that any of a campaign's Salons can take up."""

    id: int
    name: str
    text: str
    is_default: bool
