"""What travels, in no format's own terms. A file is read into these records, and written from them.

Records name each other by `key`. Lines, chapters, readings and memories go by `number`, which rises with time.
"""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, TypeAdapter

from bot.characters.writings import Name, Writings
from bot.domain import story_time
from bot.domain.base import Noun
from bot.domain.custom_tool import MOST_TOOLS
from bot.domain.dice import DiceRules
from bot.domain.enclave import RANGES, Terms
from bot.domain.line import Kind, Way
from bot.domain.lore import Form, Scope, Timers
from bot.domain.memory import Nature, Provenance
from bot.domain.salon import Length, Pace, SeatStatus
from bot.domain.state import DEEPEST, Tier
from bot.domain.story import Minutes
from bot.domain.story import Scene as SceneState
from bot.domain.template import FREE, Template
from bot.domain.wardrobe import MOST_ITEMS, Habits, Item
from bot.scenes.campaigns import MOST_SCENARIOS
from bot.scenes.safety.boundaries import MOST_BOUNDARIES

LONGEST_TEXT = 100_000


def _in_utc(moment: datetime) -> datetime:
    if not 1970 < moment.year < 9000:
        raise ValueError("must be a date after 1970")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _within_ranges(terms: Terms) -> Terms:
    """With nothing that would spend or delete by itself: that waits for a GM of this house."""
    held = {name: min(most, max(least, getattr(terms, name))) for name, (least, most, _) in RANGES.items()}
    return Terms(**held, dear_only=terms.dear_only)


Moment = Annotated[datetime, AfterValidator(_in_utc)]
Number = Annotated[int, Field(ge=0, lt=2**62)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Words = Annotated[str, Field(max_length=LONGEST_TEXT)]
Account = Annotated[str, Field(pattern=r"^([1-9][0-9]{0,17}|[1-8][0-9]{18})$")]
"""A Discord id, as text since JavaScript would round it. It says whose words these are, and grants nothing."""


class Carried(Noun):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)


class Remark(Carried):
    """Something that whoever imports should be told."""

    record: Literal["remark"] = "remark"
    text: str


# The cast


class Guest(Carried):
    """A character. With neither writings nor a vault, it stands for the cast's member of that name."""

    record: Literal["guest"] = "guest"
    key: str
    name: Name
    writings: Writings | None = None
    wardrobe: tuple[Item, ...] = ()
    habits: Habits | None = None
    vault: str | None = None
    """The key of its files, which go before its writings."""
    portrait: str | None = None
    """Its path among those files."""
    gone: bool = False
    """It has been deleted, and only its lines are left."""


class VaultFile(Carried):
    record: Literal["file"] = "file"
    vault: str
    path: str
    content: bytes = Field(repr=False)


class Garment(Carried):
    record: Literal["garment"] = "garment"
    character: str
    item: Item


class Remembered(Carried):
    record: Literal["memory"] = "memory"
    number: Number | None = None
    character: str
    text: Words
    noted_at: Moment | None = None
    follows: bool = False
    """It goes with the character into every campaign, as all do that come without any scene."""
    about: Name = ""
    about_character: str | None = None
    nature: Nature = Nature.FACT
    stated_limit: Words = ""
    provenance: Provenance = Provenance.MANUAL
    importance: Fraction = 0.5
    pinned: bool = False
    reading: Number | None = None
    sources: tuple[Number, ...] = ()
    borrowed: tuple[tuple[str, Number], ...] = ()
    behind: Number | None = None
    is_repeat: bool = False


class Lore(Carried):
    record: Literal["lore"] = "lore"
    scope: Literal[Scope.CHARACTER, Scope.SALON, Scope.CAMPAIGN]
    owner: str = ""
    form: Form
    name: Name
    content: bytes = Field(repr=False)


# The campaign


class Situation(Carried):
    name: Name
    text: Words
    is_default: bool = False


class Part(Carried):
    """A player's persona."""

    account: Account
    name: Name
    description: Words = ""


class Setting(Carried):
    """What a campaign's scenes share."""

    record: Literal["setting"] = "setting"
    name: Name = ""
    instructions: Words = ""
    template: Template = FREE
    age_restricted: bool = False
    mature: bool = False
    scenarios: tuple[Situation, ...] = Field(default=(), max_length=MOST_SCENARIOS)
    lines: tuple[Name, ...] = Field(default=(), max_length=MOST_BOUNDARIES)
    veils: tuple[Name, ...] = Field(default=(), max_length=MOST_BOUNDARIES)
    personas: tuple[Part, ...] = ()
    wardrobe: tuple[Item, ...] = Field(default=(), max_length=MOST_ITEMS)
    opened: tuple[str, ...] = ()
    tools: tuple[str, ...] = Field(default=(), max_length=MOST_TOOLS)
    """Custom tools, as their files were written."""


# Scenes


class Chair(Carried):
    character: str
    status: SeatStatus = SeatStatus.ACTIVE
    profile: str | None = None
    prompt: str | None = None
    talkativeness: Fraction | None = None
    subprompts: tuple[str, ...] = ()
    narrates: bool = False
    window_from: Number = 0
    since: Moment | None = None
    """The first line that it heard, for formats that know no audiences."""


class Regular(Carried):
    """A player who has spoken in a scene."""

    account: Account | None
    name: str
    is_stranger: bool = False
    """Only imported lines say so."""


class Forerunner(Carried):
    """A scene that another continues, or has taken in."""

    scene: str
    through: Number
    merged: bool = False


class Scene(Carried):
    record: Literal["scene"] = "scene"
    key: str
    title: Name = ""
    seats: tuple[Chair, ...] = ()
    scenario: Words = ""
    ended: bool = False
    enclave: Annotated[Terms, AfterValidator(_within_ranges)] | None = None
    pace: Pace = Pace.LIVELY
    length: Length = Length.MEDIUM
    chain_cap: int = Field(default=4, ge=1, le=12)
    safeguards: bool = True
    mature: bool = False
    template: Template | None = None
    dice: DiceRules = DiceRules()
    tool_switches: dict[str, bool] = Field(default={}, max_length=100)
    picture_style: Words = ""
    sources: tuple[Forerunner, ...] = Field(default=(), max_length=1000)
    clocked_through: Number | None = None
    chaptered_through: Number = 0
    speakers: tuple[str, ...] = ()
    """The latest first."""
    players: tuple[Regular, ...] = ()


class Circle(Carried):
    """An audience within one scene."""

    record: Literal["circle"] = "circle"
    scene: str
    key: str
    public: bool = False
    characters: tuple[str, ...] = ()
    accounts: tuple[Account, ...] = ()
    chaptered_through: Number = 0


class Said(Carried):
    """A line. They come in the story's order."""

    record: Literal["line"] = "line"
    scene: str
    number: Number | None = None
    circle: str | None = None
    """None: in public, to every seat that is present at the scene's end."""
    kind: Kind
    speaker: Name = ""
    """By default, its character's name."""
    text: Words
    said_at: Moment | None = None
    character: str | None = None
    account: Account | None = None
    way: Way = Way.ALOUD
    addressee: Words = ""
    versions: tuple[Words, ...] = ()
    """Every wording that it has had."""
    pictures: tuple[bytes, ...] = Field(default=(), repr=False, max_length=20)
    picture_count: int = Field(default=0, ge=0, le=100)
    """Those that are no longer kept count too."""
    follows: Number | None = None
    answers: Number | None = None
    to_character: str | None = None
    to_player: bool = False
    speaks: bool = False
    released: bool = False
    proxied: bool = False
    mature: bool = False


class Informed(Carried):
    record: Literal["inform"] = "inform"
    scene: str
    account: Account | None = None
    addressee: Words
    text: Words
    given_at: Moment
    standing: bool = False
    withdrawn: bool = False
    owed_to: tuple[str, ...] = ()


class Worn(Carried):
    record: Literal["worn"] = "worn"
    scene: str
    character: str
    items: tuple[str, ...] | None = None
    after_line: Number = 0
    line: Number | None = None


class Told(Carried):
    """A chapter. One without minutes is still to be written."""

    record: Literal["chapter"] = "chapter"
    scene: str
    number: Number
    circle: str
    level: int = Field(default=0, ge=0, le=30)
    parent: Number | None = None
    first_line: Number
    last_line: Number
    told_after: Number
    minutes: Minutes | None = None


class Reading(Carried):
    record: Literal["reading"] = "reading"
    scene: str
    number: Number
    character: str
    circle: str | None = None
    first_line: Number
    last_line: Number
    done: bool = False


class Correction(Carried):
    record: Literal["correction"] = "correction"
    scene: str
    line: Number
    state: SceneState


class Letter(Carried):
    record: Literal["letter"] = "letter"
    character: str
    line: Number
    copy_line: Number | None = None


class LoreTimers(Carried):
    record: Literal["timers"] = "timers"
    scene: str
    character: str
    line: Number
    timers: Timers


class Tick(Carried):
    """A line that sets the story clock, or moves it on."""

    record: Literal["tick"] = "tick"
    scene: str
    line: Number
    moment: story_time.Moment | None = None


class Changed(Carried):
    """A change of state. One that was made in private has a scene and a circle."""

    record: Literal["state"] = "state"
    tier: Literal[Tier.SCENE, Tier.CAMPAIGN, Tier.CHARACTER]
    owner: str = ""
    path: tuple[str, ...] = Field(min_length=1, max_length=DEEPEST)
    value: JsonValue = None
    step: Annotated[float, Field(allow_inf_nan=False)] | None = None
    scene: str = ""
    circle: str | None = None
    line: Number | None = None
    account: Account | None = None
    at: Moment


class Written(Carried):
    """An entry in a character's document."""

    record: Literal["entry"] = "entry"
    character: str
    path: str = Field(min_length=1, max_length=200)
    text: Words
    written_at: Moment
    account: Account | None = None
    line: Number | None = None
    sources: tuple[Number, ...] = ()


Record = (
    Remark
    | Guest
    | VaultFile
    | Garment
    | Remembered
    | Lore
    | Setting
    | Scene
    | Circle
    | Said
    | Informed
    | Worn
    | Told
    | Reading
    | Correction
    | Letter
    | LoreTimers
    | Tick
    | Changed
    | Written
)
ANY_RECORD: TypeAdapter[Record] = TypeAdapter(
    Annotated[Record, Field(discriminator="record")], config=Carried.model_config
)
