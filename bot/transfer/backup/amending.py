"""Bringing a backup up to the present before it becomes the house."""

from collections.abc import Collection
from datetime import datetime, timedelta

from bot.characters.cast import Cast
from bot.domain.line import HOST, Kind
from bot.domain.salon import SeatStatus
from bot.scenes.players import privacy
from bot.storage import erasures, hindsight, lines, salons, submissions
from bot.storage.database import Database, Transaction
from bot.storage.hindsight import Replaced
from bot.storage.journal import Entry
from bot.turns import floor as floors

SPENDING_KEPT = timedelta(days=31)
LONGEST_DAY = timedelta(days=2)
"""Today, in any server's time zone."""
_DISCORD_EPOCH = 1_420_070_400_000


async def carry_over(db: Database, replaced: Replaced, made_at: datetime, now: datetime) -> bool:
    """Gives whether any of today's spending was found."""
    today = (now - LONGEST_DAY).timestamp()
    calls = replaced.calls(min(today, max(made_at - LONGEST_DAY, now - SPENDING_KEPT).timestamp()))
    async with db.transaction() as tx:
        await hindsight.keep_spending(tx, calls)
        await hindsight.keep_choices(tx, replaced, today)
        await hindsight.keep_numbering(tx, replaced)
    return bool(calls or replaced.rows("SELECT max(at) FROM ledger"))


async def erase_again(db: Database, cast: Cast, entries: Collection[Entry], made_at: datetime) -> int:
    """Gives how many of the erasures the backup had not seen through."""
    purges = [entry for entry in entries if entry.account_id is None]
    owed = [entry for entry in purges if entry.at >= made_at.timestamp()]
    for purge in owed:
        await cast.clear_shelf(purge.server_id)
        await erasures.purge(db, purge.server_id)
    async with db.transaction() as tx:
        for entry in set(entries) - await hindsight.erasures_known(tx):
            # A purge took the record of earlier erasures with it, and the server may have come back since.
            if not any(purge.server_id == entry.server_id and purge.at >= entry.at for purge in purges):
                await tx.add("erasures", **entry.model_dump())
    unfinished = await erasures.unfinished(db)
    for erasure in unfinished:
        for character in await submissions.owned_by(db, erasure.server_id, erasure.account_id):
            async with db.transaction() as tx:
                for salon in await salons.seating(tx, character.id):
                    if seat := salon.seat_of(character.id):
                        await salons.save_seat(tx, salon.id, seat.model_copy(update={"status": SeatStatus.REMOVED}))
            await cast.delete(character)
        await privacy.take_out(db, erasure)
        async with db.transaction() as tx:
            await erasures.forget_prompts(tx, erasure.server_id)
    if await erasures.owes_scrub(db):
        await erasures.scrub(db)
    return len(owed) + len(unfinished)


async def pick_up(tx: Transaction, made_at: datetime, now: datetime) -> None:
    """Each Salon waits for its next line, and is told why the cast has forgotten."""
    await hindsight.let_bygones_be(tx, (int(now.timestamp() * 1000) - _DISCORD_EPOCH) << 22)
    for salon_id, floor in (await hindsight.floors(tx)).items():
        await salons.change(tx, salon_id, floor=floors.close(floor).but(posted=()).model_dump_json())
    text = (
        f"The operator has restored a backup of <t:{made_at.timestamp():.0f}:f>. This Salon goes on from there, and "
        "the cast knows nothing of what was said since. What you erased stays erased; check your other choices in "
        "`/privacy`."
    )
    for salon in await salons.running(tx):
        await lines.add(tx, salon.id, Kind.NOTICE, HOST, text, now)
