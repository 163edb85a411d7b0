"""The record of erasures, kept outside the database so that no backup can bring erased words back."""

import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field, FiniteFloat, ValidationError

from bot.domain.base import Noun

from .disk import flush

log = logging.getLogger(__name__)

NAME = "erasures.jsonl"
Id = Annotated[int, Field(ge=0, lt=1 << 63)]


class Entry(Noun):
    server_id: Id
    account_id: Id | None
    """None for the purge of the whole server."""
    at: FiniteFloat


def read(folder: Path) -> set[Entry]:
    entries = set()
    with suppress(FileNotFoundError, NotADirectoryError):
        for line in (folder / NAME).read_text("utf-8-sig", "replace").splitlines():
            with suppress(ValidationError):  # Cut short by a crash, and then written again.
                entries.add(Entry.model_validate_json(line))
    return entries


def add(folder: Path, entries: Iterable[Entry]) -> None:
    if new := sorted(set(entries) - read(folder), key=lambda entry: entry.at):
        folder.mkdir(mode=0o700, exist_ok=True)
        with (folder / NAME).open("a", encoding="utf-8") as file:
            file.write("".join(f"\n{entry.model_dump_json()}" for entry in new))
            file.flush()
            os.fsync(file.fileno())
        flush(folder)


class Journal:
    """A copy lies with the backups, which may outlive the data folder."""

    def __init__(self, home: Path, backups: Path | None = None) -> None:
        self._home, self._backups = home, backups

    def note(self, *entries: Entry) -> None:
        add(self._home, entries)
        try:
            if self._backups:
                add(self._backups, read(self._home))
        except OSError as error:
            log.warning("The record of erasures is not copied to %s yet: %s", self._backups, error.strerror)
