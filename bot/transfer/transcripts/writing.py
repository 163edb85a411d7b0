"""Writing a transcript to disk, a page of lines at a time."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import BinaryIO, TypeVar

from pathvalidate import sanitize_filename

from bot.characters.cast import Cast
from bot.characters.portraits import avatar, downscale
from bot.characters.vault import load_vault
from bot.domain.errors import BrokenFile
from bot.storage import characters
from bot.storage.database import Reader

from ..progress import Progress, quiet
from .entries import Entry, Transcript, pages
from .markdown import Markdown
from .page import Page
from .style import Style
from .tavern import Tavern

T = TypeVar("T")
STYLES: dict[str, type[Style]] = {"html": Page, "markdown": Markdown, "sillytavern": Tavern}
MOST_PORTRAITS = 30
MOST_PARTS = 10

# One for the whole house, since each further thread would take the interpreter from live Salons.
_SCRIBE = ThreadPoolExecutor(1, "transcripts")


class TooLong(Exception):
    """It would take more than `MOST_PARTS` files."""


async def write(
    db: Reader,
    cast: Cast,
    transcript: Transcript,
    style: type[Style],
    folder: Path,
    *,
    most_bytes: float = math.inf,
    progress: Progress = quiet,
) -> list[Path]:
    """One file, or several that can each be read alone, if the format allows that and `most_bytes` calls for it."""
    portraits = await _portraits(db, cast, transcript) if style.has_portraits else {}
    parts = _Parts(await _aside(style, transcript, portraits), folder, most_bytes if style.divides else math.inf)
    try:
        await _aside(parts.begin)
        done = 0
        async for page in pages(db, transcript):
            await _aside(parts.add, page)
            progress(done := done + len(page), transcript.lines)
    finally:
        await _aside(parts.end)
    return parts.paths


def file_name(title: str, style: type[Style], part: int = 1) -> str:
    stem = sanitize_filename(title, max_len=120).strip(". ") or "transcript"
    return f"{stem}{f' part {part}' * (part > 1)}.{style.ending}"


async def _aside(job: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_SCRIBE, job, *arguments)


class _Parts:
    def __init__(self, style: Style, folder: Path, most_bytes: float) -> None:
        self._style, self._folder = style, folder
        self._room = most_bytes
        self._file: BinaryIO | None = None
        self._day: date | None = None
        self.paths: list[Path] = []

    def begin(self) -> None:
        if (part := len(self.paths) + 1) > MOST_PARTS:
            raise TooLong
        self.paths.append(self._folder / file_name(self._style.transcript.title, type(self._style), part))
        self._file, self._day = self.paths[-1].open("wb"), None
        self._foot = self._style.foot().encode()
        self._size = len(self._foot) + self._file.write(self._style.head(part).encode())

    def add(self, page: Sequence[Entry]) -> None:
        for entry in page:
            said = self._style.entry(entry).encode()
            if self._day and self._size + len(self._dated(entry, said)) > self._room:
                self.end()
                self.begin()
            assert self._file, "a part has begun"
            self._size += self._file.write(self._dated(entry, said))
            self._day = entry.at.date()
            time.sleep(0)  # Or a live Salon would wait 5 ms for the interpreter at each step of its turn.

    def end(self) -> None:
        file, self._file = self._file, None
        if file:
            with file:
                file.write(self._foot)

    def _dated(self, entry: Entry, said: bytes) -> bytes:
        return said if entry.at.date() == self._day else self._style.day(entry.at).encode() + said


async def _portraits(db: Reader, cast: Cast, transcript: Transcript) -> dict[int, bytes]:
    """A face has been seen only if its owner has spoken in public."""
    seen = (each for each in transcript.speakers if each.in_public or transcript.viewer.reads_secrets)
    found: dict[int, bytes] = {}
    for character_id in list(dict.fromkeys(filter(None, (each.character_id for each in seen))))[:MOST_PORTRAITS]:
        character = await characters.get(db, transcript.salon.server.id, character_id)
        if character and (jpeg := await _aside(_portrait, cast.folder(character))):
            found[character_id] = jpeg
    return found


def _portrait(vault: Path) -> bytes | None:
    with suppress(BrokenFile):
        portrait = load_vault(vault).portrait
        return downscale(avatar(portrait), portrait.path.name) if portrait else None
    return None
