"""The Concierge's rounds behind the scene: every saved line, or with no classifier, what a chapter's call found."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.domain.line import GAME_MASTER, Kind, Line, Post
from bot.domain.safety import Concern, Flag, objectionable
from bot.domain.salon import Salon
from bot.llm.failures import Fault, ModelFailure
from bot.storage import flags, lines, messages, salons, views
from bot.storage.database import Transaction

from .. import outbox
from ..delivery import Undeliverable
from ..house import House
from . import concierge

RETRY_AFTER = 60
_THIS_LINE = (Fault.REFUSED, Fault.REJECTED, Fault.TOO_LONG)
"""Failures that would come again, and must not hold up the lines behind it."""


def wake(house: House, salon_id: int) -> None:
    if house.profiles.concierge:
        house.workers.wake(("concierge", salon_id), partial(_review, house, salon_id))


async def resume(house: House) -> None:
    for salon_id in await flags.salons_to_review(house.db):
        wake(house, salon_id)


async def _review(house: House, salon_id: int) -> None:
    while waiting := await flags.next_to_review(house.db, salon_id):
        (ticket, line), salon = waiting, await salons.get(house.db, salon_id)
        found, refused = frozenset[Concern](), False
        try:
            found = await concierge.classify(house, salon, line.text)
        except ModelFailure as failure:
            await concierge.report_outage(house, salon, failure)
            if failure.fault not in _THIS_LINE:
                house.workers.wake_in(RETRY_AFTER, ("concierge", salon_id), partial(_review, house, salon_id))
                return
            refused = failure.fault == Fault.REFUSED
        async with house.db.transaction() as tx:
            if await flags.reviewed(tx, ticket):
                await _act(house, tx, salon, line, found, "the classifier would not read it" * refused)


async def take_from_chapter(house: House, salon: Salon, tx: Transaction, found: Sequence[tuple[int, Concern]]) -> None:
    for line_id in dict(found):
        if line := await views.line(tx, GAME_MASTER, salon.id, line_id):
            await _act(house, tx, salon, line, frozenset(concern for each, concern in found if each == line_id))


def flag_for(house: House, line: Line, reason: str, **details: object) -> Flag:
    copied = line.model_dump(include={"salon_id", "account_id", "speaker", "text", "private"})
    return Flag.model_validate(copied | details | {"line_id": line.id, "at": house.clock(), "reason": reason})


async def _act(
    house: House, tx: Transaction, salon: Salon, line: Line, found: frozenset[Concern], otherwise: str = ""
) -> None:
    if Concern.MINORS in found:
        await lines.strike(tx, line.id)
        await flags.blank(tx, line.id)
        await concierge.note_blocked(house, tx, salon, line.speaker, line.account_id)
        take_down(house, salon, await messages.of_line(tx, line.id) if line.kind == Kind.PLAYER else [])
    elif reason := concierge.listed(objectionable(found, mature=salon.mature)) or otherwise:
        await concierge.flag(house, tx, salon, flag_for(house, line, reason))


def take_down(house: House, salon: Salon, message_ids: Sequence[int]) -> None:
    """Once the caller has committed: stop any turn that has read the line, and remove what shows it."""

    async def job() -> None:
        async with house.overruling(salon.id):
            pass
        await outbox.flush(house, salon.id)
        for message_id in message_ids:
            with suppress(Undeliverable):
                await house.delivery.delete(salon.place, Post(message_id=message_id, ours=False))

    house.workers.wake(("take down", salon.id, *message_ids), job)
