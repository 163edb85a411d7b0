"""A player's say over their own words: joining, DMs, a copy, and erasure."""

import asyncio
import io
import json
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.characters.export import export_card
from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.storage import dossier, erasures, players, salons, submissions
from bot.storage.database import Database
from bot.storage.erasures import Erasure
from bot.storage.journal import Entry
from bot.turns import floor as floors

from .. import conductor, cues, seating
from ..chronicle import staff
from ..house import House
from ..lantern import working as lantern
from . import own_characters

SCRUBBED_AT_ONCE = 128 << 20
"""The bytes of the largest database that is rewritten straight away. Nothing can be saved meanwhile."""


async def join(house: House, person: Person, shown: str) -> None:
    async with house.db.transaction() as tx:
        await players.consent(tx, person.server_id, person.account_id, house.clock().timestamp(), shown)


async def set_dms(house: House, person: Person, *, wanted: bool) -> None:
    async with house.db.transaction() as tx:
        await players.set_dms(tx, person.server_id, person.account_id, wanted=wanted)


async def export(house: House, person: Person) -> bytes:
    """A zip file."""
    cues.claim_request(house, person)
    stored = await dossier.of_account(house.db, person.server_id, person.account_id)
    own, waiting = await own_characters.of_player(house, person)
    cards = [await submissions.file_of(house.db, each.id) for each in waiting]
    return await asyncio.to_thread(_packed, stored, [house.cast.folder(each) for each in own], cards)


def _packed(stored: object, vaults: list[Path], cards: list[tuple[bytes, str]]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("your-words.json", json.dumps(stored, ensure_ascii=False, indent=1))
        for number, (content, filename) in enumerate(cards, 1):
            archive.writestr(f"waiting/{number}-{Path(filename).name}", content)
        for folder in vaults:
            with suppress(SoireeError):  # A broken vault must not withhold the rest.
                archive.writestr(*export_card(folder, "json", 2))
    return buffer.getvalue()


async def erase(house: House, person: Person) -> bool:
    """Gives whether the database's file is clean already. A large one is rewritten that night."""
    cues.claim_request(house, person)
    async with house.db.transaction() as tx:
        erasure = await erasures.add(tx, person.server_id, person.account_id, house.clock().timestamp())
    # On a worker, so that it goes on whatever becomes of the interaction.
    house.workers.wake("erasures", partial(finish_erasures, house))
    await house.workers.finished("erasures")
    if erasure in await erasures.unfinished(house.db):
        raise SoireeError("The erasure is on record, but could not be finished yet. It is tried again every minute.")
    return not await erasures.owes_scrub(house.db)


async def finish_erasures(house: House) -> None:
    waiting = await erasures.unfinished(house.db)
    for erasure in waiting:
        await _erase(house, erasure)
    if waiting and await erasures.size(house.db) <= SCRUBBED_AT_ONCE:
        await erasures.scrub(house.db)


async def _erase(house: House, erasure: Erasure) -> None:
    await asyncio.to_thread(house.journal.note, Entry(**erasure._asdict()))
    for character in await submissions.owned_by(house.db, erasure.server_id, erasure.account_id):
        await seating.retire(house, character)
    await take_out(house.db, erasure)
    await carry_on(house, erasure.server_id)


async def take_out(db: Database, erasure: Erasure) -> None:
    """The database's part of an erasure. A restore does it again."""
    server_id = erasure.server_id
    while line_ids := await erasures.lines_by(db, erasure):
        async with db.transaction() as tx:
            await erasures.blank(tx, server_id, line_ids, posts_too=True)
    async with db.transaction() as tx:
        for salon in await salons.knowing(tx, server_id, erasure.account_id):
            await salons.change(tx, salon.id, floor=floors.forget(salon.floor, erasure.account_id).model_dump_json())
        await erasures.finish(tx, erasure)


async def carry_on(house: House, server_id: int) -> None:
    """After words were taken out: no turn in flight may save them again, and the notes are written anew."""
    async with house.db.transaction() as tx:
        await erasures.forget_prompts(tx, server_id)
        running = await salons.of_server(tx, server_id)
        for salon in running:
            house.workers.interrupt(salon.id)
    for salon in running:
        if salon.has_undelivered:
            conductor.wake(house, salon.id)
    await staff.resume(house)
    await lantern.resume(house)
