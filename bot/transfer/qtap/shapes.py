"""Quilltap's records, as far as they mean something here. Real files have nulls that its schemas forbid."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from bot.characters.wardrobe import read_slots
from bot.characters.writings import Name, Text, Texts
from bot.domain.base import Noun
from bot.domain.salon import SeatStatus

from ..records import Moment

Clamped = Annotated[float, AfterValidator(lambda number: min(1, max(0, number)))]
Lowered = Annotated[Text, AfterValidator(str.lower)]
Status = Annotated[SeatStatus, BeforeValidator(lambda status: str(status).lower())]


class Shape(Noun):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, values: Any) -> Any:
        return {key: each for key, each in values.items() if each is not None} if isinstance(values, dict) else values


class Passage(Shape):
    id: Text = ""
    name: Name = ""
    title: Name = ""
    content: Text = ""
    is_default: bool = False


class Looks(Shape):
    full_description: Text = ""
    complete_prompt: Text = ""
    long_prompt: Text = ""
    medium_prompt: Text = ""
    short_prompt: Text = ""


class Clothes(Shape):
    id: Text
    title: Name
    types: Annotated[Texts, AfterValidator(read_slots)] = ()
    description: Text = ""
    image_prompt: Text = ""
    appropriateness: Text = ""
    component_item_ids: Texts = ()
    is_default: bool = False
    replace: bool = False
    archived_at: Text = ""


class OldClothes(Shape):
    """From before wardrobes: a whole outfit in words, or a preset of items."""

    id: Text
    name: Name
    description: Text = ""
    usage_context: Text = ""
    slots: dict[str, Text] = {}  # noqa: RUF012 (pydantic copies it)


class Character(Shape):
    id: Text
    name: Name
    system_prompts: tuple[Passage, ...] = ()
    scenarios: tuple[Passage, ...] = ()
    scenario: Text = ""
    physical_description: Looks | None = None
    physical_descriptions: tuple[Looks, ...] = ()
    wardrobe_items: tuple[Clothes, ...] = ()
    outfit_presets: tuple[OldClothes, ...] = ()
    clothing_records: tuple[OldClothes, ...] = ()
    can_choose_outfit: bool = False
    can_dress_themselves: bool = True
    character_document_mount_point_id: Text = ""
    default_image_id: Text = ""
    metadata: dict[str, Any] = {}  # noqa: RUF012


class Document(Shape):
    mount_point_id: Text
    relative_path: str
    content: str = ""


class Blob(Shape):
    mount_point_id: Text
    relative_path: str
    sha256: Lowered = ""
    stored_mime_type: Lowered = ""
    link_id: Text = ""
    chunk_count: int = 0
    data_base64: str = ""


class Chunk(Shape):
    mount_point_id: Text
    sha256: Lowered = ""
    index: int
    data_base64: str


class Memory(Shape):
    character_id: Text
    content: Text = ""
    summary: Text = ""
    about_character_id: Text = ""
    chat_id: Text = ""
    importance: Clamped = 0.5
    source: Lowered = "manual"
    witnessed_context: Lowered = ""
    occurred_at: Moment | None = None
    created_at: Moment | None = None


class Project(Shape):
    name: Name = ""
    instructions: Text = ""


class Participant(Shape):
    id: Text = ""
    participant_id: Text = ""
    character_id: Text = ""
    character_name: Name = ""
    controlled_by: Lowered = "llm"
    status: Status | None = None
    is_active: bool = True
    talkativeness: Clamped | None = None
    selected_system_prompt_id: Text = ""
    has_history_access: bool = False
    created_at: Moment | None = None
    removed_at: Moment | None = None

    @property
    def key(self) -> str:
        return self.id or self.participant_id


class Chat(Shape):
    id: Text
    title: Name = ""
    participants: tuple[Participant, ...] = ()
    participant_info: tuple[Participant, ...] = Field(default=(), alias="_participantInfo")
    scenario_text: Text = ""
    chat_type: Lowered = "salon"
    budget_max_turns: int = 0
    budget_max_tokens: int = 0
    budget_max_wall_clock_ms: int = 0
    budget_usd: float = Field(default=0, alias="budgetEstimatedSpendCapUSD")
    equipped_outfit: dict[str, dict[str, Texts] | None] = {}  # noqa: RUF012


class HostEvent(Shape):
    participant_id: Text = ""
    to_status: Lowered = ""


class Announcer(Shape):
    display_name: Name = ""


class Message(Shape):
    type: Lowered = "message"
    role: Lowered = ""
    content: Text = ""
    opaque_content: Text = ""
    created_at: Moment | None = None
    participant_id: Text = ""
    target_participant_ids: Texts = ()
    swipe_group_id: Text = ""
    swipe_index: int = 0
    system_sender: Lowered = ""
    system_kind: Lowered = ""
    host_event: HostEvent | None = None
    custom_announcer: Announcer | None = None
