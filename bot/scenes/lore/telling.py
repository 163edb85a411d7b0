"""The lore of one turn, woken by the character's own view and nothing else."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from bot.characters.lore.waking import SCAN_DEPTH, Moment
from bot.domain.base import name_key
from bot.domain.line import Kind, Line, Viewer, Way
from bot.domain.lore import Owner, Scope, Timers
from bot.domain.salon import Salon
from bot.memory.recall.query import query_for
from bot.prompting.brief import Brief
from bot.prompting.transcript import WINDOW, as_heard
from bot.storage import lore, views

from .. import host
from ..house import House
from ..story import backstory
from .choosing import Choice, Shelf, choose, room_for_lore
from .library import Source

MOST_NEW_LINES = 8
CORE_EVERY = 12
SILENCE = 3
"""Lines of other characters, after which one that has kept quiet is offered its core notes again."""
QUIET_AFTER_FAULT = timedelta(days=1)


def owners_around(salon: Salon) -> list[Owner]:
    return [
        Owner(Scope.SALON, salon.id),
        Owner(Scope.CAMPAIGN, salon.campaign.id),
        Owner(Scope.SERVER, salon.server.id),
    ]


def _is_in_scene(brief: Brief) -> bool:
    return not (brief.answering and brief.answering.way == Way.QUESTION)


async def sources_for(house: House, brief: Brief) -> list[Source]:
    salon, character = brief.salon, brief.seat.character
    # The Salon's flag speaks only for those who have a seat there.
    any_attached = salon.pending.lore or not salon.seat_of(character.id)
    sources = await house.lore.in_vaults([character]) if brief.sheet.has_lore else []
    if any_attached:
        around = (owner for owner in owners_around(salon) if _is_in_scene(brief) or owner.scope != Scope.SALON)
        sources += await house.lore.attached(salon.server.id, [Owner(Scope.CHARACTER, character.id), *around])
    return sources


async def with_lore(house: House, brief: Brief) -> Brief:
    if not (sources := await sources_for(house, brief)):
        return brief
    in_scene = _is_in_scene(brief)
    shelf = Shelf([await house.lore.contents(source) for source in sources])
    if shelf.has_faults and in_scene:
        await _report_fault(house, brief)
    if in_scene:
        return replace(brief, lore=(await _in_scene(house, brief, shelf)).texts)
    timers = Timers(heard=len(brief.lines))
    return replace(brief, lore=(await _choose(house, brief, shelf, brief.lines, timers, with_core=True)).texts)


async def _in_scene(house: House, brief: Brief, shelf: Shelf) -> Choice:
    db, salon, character_id, lines = house.db, brief.salon, brief.seat.character.id, brief.lines
    viewer, through = Viewer(character_id=character_id), lines[-1].id if lines else 0
    deepest = max((book.deepest for book in shelf.books), default=0)
    if deepest > len(lines) >= WINDOW:
        lines = await backstory.latest(db, viewer, salon, deepest, through=through)
    if not (shelf.core or any(book.counts_lines for book in shelf.books)):
        return await _choose(house, brief, shelf, lines, Timers(), with_core=False)

    read_to, before = await lore.timers(db, salon.id, character_id, through)
    if lines and read_to >= lines[0].id:
        since = sum(line.id > read_to for line in lines)
    else:
        since = await views.count(db, viewer, salon.id, after=read_to, through=through)
    setting = _digest(shelf.core, salon.scenario, name_key(brief.story.scene.place.text))
    with_core = (
        setting != before.core_setting
        or before.turns_since_core + 1 >= CORE_EVERY
        or sum(line.kind == Kind.CHARACTER for line in _new_to(character_id, lines)) >= SILENCE
    )
    now = Timers(
        heard=before.heard + since,
        woken=before.woken,
        turns_since_core=0 if with_core else before.turns_since_core + 1,
        core_setting=setting,
    )
    choice = await _choose(house, brief, shelf, lines, now, with_core=with_core)
    async with db.transaction() as tx:
        await lore.save_timers(tx, salon, character_id, through, now.model_copy(update={"woken": choice.waking.timers}))
    return choice


async def _choose(
    house: House, brief: Brief, shelf: Shelf, lines: Sequence[Line], timers: Timers, *, with_core: bool
) -> Choice:
    character = brief.seat.character
    # At a table of several, the line that names a thing is often not among the last two.
    depth = min(max(len(_new_to(character.id, lines)), SCAN_DEPTH), MOST_NEW_LINES)
    scanned = as_heard(lines)[::-1][: max([depth, *(book.deepest for book in shelf.books)])]
    moment = Moment(
        lines=[f"{line.speaker}: {line.text}" for line in scanned],
        fill=brief.fill,
        budget=room_for_lore(house.profiles, brief.seat.profile),
        # Not by the lines' ids, which move with every whisper between others.
        seed=_digest(brief.salon.id, character.id, [(line.said_at, line.text) for line in lines[-2:]]),
        depth=depth,
        names=set(map(name_key, brief.sheet.names)),
        tags=await house.lore.tags(character) if any(book.reads_tags for book in shelf.books) else (),
        heard=timers.heard,
        woken=timers.woken,
    )

    def work() -> Choice:
        query = query_for(lines, character.id, brief.sheet.names).terms if shelf.pages else {}
        return choose(shelf, moment, query, with_core=with_core)

    return await asyncio.to_thread(work)


def _new_to(character_id: int, lines: Sequence[Line]) -> list[Line]:
    return list(takewhile(lambda line: line.character_id != character_id, reversed(as_heard(lines))))


def _digest(*values: object) -> str:
    return hashlib.blake2b(repr(values).encode(), digest_size=8).hexdigest()


async def _report_fault(house: House, brief: Brief) -> None:
    """Without the file's name, which may give something away."""
    if any(line.private for line in brief.lines[-1:]):
        return  # A notice now would show the table that someone is whispering.
    character = brief.seat.character
    text = f"{host.plain(character.name)} goes without some lore that cannot be read. `/lore list` shows a GM why."
    async with house.db.transaction() as tx:
        await host.notice_once(
            house, tx, brief.salon, f"lore of {character.id}", house.clock() + QUIET_AFTER_FAULT, text
        )
