"""Each server's cast: the vaults on disk, and the rows that give them lasting ids."""

import asyncio
import shutil
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

from bot.domain.base import name_key
from bot.domain.character import MAX_NAME, Character, Sheet
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.lookup import bearers
from bot.resources import STARTER_CAST
from bot.storage import characters, servers
from bot.storage.database import Database

from .cards import Card
from .editing import write_field
from .vault import create_vault, fingerprint, folder_name, load_vault
from .writings import checked_name

RETIRED = ".retired"


class Cast:
    def __init__(self, db: Database, vaults: Path) -> None:
        self._db, self.vaults = db, vaults
        self._loaded: dict[Path, tuple[Hashable, Sheet | BrokenFile]] = {}
        self._changing: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    def folder(self, character: Character) -> Path:
        return self.shelf(character.server_id) / character.folder

    async def sheets(self, cast: Sequence[Character]) -> dict[int, Sheet | BrokenFile]:
        """What the vaults say now. One broken vault does not keep the others from loading."""
        loaded = await asyncio.to_thread(lambda: [self._load(self.folder(character)) for character in cast])
        return {
            character.id: await self._named(character, sheet) if isinstance(sheet, Sheet) else sheet
            for character, sheet in zip(cast, loaded, strict=True)
        }

    async def as_last_read(self, character: Character) -> Sheet | BrokenFile:
        """For a moment after a turn has read it."""
        known = self._loaded.get(self.folder(character))
        return known[1] if known else (await self.sheets([character]))[character.id]

    async def sheet(self, character: Character) -> Sheet:
        sheet = (await self.sheets([character]))[character.id]
        if isinstance(sheet, BrokenFile):
            raise BrokenFile(sheet.file, sheet.cause)
        return sheet

    async def survey(self, server_id: int) -> tuple[list[Character], list[BrokenFile]]:
        """The cast, with any folder that has been put on the shelf; and the new folders that cannot be read."""
        async with self._changing[server_id]:
            return await self._survey(server_id)

    @asynccontextmanager
    async def rearranging(self, server_id: int) -> AsyncIterator[list[Character]]:
        """Gives the cast. Nothing else changes it or its shelf until the block ends."""
        async with self._changing[server_id]:
            yield (await self._survey(server_id))[0]

    async def find(self, server_id: int, name: str) -> Character:
        if known := await characters.named(self._db, server_id, name):
            return known
        return await self.pick((await self.survey(server_id))[0], name, "in this server's cast")

    async def pick(self, among: Sequence[Character], name: str, where: str) -> Character:
        """By its name in any letter case, or by an alias or a word of its name that only it has."""
        found = [character for character in among if name_key(character.name) == name_key(name)]
        if not found:
            sheets = await self.sheets(among)
            found = bearers(name, {character: names_of(character, sheets[character.id]) for character in among})
        if len(found) == 1:
            return found[0]
        names = ", ".join(character.name for character in (found or among)[:15])
        if found:
            raise SoireeError(f"That could be any of these: {names}. Type the whole name.")
        raise SoireeError(f"Nobody {where} is called “{name[:MAX_NAME]}”." + (f" Try: {names}." if names else ""))

    async def add(self, server_id: int, card: Card, *, replace: bool = False) -> Character:
        """A taken name gets a number, unless the card is to replace its bearer's vault."""
        async with self._changing[server_id]:
            cast, _ = await self._survey(server_id)
            if replace and (bearer := await characters.named(self._db, server_id, card.name)):
                if await characters.owner_of(self._db, bearer.id):
                    raise SoireeError(f"{bearer.name} is a player's own character. Import the card under another name.")
                await asyncio.to_thread(retire, self.folder(bearer), shutil.copytree)
                await asyncio.to_thread(create_vault, self.folder(bearer), card)
                return bearer
            name = free_name(card.name, {name_key(character.name) for character in cast})
            shelf = self.shelf(server_id)
            on_disk = await asyncio.to_thread(_folders, shelf)
            folder = free_name(folder_name(name), {name_key(each) for each in (*on_disk, *(c.folder for c in cast))})
            # The vault comes first: if the process dies here, the next survey finds it.
            await asyncio.to_thread(create_vault, shelf / folder, card if name == card.name else card.renamed(name))
            async with self._db.transaction() as tx:
                return await characters.add(tx, server_id, name, folder)

    async def edit(self, character: Character, field: str, text: str) -> None:
        async with self._changing[character.server_id]:
            if field == "name":
                bearer = await characters.named(self._db, character.server_id, checked_name(text))
                if bearer and bearer.id != character.id:
                    raise SoireeError(f"There is already a character called {bearer.name}. Choose another name.")
            await asyncio.to_thread(write_field, self.folder(character), field, text)
            await self.sheets([character])

    async def delete(self, character: Character) -> None:
        async with self._changing[character.server_id]:
            if await characters.owner_of(self._db, character.id):
                # A copy would outlive its author's erasure.
                await asyncio.to_thread(_destroy, self.folder(character))
            else:
                await asyncio.to_thread(retire, self.folder(character), shutil.move)
            self._loaded.pop(self.folder(character), None)
            async with self._db.transaction() as tx:
                await characters.delete(tx, character.id)

    async def clear_shelf(self, server_id: int) -> None:
        async with self._changing[server_id]:
            await asyncio.to_thread(_destroy, self.shelf(server_id))

    def shelf(self, server_id: int) -> Path:
        return self.vaults / str(server_id)

    def _load(self, folder: Path) -> Sheet | BrokenFile:
        mark, known = fingerprint(folder), self._loaded.get(folder)
        if known is None or known[0] != mark:
            try:
                known = mark, load_vault(folder)
            except BrokenFile as fault:
                known = mark, fault.with_traceback(None)
            self._loaded[folder] = known
        return known[1]

    async def _named(self, character: Character, sheet: Sheet) -> Sheet:
        """A name changed in the vault is taken over, unless another character has it."""
        if sheet.name == character.name:
            return sheet
        async with self._db.transaction() as tx:
            bearer = await characters.named(tx, character.server_id, sheet.name)
            if bearer and bearer.id != character.id:
                return sheet.model_copy(update={"name": character.name, "nickname": sheet.nickname or sheet.name})
            await characters.rename(tx, character.id, sheet.name)
        return sheet

    async def _survey(self, server_id: int) -> tuple[list[Character], list[BrokenFile]]:
        shelf = self.shelf(server_id)
        if not await servers.has_starters(self._db, server_id):
            await asyncio.to_thread(_copy_starters, shelf)
            async with self._db.transaction() as tx:
                await servers.change(tx, server_id, has_starters=True)
        cast = await characters.of_server(self._db, server_id)
        on_disk, known = await asyncio.to_thread(_folders, shelf), {character.folder for character in cast}
        new = await asyncio.to_thread(lambda: {each: self._load(shelf / each) for each in on_disk if each not in known})
        for folder, sheet in new.items():
            if isinstance(sheet, Sheet):
                async with self._db.transaction() as tx:
                    bearer = await characters.named(tx, server_id, sheet.name)
                    if bearer and bearer.folder not in on_disk:
                        # Its folder was renamed, and it keeps its seats and memories.
                        await characters.move(tx, bearer.id, folder)
                    else:
                        name = free_name(sheet.name, {name_key(character.name) for character in cast})
                        await characters.add(tx, server_id, name, folder)
                    cast = await characters.of_server(tx, server_id)
        return cast, [fault for fault in new.values() if isinstance(fault, BrokenFile)]


def retire(folder: Path, carry: Callable[[Path, Path], object]) -> None:
    """Vaults are people's writing, so a GM's is never destroyed."""
    if folder.is_dir():
        (folder.parent / RETIRED).mkdir(exist_ok=True)
        carry(folder, folder.parent / RETIRED / f"{folder.name} {uuid.uuid4().hex[:8]}")


def _destroy(folder: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(folder)


def _folders(shelf: Path) -> list[str]:
    return sorted(path.name for path in shelf.glob("*/") if not path.name.startswith("."))


def _copy_starters(shelf: Path) -> None:
    for name in _folders(STARTER_CAST):
        if not (shelf / name).exists():
            # By way of a hidden folder, so that a crash leaves no half of a vault.
            shutil.copytree(STARTER_CAST / name, shelf / f".{name}", copy_function=shutil.copyfile, dirs_exist_ok=True)
            (shelf / f".{name}").rename(shelf / name)


def free_name(name: str, taken: set[str]) -> str:
    numbered = (f"{name[: MAX_NAME - 8]} ({number})" for number in count(2))
    return next(each for each in numbered if name_key(each) not in taken) if name_key(name) in taken else name


def names_of(character: Character, sheet: Sheet | BrokenFile) -> tuple[str, ...]:
    return (character.name, *sheet.names[1:]) if isinstance(sheet, Sheet) else (character.name,)
