"""What a scene needs of Discord."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import NamedTuple, Protocol

from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.line import Offer, Post
from bot.domain.people import Server
from bot.domain.salon import Place, Salon
from bot.storage.portraits import Hung

PART = 1900
"""The length of one post. It leaves room for a name, for where there is no webhook to carry it."""


class Voice(NamedTuple):
    name: str
    character: Character | None
    """None for a narrator or a passer-by."""


class Obstacle(Enum):
    PASSING = auto()
    """An outage. The post may or may not have been made."""
    FORBIDDEN = auto()
    """A missing permission, or a locked thread."""
    BLOCKED = auto()
    """Discord will not take this text."""
    GONE = auto()
    """The channel no longer exists."""


class Undeliverable(SoireeError):
    def __init__(self, obstacle: Obstacle, text: str) -> None:
        super().__init__(text)
        self.obstacle = obstacle


class Wall(Protocol):
    """Where the Lantern's pictures go. Each of these raises Undeliverable."""

    async def check(self, place: Place) -> None:
        """Whether a picture could be posted there, before one is paid for."""

    async def show(self, place: Place, caption: str, filename: str, jpeg: bytes) -> Hung: ...

    async def find(self, place: Place, filename: str, after: int) -> Hung | None: ...


class Delivery(Protocol):
    """With no voice, the Host speaks. What touches a channel raises Undeliverable."""

    @property
    def gallery(self) -> Wall: ...

    async def post(self, place: Place, text: str, voice: Voice | None) -> Post: ...

    async def offer(self, place: Place, text: str, offer: Offer) -> Post:
        """A notice with buttons."""

    async def edit(self, place: Place, post: Post, text: str, voice: Voice | None) -> bool:
        """False if the message can no longer be edited."""

    async def delete(self, place: Place, post: Post) -> bool:
        """False if the message stays, for want of the right to remove it."""

    async def find(self, place: Place, text: str, voice: Voice | None, after: int) -> Post | None:
        """The first post of ours with this text, after a message."""

    def typing(self, place: Place) -> AbstractContextManager[None]:
        """Shows that a reply is on its way, if it is slow."""

    async def tell(self, account_id: int, text: str) -> bool:
        """By direct message. False if the person takes none."""

    async def follow_up(self, account_id: int, place: Place, parts: Sequence[str]) -> bool:
        """Privately, after the person's last command there. False if that can no longer be done."""

    async def confide(
        self, account_id: int, salon: Salon, parts: Sequence[str], *, must_view: bool, unsure: bool
    ) -> list[int]:
        """By direct message, to someone still in the server, and with `must_view` in the Salon. Gives the ids."""

    async def log(self, server: Server, text: str, evidence: str, *, mature: bool) -> None:
        """To the moderators' channel, as long as it is private. Mature evidence needs an age-restricted one."""

    async def can_read(self, account_id: int, place: Place) -> bool: ...

    def owner_of(self, server_id: int) -> int | None: ...

    async def feed(self, salon: Salon, parts: Sequence[str], *, unsure: bool) -> None:
        """To the GMs' channel, as long as only they can read it."""
