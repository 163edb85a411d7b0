"""What game masters do with lore: attach it, look it over, try it and take it away."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath
from typing import NamedTuple

from bot.characters.cards import read_card
from bot.characters.layout import folder_name
from bot.characters.lore.books import Book, book_in
from bot.characters.lore.files import set_aside
from bot.characters.lore.pages import ENDINGS, Leaf
from bot.characters.lore.waking import Moment
from bot.characters.parsing import blaming, dump_json, parse_json
from bot.characters.writings import clean_name
from bot.domain.base import name_key
from bot.domain.character import Character, Sheet
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.lore import Form, Owner, Scope
from bot.domain.people import Person, Server
from bot.domain.salon import Salon
from bot.memory.knowledge import Knowledge
from bot.memory.recall.terms import terms
from bot.prompting.brief import fill
from bot.storage import characters, lore

from .. import roles
from ..house import House
from ..roles import Role
from .choosing import Choice, Shelf, choose, room_for_lore
from .library import Contents, Source, read
from .telling import owners_around

MOST_ATTACHED = 100
MOST_BYTES = 50 << 20
LONGEST_NAME = 60
LONG_SCENE = 10**9
"""A trial is made as if every delay had passed."""


class Holding(NamedTuple):
    source: Source
    holder: str
    """In words: a character's name, or `this Salon`."""

    @property
    def label(self) -> str:
        """What a GM picks it by. Discord allows 100 characters."""
        return f"{self.source.name[-64:]} ({self.holder[:33]})"


class Trial(NamedTuple):
    choice: Choice
    contents: dict[Holding, Contents]


@dataclass(frozen=True)
class Keeper:
    """A game master, who reaches a Salon's or a campaign's lore only from a Salon that they run."""

    house: House
    person: Person
    server: Server
    salon: Salon | None

    async def attach(
        self,
        scope: Scope,
        character: Character | None,
        filename: str,
        data: bytes,
        *,
        name: str | None = None,
        core: bool = False,
        replace: bool = False,
    ) -> tuple[Holding, Contents]:
        owner, holder = self._owner(scope, character)
        form, name, data, contents = await asyncio.to_thread(_take_in, filename, data, name, core=core)
        if form == Form.CORE and scope != Scope.CHARACTER:
            raise SoireeError("Core notes belong to one character. Name it with `character`.")
        async with self.house.db.transaction() as tx:
            held = await lore.attached(tx, self.server.id, [owner])
            old = next((each for each in held if name_key(each.name) == name_key(name)), None)
            if old and not replace:
                raise SoireeError(f"“{old.name}” is attached there already. Use `replace`, or give another `name`.")
            others = [each for each in held if each is not old]
            if len(others) >= MOST_ATTACHED or sum(each.size for each in others) + len(data) > MOST_BYTES:
                raise SoireeError(
                    f"One place holds at most {MOST_ATTACHED} files of lore, and {MOST_BYTES >> 20} MB. "
                    "Make room with `/lore remove`."
                )
            if old:
                await lore.remove(tx, old.id)
            source = Source(owner, name, form, await lore.attach(tx, self.server.id, owner, form, name, data))
        if old:
            self.house.lore.forget(Source(owner, old.name, old.form, old.id))
        self.house.lore.keep(source, contents, len(data))
        return Holding(source, holder), contents

    async def holdings(self, cast: Sequence[Character] | None = None) -> list[Holding]:
        """Those of the cast, by default everyone, and of the places around."""
        cast = await characters.of_server(self.house.db, self.server.id) if cast is None else cast
        here = self._run_salon
        holders = {Owner(Scope.CHARACTER, character.id): character.name for character in cast}
        around = owners_around(here) if here else [Owner(Scope.SERVER, self.server.id)]
        holders |= {owner: _in_words(owner.scope) for owner in around}
        library = self.house.lore
        sources = await library.in_vaults(cast) + await library.attached(self.server.id, list(holders))
        return [Holding(source, holders[source.owner]) for source in sources]

    async def find(self, typed: str) -> Holding:
        holdings, key = await self.holdings(), name_key(typed)
        found = [each for each in holdings if name_key(each.label) == key]
        found = found or [each for each in holdings if name_key(each.source.name) == key]
        if not found:
            raise SoireeError("No lore here has that name. Pick it from the list, or see `/lore list`.")
        if len({each.label for each in found}) > 1:
            raise SoireeError("Several places hold lore of that name. Pick one from the list.")
        return found[0]

    async def export(self, source: Source) -> tuple[str, bytes]:
        name = folder_name(source.name.rpartition("/")[2])
        endings = (".json",) if source.form == Form.BOOK else ENDINGS
        return name if name.lower().endswith(endings) else name + endings[0], await self.house.lore.file(source)

    async def remove(self, source: Source) -> None:
        if isinstance(source.kept_in, int):
            async with self.house.db.transaction() as tx:
                await lore.remove(tx, source.kept_in)
        else:
            await asyncio.to_thread(set_aside, source.kept_in)
        self.house.lore.forget(source)

    async def trial(self, text: str, character: Character | None) -> Trial:
        """What the sentence would wake on its own, for the character or else for anyone."""
        house, here = self.house, self._run_salon
        holdings = await self.holdings([character] if character else [])
        contents = {each: await house.lore.contents(each.source) for each in holdings}
        sheet = await house.cast.sheet(character) if character else Sheet(name="Someone")
        seat = here.seat_of(character.id) if here and character else None
        moment = Moment(
            lines=[f"{self.person.name}: {text}"],
            fill=partial(fill, sheet=sheet, user=self.person.name),
            budget=room_for_lore(house.profiles, seat.profile if seat else None),
            seed=str(house.chance.random()),
            names=set(map(name_key, sheet.names)),
            tags=await house.lore.tags(character) if character else (),
            heard=LONG_SCENE,
        )
        shelf, query = Shelf(list(contents.values())), dict.fromkeys(terms(text), 1.0)
        return Trial(await asyncio.to_thread(choose, shelf, moment, query, with_core=False), contents)

    @property
    def _run_salon(self) -> Salon | None:
        return self.salon if self.salon and roles.runs(self.person, self.server, self.salon.campaign) else None

    def _owner(self, scope: Scope, character: Character | None) -> tuple[Owner, str]:
        if (scope == Scope.CHARACTER) != (character is not None):
            raise SoireeError("Lore goes to one place. Name a `character`, or choose another `to`, but not both.")
        if character:
            return Owner(scope, character.id), character.name
        if scope == Scope.SERVER:
            return Owner(scope, self.server.id), _in_words(scope)
        roles.check(Role.CAMPAIGN_GM, self.person, self.server, self.salon)
        assert self.salon, "the role holds only within a Salon"
        return next(owner for owner in owners_around(self.salon) if owner.scope == scope), _in_words(scope)


def _in_words(scope: Scope) -> str:
    return "this Salon" if scope == Scope.SALON else f"this {scope}"


def _take_in(filename: str, data: bytes, name: str | None, *, core: bool) -> tuple[Form, str, bytes, Contents]:
    """An upload's form, its name, the file to keep, and what that holds."""
    path = PureWindowsPath(filename)
    shown = clean_name(path.name) or "file"
    if book := _book_file(data, shown):
        if core:
            raise BrokenFile(shown, "It is a lorebook, and core notes are Markdown or text. Leave `core` out.")
        form, data = Form.BOOK, book
    else:
        form = Form.CORE if core else Form.KNOWLEDGE
    contents = read(form, shown, data)
    if isinstance(contents, Book):
        if not contents.entries:
            raise BrokenFile(shown, " ".join(["It has no entry that could wake.", *contents.warnings[:3]]))
        chosen = clean_name(name or "") or contents.name or clean_name(path.stem)
        return form, chosen[:LONGEST_NAME].strip() or "Lorebook", data, contents
    if not (contents.text if isinstance(contents, Leaf) else contents.passages):
        raise BrokenFile(shown, "It has no text that characters may read. Save your text in it and attach it again.")
    # The ending says whether the text may have a header.
    chosen = (clean_name(name or "") or clean_name(path.stem) or "Page")[:LONGEST_NAME].strip()
    chosen += "" if chosen.lower().endswith(path.suffix.lower()) else path.suffix.lower()
    return form, chosen, data, read(form, chosen, data) if isinstance(contents, Knowledge) and name else contents


def _book_file(data: bytes, filename: str) -> bytes | None:
    """The lorebook that the file is, or holds as a card. None for a page of text."""
    is_json = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")
    if filename.lower().endswith(ENDINGS) and not (is_json and b'"entries"' in data):
        return None
    if not (is_json or filename.lower().endswith((".png", ".charx", ".json"))):
        raise BrokenFile(filename, "Lore is a lorebook in JSON, a card that holds one, or a `.md` or `.txt` page.")
    if is_json or filename.lower().endswith(".json"):
        with blaming(filename):
            document = parse_json(data)
        if book_in(document) is not None or b"character_book" not in data:
            return data or b"{}"
    if book := read_card(data, filename).lorebook:
        return dump_json(book)
    raise BrokenFile(filename, "The card holds no lorebook. `/character import` adds the character.")
