"""What a character writes for itself. Only it and its campaign's GMs may read that."""

import re
from datetime import datetime

from .base import Noun, name_key
from .deeds import Deed

LONGEST_PATH = 100
LONGEST_DOCUMENT = 20_000
MOST_DOCUMENTS = 50

_ENDING = re.compile(r"\.[a-z]{2,8}\Z", re.IGNORECASE)
_OWN_VAULT = re.compile(r"\A(?:qtap://self/|\./)", re.IGNORECASE)


def path_from(typed: str) -> str | None:
    """As a place within a vault; None if it leads anywhere else. It is only ever compared, never opened."""
    path = _OWN_VAULT.sub("", " ".join(typed.split()).replace("\\", "/"))
    parts = [part.strip() for part in path.split("/")]
    if ":" in path or not path.isprintable() or any(not part or part[0] in ".~" for part in parts):
        return None
    path = "/".join(parts)
    return path if _ENDING.search(path) else f"{path}.md"


class Entry(Noun):
    """What one call added to a document."""

    id: int = 0
    path: str
    text: str
    written_at: datetime
    account_id: int | None = None
    """The GM who wrote it by hand."""
    source_ids: frozenset[int] = frozenset()
    withheld: bool = False
    """One of its sources has changed, so only GMs are shown it."""


class Document(Noun):
    entries: tuple[Entry, ...]

    @property
    def path(self) -> str:
        return self.entries[0].path

    @property
    def text(self) -> str:
        return "\n\n".join(entry.text for entry in self.entries)

    @property
    def source_ids(self) -> frozenset[int]:
        return frozenset[int]().union(*(entry.source_ids for entry in self.entries))


class Documents(dict[str, Document]):
    """One character's in one campaign, by path in any letter case."""

    def at(self, path: str) -> Document | None:
        return self.get(name_key(path))

    def add(self, entry: Entry) -> None:
        before = self.at(entry.path)
        self[name_key(entry.path)] = Document(entries=(*(before.entries if before else ()), entry))

    def remove(self, path: str) -> None:
        self.pop(name_key(path), None)


class Written(Deed):
    kind: str = "document written"
    entry: Entry

    @property
    def is_public(self) -> bool:
        return False


class Deleted(Deed):
    kind: str = "document deleted"
    path: str
    by_hand: bool = False
