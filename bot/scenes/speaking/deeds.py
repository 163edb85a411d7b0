"""Saving a reply together with what its tools did."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from bot.domain.confidence import Speech
from bot.domain.deeds import Deed
from bot.domain.dice import Roll
from bot.domain.document import Deleted, Written
from bot.domain.painting import Depiction
from bot.domain.salon import Salon
from bot.storage.database import Transaction

from ..confidences import saving
from ..house import House
from ..lantern import asking
from ..pascal import reporting
from ..prospero import filing


class Recorder(NamedTuple):
    noun: type[Deed]
    record: Callable[[House, Transaction, Salon, Speech, Any], Awaitable[None]]
    after_line: bool = False


RECORDERS: dict[str, Recorder] = {
    "roll": Recorder(Roll, reporting.record),
    "document written": Recorder(Written, filing.write, after_line=True),
    "document deleted": Recorder(Deleted, filing.delete, after_line=True),
    "picture": Recorder(Depiction, asking.record, after_line=True),
}
"""By the deed's kind."""


async def save(house: House, tx: Transaction, salon: Salon, speech: Speech) -> None:
    async def record(*, after_line: bool) -> None:
        for deed in speech.deeds:
            if (recorder := RECORDERS[deed.kind]).after_line == after_line:
                await recorder.record(house, tx, salon, speech, recorder.noun.model_validate(deed.model_dump()))

    await record(after_line=False)
    await saving.say(house, tx, salon, speech)
    await record(after_line=True)
