"""Writing a trunk's story into the database, hidden, in batches between which live Salons go on."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

from bot.domain.line import Audience
from bot.domain.painting import Lantern
from bot.domain.salon import SeatStatus
from bot.domain.source import Source
from bot.domain.turn import Floor
from bot.storage import imports, sequels
from bot.storage.database import Database, Transaction
from bot.storage.imports import Row

from .bearings import Bearings, Heard
from .progress import Progress
from .records import Circle, Scene, Told
from .rows import IN_ORDER


async def unpack(db: Database, at: Bearings, progress: Progress) -> None:
    for scene in at.trunk.scenes.values():
        async with db.transaction() as tx:
            await _add_scene(tx, at, scene)
    for scene in (each for each in at.trunk.scenes.values() if each.sources):
        async with db.transaction() as tx:
            await _link(tx, at, scene)
    circles = at.trunk.batches(Circle)
    while batch := await asyncio.to_thread(next, circles, None):
        for _, circle in batch:
            async with db.transaction() as tx:
                await _add_circle(tx, at, circle, circle.key)

    done, steps = 0, _steps(at)
    while step := await asyncio.to_thread(next, steps, None):
        count, tables = step
        async with db.transaction() as tx:
            for table, rows in tables.items():
                await imports.add_rows(tx, at.into, table, rows)
        progress(done := done + count, at.trunk.counts.total())


def _steps(at: Bearings) -> Iterator[tuple[int, dict[str, list[Row]]]]:
    """So many records, and their rows by table."""
    for kind, rows_of in IN_ORDER.items():
        # A chapter's parent has a higher number, and must be there first.
        for batch in at.trunk.batches(kind, backwards=kind is Told):
            tables: dict[str, list[Row]] = {}
            for number, record in batch:
                for table, row in rows_of(at, number, record):
                    tables.setdefault(table, []).append(row)
            yield len(batch), tables


async def _add_scene(tx: Transaction, at: Bearings, scene: Scene) -> None:
    # Nothing that was said waits for an answer, and no player is known to be at the table.
    floor = Floor(heard_through=at.into.blocks["lines"][1], speakers=tuple(map(at.id_of, scene.speakers)))
    salon_id = at.salon_ids[scene.key] = await imports.add_salon(
        tx,
        at.into,
        scene.title or f"Scene {len(at.salon_ids) + 1}",
        scene.enclave,
        **scene.model_dump(include={"scenario", "pace", "length", "chain_cap", "safeguards", "mature"}),
        template=scene.template and scene.template.model_dump_json(),
        chaptered_through=at.lines.up_to(scene.chaptered_through),
        clocked_through=None if scene.clocked_through is None else at.lines.up_to(scene.clocked_through),
        floor=floor.model_dump_json(),
        dice=scene.dice.model_dump_json(exclude={"role_id"}),
        tool_switches=json.dumps(scene.tool_switches),
        # Pictures that make themselves cost money, so they wait to be switched on here.
        lantern=Lantern(style=scene.picture_style).model_dump_json(),
    )
    seats: list[dict[str, Any]] = [
        seat.model_dump(include={"status", "profile", "prompt", "talkativeness", "narrates"})
        | at.seat(scene.key, seat.character)
        | {"subprompts": json.dumps(seat.subprompts), "window_from": at.lines.on_from(seat.window_from)}
        for seat in scene.seats
    ]
    await imports.add_rows(tx, at.into, "seats", seats)
    present = (seat.character for seat in scene.seats if seat.status in (SeatStatus.ACTIVE, SeatStatus.SILENT))
    table = await _add_circle(tx, at, Circle(scene=scene.key, key="", public=True, characters=tuple(present)), None)
    await tx.update("salons", salon_id, audience_id=table.audience_id)


async def _link(tx: Transaction, at: Bearings, scene: Scene) -> None:
    """Who could read an earlier part's channel is not known here, so it is open to the cast and the GMs alone."""
    sources = (
        Source(salon_id=at.salon(each.scene), through=at.lines.up_to(each.through), merged=each.merged, shared=False)
        for each in scene.sources
    )
    await sequels.set_sources(tx, at.salon(scene.key), sources)


async def _add_circle(tx: Transaction, at: Bearings, circle: Circle, key: str | None) -> Heard:
    audience = Audience(public=circle.public, character_ids=frozenset(map(at.id_of, circle.characters)))
    parties = set() if circle.public else set(map(int, circle.accounts))
    through = at.lines.up_to(circle.chaptered_through)
    audience_id = await imports.add_audience(tx, at.into, at.salon(circle.scene), audience, parties, through)
    erased_at = max((at.erased.get(each, 0) for each in parties), default=0)
    heard = at.circles[circle.scene, key] = Heard(audience_id, circle.public, erased_at)
    return heard
