"""A character: its place in a server's cast, and what its vault says."""

from pathlib import Path

from .base import Noun
from .custom_tool import Kit
from .wardrobe import Wardrobe

MAX_NAME = 100


class Character(Noun):
    id: int
    server_id: int
    name: str
    folder: str


class Passage(Noun):
    """A named text: a system prompt or a scenario."""

    name: str
    text: str


class Subprompt(Passage):
    """An instruction that counts only where it is ticked."""

    key: str
    """Stands for its file, so that a tick outlasts a new title."""


class Portrait(Noun):
    path: Path
    digest: str


class Sheet(Noun):
    """What a vault says. Macros in it are not yet expanded."""

    name: str
    nickname: str = ""
    aliases: tuple[str, ...] = ()
    pronouns: str = ""
    title: str = ""
    talkativeness: float = 0.5
    identity: str = ""
    """What a stranger knows: the only field that other characters and players are told."""
    description: str = ""
    personality: str = ""
    manifesto: str = ""
    appearance: str = ""
    example_dialogues: str = ""
    prompts: tuple[Passage, ...] = ()
    """The default comes first."""
    scenarios: tuple[Passage, ...] = ()
    subprompts: tuple[Subprompt, ...] = ()
    greetings: tuple[str, ...] = ()
    closing_note: str = ""
    """A card's instructions for after the history."""
    portrait: Portrait | None = None
    has_lore: bool = False
    """Whether its vault holds a lorebook, knowledge or core notes."""
    has_pages: bool = False
    """Whether it holds either of the last two."""
    wardrobe: Wardrobe = Wardrobe()
    kit: Kit = Kit()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.name, self.nickname, *self.aliases)))
