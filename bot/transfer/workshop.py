"""Making a file's vaults, out of sight."""

import errno
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from pathvalidate import sanitize_filename

from bot.characters import wardrobe
from bot.characters.cards import Card, blank_card
from bot.characters.layout import LOREBOOK, PROPERTIES, Vault
from bot.characters.limits import MAX_MEMBERS, Unreadable, check_unpacked
from bot.characters.parsing import dump_json, respell
from bot.characters.vault import create_vault, load_vault, read_json
from bot.characters.writings import one_line
from bot.domain.base import name_key
from bot.domain.errors import BrokenFile
from bot.domain.lore import Form
from bot.domain.wardrobe import MOST_ITEMS, Item

from .limits import MAX_CHARACTERS, check_count, check_lore
from .records import Garment, Guest, VaultFile

DEEPEST_PATH = 12


class Workshop:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.guests: dict[str, Guest] = {}
        self.made: dict[str, Path] = {}
        """The vaults, by their guests' keys."""
        self._vaults: dict[str, Path] = {}
        self._items: defaultdict[str, list[Item]] = defaultdict(list)
        self._files: Counter[str] = Counter()
        self._bytes: Counter[str] = Counter()

    def take(self, record: Guest | VaultFile | Garment) -> None:
        if isinstance(record, VaultFile):
            self._write(record)
        elif isinstance(record, Garment):
            self._items[record.character].append(record.item)
        elif record.writings or record.vault or record.key not in self.guests:
            # A scene may name a character before the file has described it.
            self.guests[record.key] = record
            check_count(len(self.guests), MAX_CHARACTERS, "characters")

    def finish(self) -> Iterator[str]:
        """Gives remarks."""
        for guest in (each for each in self.guests.values() if not each.gone):
            if not guest.name:
                raise Unreadable("One of its characters has no name. Give it one, and export it again.")
            try:
                yield from self._make(guest)
            except BrokenFile as fault:
                if isinstance(fault.__cause__, OSError):
                    raise
                file = fault.file.partition("/")[2]
                raise Unreadable(f"The vault of {guest.name} cannot be read. `{file}`: {fault.cause}") from fault
        if self._vaults:
            yield "Document stores that belong to no character were left out. `/lore attach` takes their pages."

    def make_blank(self, guest: Guest) -> None:
        create_vault(self._place_for(guest), blank_card(guest.name))

    def christen(self, guest: Guest, name: str) -> None:
        """Under another name, its text still speaks of the old one, so `{{char}}` goes on giving that."""
        vault = Vault(self.made[guest.key])
        properties = respell(read_json(vault, PROPERTIES), ("name", "nickname"))
        if properties.get("name") != name:
            if name_key(name) != name_key(guest.name):
                properties["nickname"] = properties.get("nickname") or guest.name
            vault.write(vault.path(PROPERTIES), dump_json(properties | {"name": name}))

    def _place_for(self, guest: Guest) -> Path:
        return self.made.setdefault(guest.key, self.folder / f"guest {len(self.made)}")

    def _make(self, guest: Guest) -> Iterator[str]:
        brought = self._vaults.pop(guest.vault or "", None)
        if brought and (Vault(brought).has(PROPERTIES) or not guest.writings):
            brought.rename(self._place_for(guest))
        elif guest.writings:
            create_vault(self._place_for(guest), Card(writings=guest.writings))
            if brought:
                _lay_over(brought, self.made[guest.key])
        else:
            return
        folder = self.made[guest.key]
        self.christen(guest, guest.name)
        vault, items = Vault(folder), [*guest.wardrobe, *self._items[guest.key]]
        check_lore(Form.BOOK, LOREBOOK, vault.read(vault.path(LOREBOOK)))
        if not vault.has(wardrobe.FOLDER):
            check_count(len(items), MOST_ITEMS, "items in a wardrobe")
            wardrobe.write_items(folder, _with_own_titles(items))
        if guest.habits and not vault.has(wardrobe.FOLDER, wardrobe.INSTRUCTIONS):
            wardrobe.write_habits(folder, guest.habits)
        if load_vault(folder).wardrobe.faults:
            yield f"Some of {guest.name}'s wardrobe cannot be read. `/wardrobe list` says why."

    def _write(self, file: VaultFile) -> None:
        parts = _parts(file.path)
        if any(part.startswith(".") for part in parts):
            return
        self._files[file.vault] += 1
        self._bytes[file.vault] += len(file.content)
        check_count(self._files[file.vault], MAX_MEMBERS, "files in one vault")
        check_count(len(self._files), MAX_CHARACTERS, "vaults")
        check_unpacked(self._bytes[file.vault])
        path = self._vaults.setdefault(file.vault, self.folder / f"files {len(self._vaults)}").joinpath(*parts)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)
        except OSError as error:
            if error.errno in (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG):
                raise _bad_path(file.path, "that cannot be made") from None
            raise


def _parts(path: str) -> list[str]:
    pure = PureWindowsPath(path)  # It understands both kinds of separator, and drives.
    if pure.anchor or ".." in map(str.strip, pure.parts):
        raise _bad_path(path, "that leads out of its vault")
    parts = [sanitize_filename(part, replacement_text="_", platform="universal") for part in pure.parts]
    if not all(parts) or not 0 < len(parts) <= DEEPEST_PATH:
        raise _bad_path(path, "that cannot be made")
    return parts


def _bad_path(path: str, fault: str) -> Unreadable:
    shown = one_line(path.replace("`", "'"))[:100]
    return Unreadable(f"It has a path {fault}: `{shown}`. Rename that file where it came from, and export it again.")


def _lay_over(brought: Path, folder: Path) -> None:
    """Part of a vault: each of its files and folders takes the place of what the character's fields gave."""
    vault = Vault(folder)
    for each in list(brought.iterdir()):
        if vault.has(each.name):
            vault.path(each.name).rename(brought / f".{each.name}")
        each.rename(folder / each.name)


def _with_own_titles(items: list[Item]) -> Iterator[Item]:
    """Other apps let two items share a title."""
    seen: Counter[str] = Counter()
    for item in items:
        seen[key := name_key(item.title)] += 1
        yield item if seen[key] == 1 else item.model_copy(update={"title": f"{item.title[:90]} ({seen[key]})"})
