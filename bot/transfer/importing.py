"""An import from end to end: read the file, settle who is who, write it hidden, and publish it in one commit."""

import asyncio
import tempfile
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import datetime
from enum import StrEnum
from pathlib import Path, PurePath
from typing import NamedTuple

from bot.characters import arrivals
from bot.characters.cast import Cast, free_name
from bot.characters.layout import folder_name
from bot.characters.limits import OverLimit
from bot.characters.parsing import blaming
from bot.characters.writings import clean_name, one_line
from bot.domain.base import name_key
from bot.domain.character import MAX_NAME, Character
from bot.domain.errors import SoireeError
from bot.domain.people import Campaign
from bot.memory.librarian import Librarian
from bot.memory.recall import Recall
from bot.storage import campaigns, characters, erasures, imports, jobs
from bot.storage.database import Database, Transaction
from bot.storage.imports import Import

from . import formats, setting, unpacking
from .bearings import NUMBERED, Bearings, Member
from .limits import MAX_FILE, DiskFull, check_room, minding_the_disk
from .progress import Progress, quiet
from .records import Guest, Said
from .trunk import Trunk

STEPS = 1000


class Conflict(StrEnum):
    """What becomes of a character whose name the cast already has."""

    SKIP = "skip"
    OVERWRITE = "overwrite"
    DUPLICATE = "duplicate"


class Undecided(SoireeError):
    def __init__(self, names: list[str]) -> None:
        shown = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
        super().__init__(f"The cast already has {shown}.")


class Order(NamedTuple):
    server_id: int
    account_id: int | None
    """Who imports: the GM of a new campaign, and the author of players' lines that name none."""
    now: datetime
    conflict: Conflict | None = None
    campaign: Campaign | None = None
    """One for the scenes to join. The caller has checked that they may."""
    campaign_name: str = ""
    """Else the name of the new one."""


class Outcome(NamedTuple):
    added: list[str]
    overwritten: list[str]
    skipped: list[str]
    memories: int
    lines: int
    campaign: str
    salon_ids: list[int]
    unfinished_ids: list[int]
    """The scenes that had not been closed."""
    jobs: int
    """Summaries and readings that wait for a GM's word."""
    remarks: list[str]


async def bring_in(
    db: Database, cast: Cast, path: Path, order: Order, progress: Progress = quiet, *, name: str = ""
) -> Outcome:
    """Raises `Undecided` if the order must say what to do on a conflict. Any error leaves the house as it was."""
    name = one_line(name or path.name).replace("`", "'")
    with minding_the_disk(), blaming(name):
        workshop = await asyncio.to_thread(_open_workshop, cast.shelf(order.server_id), path)
        try:
            with closing(await asyncio.to_thread(Trunk, workshop)) as trunk:
                await asyncio.to_thread(trunk.fill, formats.read(path, name, workshop, _share(progress, 0, 0.5)))
                return await _Arrival(db, cast, trunk, order, PurePath(name).stem).run(progress)
        finally:
            # What cannot be tidied now is hidden, and the next start sees to it.
            with suppress(SoireeError), minding_the_disk():
                await arrivals.settle(db, workshop)


def _open_workshop(shelf: Path, path: Path) -> Path:
    if (size := path.stat().st_size) > MAX_FILE:
        raise OverLimit(f"{MAX_FILE >> 20} MB")
    shelf.mkdir(parents=True, exist_ok=True)
    check_room(shelf, size)
    return Path(tempfile.mkdtemp(prefix=arrivals.WORKSHOP, dir=shelf))


def _share(progress: Progress, start: float, stop: float) -> Progress:
    return lambda done, total: progress(round(STEPS * (start + (stop - start) * done / max(total, 1))), STEPS)


class _Arrival:
    def __init__(self, db: Database, cast: Cast, trunk: Trunk, order: Order, stem: str) -> None:
        self._db, self._cast, self._trunk, self._order, self._stem = db, cast, trunk, order, stem
        self._workshop = trunk.workshop
        self._bearers: dict[str, Character] = {}
        """By their guests' keys, the members of the cast who stand in for them."""

    async def run(self, progress: Progress) -> Outcome:
        db, trunk, order = self._db, self._trunk, self._order
        if order.campaign and trunk.scenes:
            setting.check_joining(trunk, order.campaign)
        await self._match()
        counts = {table: trunk.counts[kind] for table, kind in NUMBERED.items()}
        async with db.transaction() as tx:
            into = await imports.begin(tx, order.server_id, self._workshop.folder.name, counts)
        members = {key: await self._member(into, guest) for key, guest in self._guests.items()}
        erased = await imports.erased(db, order.server_id)
        is_new = bool(trunk.scenes) and not order.campaign
        at = await asyncio.to_thread(Bearings, trunk, into, members, erased, order.account_id, order.now, is_new)
        await unpacking.unpack(db, at, _share(progress, 0.5, 0.85))
        await self._tidy(into, at.salon_ids, _share(progress, 0.85, 1))
        waiting, _ = await jobs.left(db, into.campaign_id, 0)

        async with self._cast.rearranging(order.server_id) as cast:
            places = await asyncio.to_thread(self._places, cast)
            async with db.transaction() as tx:
                for key, (name, folder) in places.items():
                    await tx.update(
                        "characters", members[key].id, name=name, name_key=name_key(name), folder=folder, deleted=False
                    )
                campaign_id, campaign = await self._campaign(tx, into, members)
                moves = {self._workshop.made[key].name: folder for key, (_, folder) in places.items()}
                await imports.publish(tx, into, moves, at.following_ids, campaign_id)
            with suppress(DiskFull), minding_the_disk():  # It is published, and the next start would finish it.
                await arrivals.move_in(db, self._workshop.folder)
        return Outcome(
            added=[name for key, (name, _) in places.items() if key not in self._bearers],
            overwritten=[name for key, (name, _) in places.items() if key in self._bearers],
            skipped=[each.name for key, each in self._bearers.items() if key in self._workshop.made.keys() - places],
            memories=at.memory_count,
            lines=trunk.counts[Said],
            campaign=campaign,
            salon_ids=list(at.salon_ids.values()),
            unfinished_ids=[at.salon_ids[key] for key, scene in trunk.scenes.items() if not scene.ended],
            jobs=waiting,
            remarks=list(trunk.remarks),
        )

    @property
    def _guests(self) -> dict[str, Guest]:
        return self._workshop.guests

    async def _match(self) -> None:
        cast = {name_key(each.name): each for each in (await self._cast.survey(self._order.server_id))[0]}
        made, conflict = self._workshop.made, self._order.conflict
        unclaimed, taken = dict(cast), []
        for key, guest in self._guests.items():
            if guest.gone:
                continue
            if key not in made and (bearer := cast.get(name_key(guest.name))):
                self._bearers[key] = bearer
            elif key not in made:
                await asyncio.to_thread(self._workshop.make_blank, guest)
                remark = f"{guest.name} came without a sheet. `/character import` with `replace` adds its card."
                self._trunk.remarks[remark] = None
            elif bearer := unclaimed.pop(name_key(guest.name), None):
                taken.append(bearer.name)
                if conflict == Conflict.OVERWRITE and await characters.owner_of(self._db, bearer.id):
                    raise SoireeError(f"{bearer.name} is a player's own character. Skip or duplicate it instead.")
                if conflict != Conflict.DUPLICATE:
                    self._bearers[key] = bearer
        if taken and not conflict:
            raise Undecided(taken)

    def _is_skipped(self, key: str) -> bool:
        return key in self._bearers and (key not in self._workshop.made or self._order.conflict == Conflict.SKIP)

    async def _member(self, into: Import, guest: Guest) -> Member:
        if bearer := self._bearers.get(guest.key):
            remembers = frozenset(await imports.following_texts(self._db, bearer.id))
            return Member(bearer.id, is_new=False, is_skipped=self._is_skipped(guest.key), remembers=remembers)
        async with self._db.transaction() as tx:
            return Member(await imports.add_character(tx, into, guest.name), is_new=True)

    async def _tidy(self, into: Import, salon_ids: Mapping[str, int], progress: Progress) -> None:
        """Erasures hold for a file that is older than they are. All staff work is queued, and none of it is due."""
        db = self._db
        for account_id, moment in (await imports.erased(db, into.server_id)).items():
            while line_ids := await imports.lines_by(db, into, account_id, moment):
                self._trunk.remarks["Words that their authors have since erased here were left out."] = None
                async with db.transaction() as tx:
                    await imports.drop_entries_after(tx, into, line_ids)
                    await erasures.blank(tx, into.server_id, line_ids, posts_too=False)
                    await imports.hold_staff_work(tx, into)
        librarian = Librarian(db, self._cast, Recall(db), clerk=None)
        for done, (key, salon_id) in enumerate(salon_ids.items(), 1):
            await librarian.close_chapters(salon_id, even_a_short_one=self._trunk.scenes[key].ended)
            progress(done, len(salon_ids))

    def _places(self, cast: list[Character]) -> dict[str, tuple[str, str]]:
        """The name and the folder of each vault that is to move in, as the cast stands now."""
        names, current = {name_key(each.name) for each in cast}, {each.id: each for each in cast}
        on_disk = (path.name for path in self._workshop.folder.parent.iterdir())
        folders = set(map(name_key, (*on_disk, *(each.folder for each in cast))))
        if gone := [each.name for each in self._bearers.values() if each.id not in current]:
            raise SoireeError(f"{gone[0]} was deleted meanwhile, so nothing was imported. Import the file again.")
        places = {}
        for key in (key for key in self._workshop.made if not self._is_skipped(key)):
            guest = self._guests[key]
            if key in self._bearers:
                bearer = current[self._bearers[key].id]
                name, folder = bearer.name, bearer.folder
            else:
                is_taken = name_key(guest.name) in names
                name = free_name(f"{guest.name[: MAX_NAME - 20]} (imported)" if is_taken else guest.name, names)
                folder = free_name(folder_name(name), folders)
            names.add(name_key(name))
            folders.add(name_key(folder))
            self._workshop.christen(guest, name)
            places[key] = name, folder
        return places

    async def _campaign(self, tx: Transaction, into: Import, members: Mapping[str, Member]) -> tuple[int | None, str]:
        trunk, order = self._trunk, self._order
        if not trunk.scenes:
            return None, ""
        if order.campaign:
            if setting.is_mature(trunk):
                await campaigns.mark_mature(tx, order.campaign.id)
            return order.campaign.id, order.campaign.name
        taken = {name_key(each.name) for each in await campaigns.of_server(tx, order.server_id)}
        name = free_name(order.campaign_name or trunk.setting.name or clean_name(self._stem) or "Imported", taken)
        await campaigns.rename(tx, into.campaign_id, name)
        if order.account_id:
            await campaigns.add_gm(tx, order.server_id, into.campaign_id, order.account_id)
        await setting.apply(tx, into, trunk, {key: member.id for key, member in members.items()})
        return into.campaign_id, name
