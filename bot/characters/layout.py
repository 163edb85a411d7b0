"""Where things are in a vault. Names are matched in any letter case, as on the systems where vaults are made."""

import os
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from .parsing import blaming
from .writings import one_line

PROPERTIES = "properties.json"
PROSE = {
    "identity": "identity.md",
    "description": "description.md",
    "personality": "personality.md",
    "manifesto": "manifesto.md",
    "appearance": "physical-description.md",
    "example_dialogues": "example-dialogues.md",
    "closing_note": "closing-note.md",
}
PASSAGES = {"prompts": "Prompts", "scenarios": "Scenarios"}
SUBPROMPTS = "Subprompts"
IMAGES = "images"
AVATARS = tuple(f"avatar.{ending}" for ending in ("png", "webp", "jpg", "jpeg", "gif", "avif", "bmp"))
"""Where there are several, the first wins."""
LOREBOOK = "lorebook.json"
KNOWLEDGE = "Knowledge"
CORE = "Core"
IMPORTED_CARD = "imported-card.json"
IMPORTED_FILES = "imported-files.zip"

_MAX_NAME_BYTES = 100


def folder_name(name: str) -> str:
    """A name that every system takes for a file or folder. Different names may give the same one."""
    # A leading dot hides a folder, and Windows drops a trailing one.
    short = one_line(name).strip(". ").encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip(". ")
    return sanitize_filename(short, replacement_text="_", platform="universal") or "character"


def is_page(name: str) -> bool:
    """Editors and macOS leave hidden twins beside real files."""
    return name.lower().endswith(".md") and not name.startswith((".", "~$"))


class Vault:
    """One character's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listings: dict[Path, dict[str, str]] = {}

    def blame(self, path: Path) -> AbstractContextManager[None]:
        return blaming(one_line(path.relative_to(self.folder.parent).as_posix()))

    def listing(self, directory: Path) -> dict[str, str]:
        """Its names as they are spelled on disk, by their lower case."""
        if directory not in self._listings:
            try:
                names = sorted(os.listdir(directory)) if directory.is_dir() else []  # noqa: PTH208 (no Path for each)
            except OSError:
                with self.blame(directory):
                    raise
            self._listings[directory] = {name.lower(): name for name in names}
        return self._listings[directory]

    def path(self, *parts: str) -> Path:
        """The path as it is spelled on disk, or as given where there is nothing yet."""
        path = self.folder
        for part in parts:
            path /= self.listing(path).get(part.lower(), part)
        return path

    def has(self, *parts: str) -> bool:
        return parts[-1].lower() in self.listing(self.path(*parts[:-1]))

    def pages(self, directory: str, wanted: Callable[[str], bool] = is_page) -> list[Path]:
        path = self.path(directory)
        return [path / name for name in self.listing(path).values() if wanted(name)]

    def free_page(self, directory: str, title: str) -> Path:
        stem = folder_name(title.replace("~", "_"))  # Word's lock files start with one, and are skipped.
        names = (f"{stem}.md" if number == 1 else f"{stem} ({number}).md" for number in count(1))
        return self.path(directory, next(name for name in names if not self.has(directory, name)))

    def avatars(self) -> list[Path]:
        return [self.path(IMAGES, name) for name in AVATARS if self.has(IMAGES, name)]

    def read(self, path: Path) -> bytes:
        """A missing file is an empty one."""
        with self.blame(path):
            return path.read_bytes() if path.is_file() else b""

    def write(self, path: Path, content: bytes) -> None:
        """A turn that reads meanwhile sees the old file or the new one, whole."""
        draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
        with self.blame(path):
            path.parent.mkdir(exist_ok=True)
            try:
                with draft.open("xb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        self._listings.clear()

    def remove(self, path: Path) -> None:
        with self.blame(path):
            path.unlink(missing_ok=True)
        self._listings.clear()
