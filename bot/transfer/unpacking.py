"""Writing a trunk's story into the database, hidden. Every id in a row is one that this import was given."""

import asyncio
import json
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from bot.characters import portraits
from bot.characters.limits import Unreadable
from bot.domain.base import name_key
from bot.domain.line import HOST, Audience, Kind
from bot.domain.lore import Scope
from bot.domain.salon import SeatStatus
from bot.domain.story import Detail
from bot.domain.story import Scene as SceneState
from bot.domain.turn import Floor
from bot.storage import imports
from bot.storage.database import Database, Transaction
from bot.storage.erasures import SOMEONE
from bot.storage.imports import Import, Row

from .progress import Progress
from .records import (
    Carried,
    Circle,
    Correction,
    Informed,
    Letter,
    Lore,
    LoreTimers,
    Reading,
    Remembered,
    Said,
    Scene,
    Told,
    Worn,
)
from .trunk import C, Numbers, Trunk

NUMBERED: dict[str, type[Carried]] = {
    "lines": Said,
    "chapters": Told,
    "readings": Reading,
    "memories": Remembered,
    "informs": Informed,
}
Rows = Iterable[tuple[str, Row]]
"""Each with its table."""
T = TypeVar("T")


class Member(NamedTuple):
    """Who a guest is in this house."""

    id: int
    is_new: bool
    is_skipped: bool = False
    remembers: frozenset[str] = frozenset()
    """The memories that follow it already."""


class _Heard(NamedTuple):
    audience_id: int
    public: bool
    erased_at: float = 0
    """When a party to it last had their words erased."""


class Unpacker:
    def __init__(
        self,
        db: Database,
        trunk: Trunk,
        into: Import,
        members: Mapping[str, Member],
        erased: Mapping[int, float],
        account_id: int | None,
        now: datetime,
        *,
        with_campaign: bool,
    ) -> None:
        self._db, self._trunk, self._into, self._members = db, trunk, into, members
        self._erased, self._account_id, self._now, self._with_campaign = erased, account_id, now, with_campaign
        self._numbers: dict[str, Numbers] = {}
        self._circles: dict[tuple[str, str | None], _Heard] = {}
        self.salon_ids: dict[str, int] = {}
        self.following_ids: list[int] = []
        """Memories that would show if they followed their characters already."""
        self.memories = 0

    async def run(self, progress: Progress) -> None:
        for table, kind in NUMBERED.items():
            self._numbers[table] = await asyncio.to_thread(self._trunk.numbers, kind, self._into.blocks[table][0])
        for scene in self._trunk.scenes.values():
            async with self._db.transaction() as tx:
                await self._add_scene(tx, scene)
        circles = self._trunk.batches(Circle)
        while batch := await asyncio.to_thread(next, circles, None):
            for _, circle in batch:
                async with self._db.transaction() as tx:
                    await self._add_circle(tx, circle, circle.key)

        done, total = 0, self._trunk.counts.total()
        steps: list[tuple[type[Any], Callable[[int, Any], Rows]]] = [
            (Said, self._line),
            (Told, self._chapter),
            (Reading, self._reading),
            (Remembered, self._memory),
            (Correction, self._correction),
            (Informed, self._inform),
            (Worn, self._dressing),
            (Letter, self._letter),
            (Lore, self._lore),
            (LoreTimers, self._timers),
        ]
        for kind, rows_of in steps:
            # A chapter's parent has a higher number, and must be there first.
            batches = self._trunk.batches(kind, backwards=kind is Told)
            while step := await asyncio.to_thread(self._next_rows, batches, rows_of):
                async with self._db.transaction() as tx:
                    await self._write(tx, step[1])
                progress(done := done + step[0], total)

    def _next_rows(
        self, batches: Iterable[list[tuple[int, C]]], rows_of: Callable[[int, C], Rows]
    ) -> tuple[int, dict[str, list[Row]]] | None:
        if batch := next(iter(batches), None):
            tables: dict[str, list[Row]] = {}
            for number, record in batch:
                for table, row in rows_of(number, record):
                    tables.setdefault(table, []).append(row)
            return len(batch), tables
        return None

    async def _write(self, tx: Transaction, tables: Mapping[str, list[Row]]) -> None:
        for table, rows in tables.items():
            await (
                imports.add_lines(tx, self._into, rows)
                if table == "lines"
                else imports.add_rows(tx, self._into, table, rows)
            )

    async def _add_scene(self, tx: Transaction, scene: Scene) -> None:
        lines = self._numbers["lines"]
        # Nothing that was said waits for an answer, and no player is known to be at the table.
        floor = Floor(heard_through=self._into.blocks["lines"][1], speakers=tuple(map(self._id_of, scene.speakers)))
        salon_id = self.salon_ids[scene.key] = await imports.add_salon(
            tx,
            self._into,
            scene.title or f"Scene {len(self.salon_ids) + 1}",
            **scene.model_dump(include={"scenario", "pace", "length", "chain_cap", "safeguards", "mature"}),
            template=scene.template and scene.template.model_dump_json(),
            chaptered_through=lines.up_to(scene.chaptered_through),
            floor=floor.model_dump_json(),
        )
        seats = [
            seat.model_dump(include={"status", "profile", "prompt", "talkativeness"})
            | self._seat(scene.key, seat.character)
            | {"subprompts": json.dumps(seat.subprompts), "window_from": lines.on_from(seat.window_from)}
            for seat in scene.seats
        ]
        await imports.add_rows(tx, self._into, "seats", seats)
        present = (seat.character for seat in scene.seats if seat.status in (SeatStatus.ACTIVE, SeatStatus.SILENT))
        table = await self._add_circle(tx, Circle(scene=scene.key, key="", public=True, characters=tuple(present)))
        await tx.update("salons", salon_id, audience_id=table.audience_id)

    async def _add_circle(self, tx: Transaction, circle: Circle, key: str | None = None) -> _Heard:
        audience = Audience(public=circle.public, character_ids=frozenset(map(self._id_of, circle.characters)))
        parties = set() if circle.public else set(map(int, circle.accounts))
        through = self._numbers["lines"].up_to(circle.chaptered_through)
        audience_id = await imports.add_audience(tx, self._into, self._salon(circle.scene), audience, parties, through)
        erased_at = max((self._erased.get(each, 0) for each in parties), default=0)
        heard = self._circles[circle.scene, key] = _Heard(audience_id, circle.public, erased_at)
        return heard

    def _line(self, number: int, said: Said) -> Rows:
        lines, heard = self._numbers["lines"], self._heard(said.scene, said.circle)
        line_id, salon_id, said_at = lines.up_to(number), self._salon(said.scene), self._time(said.said_at)
        guest = _known(self._trunk.workshop.guests, said.character) if said.character else None
        is_player = said.kind == Kind.PLAYER
        row = {
            "id": line_id,
            "salon_id": salon_id,
            "audience_id": heard.audience_id,
            "private": not heard.public,
            "speaker": said.speaker or (guest and guest.name) or ("Player" if is_player else HOST),
            "said_at": said_at,
            "character_id": self._id_of(guest.key) if guest and not is_player else None,
            "account_id": int(said.account) if said.account else self._account_id if is_player else None,
            "addressee": SOMEONE if said.addressee and said_at <= heard.erased_at else said.addressee,
            "follows": lines.up_to(said.follows or 0) or None,
            "answers": lines.exactly(said.answers),
            "to_character_id": said.to_character and self._id_of(said.to_character),
            "pictures": max(said.picture_count, len(said.pictures)),
        }
        yield "lines", row | {field: getattr(said, field) for field in _AS_THEY_ARE}
        for text in dict.fromkeys((*said.versions, said.text)) if said.versions else ():
            yield "versions", {"line_id": line_id, "text": text}
        for picture in said.pictures:
            if portraits.ending_of(picture) == "jpg":
                yield "pictures", {"salon_id": salon_id, "line_id": line_id, "jpeg": picture}

    def _chapter(self, number: int, told: Told) -> Rows:
        chapters, minutes = self._numbers["chapters"], told.minutes
        minutes = minutes and minutes.model_copy(update={"scene": self._state(minutes.scene)})
        row = {
            "id": chapters.up_to(number),
            "audience_id": self._heard(told.scene, told.circle).audience_id,
            "level": told.level,
            "parent_id": chapters.exactly(told.parent) if (told.parent or 0) > number else None,
            "told_after": self._numbers["lines"].up_to(told.told_after),
            "minutes": minutes and minutes.model_dump_json(exclude_defaults=True),
            "done": minutes is not None,
        }
        yield "chapters", row | self._span(told)

    def _reading(self, number: int, reading: Reading) -> Rows:
        row = {
            "id": self._numbers["readings"].up_to(number),
            "character_id": self._id_of(reading.character),
            "audience_id": self._heard(reading.scene, reading.circle).audience_id if reading.circle else None,
            "done": reading.done,
        }
        yield "readings", row | self._span(reading)

    def _memory(self, number: int, memory: Remembered) -> Rows:
        member, follows = self._members.get(memory.character), memory.follows or not self._trunk.scenes
        if not member:
            self._trunk.remarks["Memories of characters who are not in the file were left out."] = None
        if not member or (follows and (member.is_skipped or memory.text in member.remembers)):
            return
        lines, memory_id = self._numbers["lines"], self._numbers["memories"].up_to(number)
        if follows and not member.is_new:
            self.following_ids.append(memory_id)
        self.memories += 1
        subject = self._trunk.workshop.guests.get(memory.about_character or memory.character)
        row = {
            "id": memory_id,
            "character_id": member.id,
            "campaign_id": None if follows and member.is_new else self._into.campaign_id,
            "reading_id": None if follows else self._numbers["readings"].exactly(memory.reading),
            "about": memory.about or (subject.name if subject else ""),
            "noted_at": self._time(memory.noted_at),
            "source_ids": json.dumps(list(filter(None, map(lines.exactly, memory.sources)))),
            "behind": self._numbers["memories"].exactly(memory.behind),
        }
        kept = {"text", "nature", "stated_limit", "provenance", "importance", "pinned", "is_repeat"}
        yield "memories", row | memory.model_dump(include=kept)
        for word, line in memory.borrowed:
            if line_id := lines.exactly(line):
                yield "borrowings", {"memory_id": memory_id, "word": word, "line_id": line_id}

    def _correction(self, _: int, correction: Correction) -> Rows:
        if line_id := self._numbers["lines"].exactly(correction.line):
            state = self._state(correction.state).model_dump_json()
            yield "scene_corrections", {"line_id": line_id, "salon_id": self._salon(correction.scene), "scene": state}

    def _inform(self, number: int, inform: Informed) -> Rows:
        account_id = int(inform.account or self._account_id or 0)
        if inform.account and inform.given_at.timestamp() <= self._erased.get(account_id, 0):
            return
        inform_id = self._numbers["informs"].up_to(number)
        row: dict[str, Any] = {
            "id": inform_id,
            "salon_id": self._salon(inform.scene),
            "account_id": account_id,
            "posted": True,
        }
        row |= {"given_at": self._time(inform.given_at)}
        yield "informs", row | inform.model_dump(include={"addressee", "text", "standing", "withdrawn"})
        for character in inform.owed_to:
            yield "informs_owed", self._seat(inform.scene, character) | {"inform_id": inform_id}

    def _dressing(self, _: int, worn: Worn) -> Rows:
        lines = self._numbers["lines"]
        row = {
            "worn": None if worn.items is None else json.dumps(worn.items),
            "after_line": lines.up_to(worn.after_line),
            "line_id": lines.exactly(worn.line),
        }
        yield "dressings", row | self._seat(worn.scene, worn.character)

    def _letter(self, _: int, letter: Letter) -> Rows:
        line_id, copy_id = map(self._numbers["lines"].exactly, (letter.line, letter.copy_line))
        # One that was read out in a scene which stayed behind is not to be read again.
        if line_id and (copy_id or not letter.copy_line):
            reader = {"campaign_id": self._into.campaign_id, "character_id": self._id_of(letter.character)}
            yield "letters", reader | {"line_id": line_id, "copy_id": copy_id}

    def _lore(self, _: int, lore: Lore) -> Rows:
        if lore.scope == Scope.CHARACTER:
            owner_id = None if _known(self._members, lore.owner).is_skipped else self._id_of(lore.owner)
        elif lore.scope == Scope.SALON:
            owner_id = self._salon(lore.owner)
        else:
            owner_id = self._into.campaign_id if self._with_campaign else None
        if owner_id:
            row = {"scope": self._into.hiding(lore.scope), "owner_id": owner_id, "name_key": name_key(lore.name)}
            yield "lore", row | {"form": lore.form, "name": lore.name, "content": lore.content}

    def _timers(self, _: int, kept: LoreTimers) -> Rows:
        row = {"line_id": self._numbers["lines"].up_to(kept.line), "timers": kept.timers.model_dump_json()}
        yield "lore_timers", row | self._seat(kept.scene, kept.character)

    def _state(self, state: SceneState) -> SceneState:
        def moved(detail: Detail) -> Detail:
            return Detail(text=detail.text, as_of=self._numbers["lines"].up_to(detail.as_of))

        people = {name: moved(doing) for name, doing in state.people.items()}
        since = self._numbers["lines"].up_to(state.since)
        return SceneState(place=moved(state.place), time=moved(state.time), people=people, since=since)

    def _span(self, note: Told | Reading) -> dict[str, Any]:
        lines = self._numbers["lines"]
        span = {"first_line": lines.on_from(note.first_line), "last_line": lines.up_to(note.last_line)}
        return span | {"salon_id": self._salon(note.scene)}

    def _seat(self, scene: str, character: str) -> dict[str, Any]:
        return {"salon_id": self._salon(scene), "character_id": self._id_of(character)}

    def _salon(self, scene: str) -> int:
        return _known(self.salon_ids, scene)

    def _id_of(self, character: str) -> int:
        return _known(self._members, character).id

    def _heard(self, scene: str, circle: str | None) -> _Heard:
        return _known(self._circles, (scene, circle))

    def _time(self, moment: datetime | None) -> float:
        return (moment or self._now).timestamp()


_AS_THEY_ARE = ("kind", "text", "way", "speaks", "to_player", "released", "proxied", "mature")


def _known(things: Mapping[Any, T], key: object) -> T:
    if key not in things:
        raise Unreadable("It refers to a scene, a character or an audience that it does not hold. Export it again.")
    return things[key]
