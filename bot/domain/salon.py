"""A scene in a channel, and the seats in it."""

from enum import StrEnum

from pydantic import Field

from .base import Noun
from .character import Character, Sheet, Subprompt
from .dice import DiceRules
from .painting import Lantern
from .people import Campaign, Server
from .source import Source
from .spending import Purse
from .template import Template
from .turn import Cue, Floor

MAX_SEATS = 25
HOUSE_PROMPT = "(house)"
"""As a seat's prompt: the built-in one, whatever the vault has."""


class State(StrEnum):
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Pace(StrEnum):
    LIVELY = "every line"
    ADDRESSED = "when addressed"
    NUDGED = "when nudged"
    ROUND = "by round"


class Length(StrEnum):
    SHORT = "short"
    MEDIUM = "medium"
    LONG = "long"


class SeatStatus(StrEnum):
    ACTIVE = "active"
    SILENT = "silent"
    ABSENT = "absent"
    REMOVED = "removed"


class Seat(Noun):
    character: Character
    status: SeatStatus = SeatStatus.ACTIVE
    profile: str | None = None
    prompt: str | None = None
    talkativeness: float | None = None
    window_from: int = 0
    """The first line that its last prompt held word for word."""
    seated_by: int | None = None
    courier_id: int | None = None
    """Someone whom a GM has named to carry its packets."""
    subprompts: tuple[str, ...] = ()
    """The keys of those that are ticked."""
    narrates: bool = False
    """It reads the scene's sheets and secrets as a GM does."""

    def ticked(self, sheet: Sheet) -> tuple[Subprompt, ...]:
        return tuple(each for each in sheet.subprompts if each.key in self.subprompts)

    @property
    def present(self) -> bool:
        return self.status in (SeatStatus.ACTIVE, SeatStatus.SILENT)


class Place(Noun):
    channel_id: int
    parent_id: int | None = None
    """The channel or forum of a thread."""
    for_adults: bool = False
    """Nothing is posted there unless it is age-restricted."""


class Greeting(Noun):
    character_id: int | None
    """None: nobody greets."""
    number: int | None = None
    """Which of its written greetings. None: the model writes one."""


class Pending(Noun):
    """What waits in a Salon, so that a turn looks only for what is there."""

    errands: bool = False
    missives: bool = False
    informs: bool = False
    letters: bool = False
    outfits: bool = False
    paintings: bool = False
    dispatches: bool = False
    lore: bool = False
    state: bool = False
    custom_tools: bool = False
    rememberers: frozenset[int] = frozenset()
    """The seated characters that have memories here, beyond the pinned ones that every turn is told."""
    writers: frozenset[int] = frozenset()
    """Those that have, or lately had, documents."""


class Salon(Noun):
    id: int
    server: Server
    campaign: Campaign
    place: Place
    opened_after: int
    """No message up to this one belongs to it."""
    state: State
    pace: Pace
    length: Length
    chain_cap: int
    scenario: str
    greeting: Greeting | None
    """None until a GM chooses."""
    begun: bool
    disclosure: str
    audience_id: int
    """The audience of a public line said now."""
    seats: tuple[Seat, ...]
    floor: Floor
    cues: tuple[Cue, ...]
    has_undelivered: bool
    pending: Pending = Pending()
    feed_channel_id: int | None = None
    """Where its whispers are copied for the GMs."""
    unattended: bool = False
    """It is an Enclave: the cast talks by itself, and hears no player."""
    safeguards: bool = True
    """Whether the trust block is added to prompts that lack it, and the scene note to chained turns."""
    own_template: Template | None = None
    purse: Purse | None = None
    lantern: Lantern = Lantern()
    mature: bool = False
    owner_id: int | None = None
    """The player whose chat it is."""
    barred_ids: frozenset[int] = frozenset()
    has_proxies: bool = False
    dice: DiceRules = DiceRules()
    tool_switches: dict[str, bool] = Field(default_factory=dict)
    """What GMs have decided, by the tool's name."""
    withholds_destructive: bool = False
    sources: tuple[Source, ...] = ()
    clocked_through: int | None = None
    """None while it has no story clock."""

    @property
    def template(self) -> Template:
        return self.own_template or self.campaign.template

    @property
    def cast(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if seat.status != SeatStatus.REMOVED)

    @property
    def present(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if seat.present)

    def seat_of(self, character_id: int | None) -> Seat | None:
        return next((seat for seat in self.cast if seat.character.id == character_id), None)
