"""A word for those who run a Salon, which the table does not hear."""

from datetime import timedelta

from bot.domain.salon import Salon
from bot.storage import salons
from bot.storage.database import Transaction

from .confidences import saving
from .house import House
from .safety import logbook

QUIET = timedelta(hours=1)
"""Before the same is told again."""


async def tell(house: House, tx: Transaction, salon: Salon, text: str, asker_id: int | None = None) -> None:
    """If someone asked for the thing, they alone are told. Wake the private post afterwards."""
    now = house.clock()
    if not (asker_id or await salons.first_mention(tx, salon, text, now.timestamp(), (now + QUIET).timestamp())):
        return
    if salon.unattended:  # Nobody plays there, so no private line would be delivered.
        await logbook.alert(house, tx, salon, text)
        return
    for account_id in [asker_id] if asker_id else salon.campaign.gm_ids or filter(None, [salon.owner_id]):
        await saving.tell_player(house, tx, salon, account_id, text)
