"""What a file's keys and numbers stand for in this house. It gives no id but those that the import was given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from bot.characters.limits import Unreadable
from bot.storage.imports import Import

from .records import Carried, Informed, Reading, Remembered, Said, Told, Written
from .trunk import Trunk

T = TypeVar("T")
NUMBERED: dict[str, type[Carried]] = {
    "lines": Said,
    "chapters": Told,
    "readings": Reading,
    "memories": Remembered,
    "informs": Informed,
    "document_entries": Written,
}
"""By table, the records that others refer to."""


class Member(NamedTuple):
    """Who a guest is in this house."""

    id: int
    is_new: bool
    is_skipped: bool = False
    """It gets nothing that would hold outside the scenes' campaign."""
    remembers: frozenset[str] = frozenset()
    """The memories that follow it already."""


class Heard(NamedTuple):
    audience_id: int
    public: bool
    erased_at: float = 0
    """When a party to it last had their words erased."""


@dataclass
class Bearings:
    """Making one reads the trunk, and so blocks."""

    trunk: Trunk
    into: Import
    members: Mapping[str, Member]
    erased: Mapping[int, float]
    account_id: int | None
    now: datetime
    with_campaign: bool
    """The campaign is new, and takes what the file says of it."""
    salon_ids: dict[str, int] = field(default_factory=dict)
    circles: dict[tuple[str, str | None], Heard] = field(default_factory=dict)
    following_ids: list[int] = field(default_factory=list)
    """Memories that would show if they followed their characters already."""
    memory_count: int = 0

    def __post_init__(self) -> None:
        self.lines, self.chapters, self.readings, self.memories, self.informs, self.document_entries = (
            self.trunk.numbers(kind, self.into.blocks[table][0]) for table, kind in NUMBERED.items()
        )

    def is_erased(self, account: str | None, moment: datetime) -> bool:
        return self.time(moment) <= self.erased.get(int(account or 0), 0)

    def seat(self, scene: str, character: str) -> dict[str, Any]:
        return {"salon_id": self.salon(scene), "character_id": self.id_of(character)}

    def salon(self, scene: str) -> int:
        return known(self.salon_ids, scene)

    def id_of(self, character: str) -> int:
        return known(self.members, character).id

    def heard(self, scene: str, circle: str | None) -> Heard:
        return known(self.circles, (scene, circle))

    def time(self, moment: datetime | None) -> float:
        """A date to come would outlast retention, and stretch an erasure to it."""
        return min(moment or self.now, self.now).timestamp()


def known(things: Mapping[Any, T], key: object) -> T:
    if key not in things:
        raise Unreadable("It refers to a scene, a character or an audience that it does not hold. Export it again.")
    return things[key]
