"""A picture that cannot be had. The table hears nothing of it; whoever can mend it does."""

import logging
from datetime import timedelta

from bot.domain.errors import SoireeError
from bot.domain.painting import Genre, Painting, Progress
from bot.domain.salon import Salon
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import OverBudget
from bot.storage import paintings, salons
from bot.storage.database import Transaction

from .. import incidents
from ..confidences import private_post, saving
from ..delivery import Obstacle, Undeliverable
from ..house import House
from ..safety import logbook

log = logging.getLogger(__name__)

QUIET = timedelta(hours=1)
"""Before the same trouble is told again, and before an unasked picture that cost nothing is tried again."""
_WHAT = {Genre.PICTURE: "A character's picture", Genre.BACKGROUND: "A background", Genre.PORTRAIT: "A portrait"}


async def give_up(house: House, salon: Salon, painting: Painting, error: Exception) -> None:
    cause = str(error) if isinstance(error, SoireeError) else incidents.report(error)
    if isinstance(error, OverBudget):
        cause += " Pictures leave the last tenth of a cap to replies."
    log.warning("Salon %s: a %s was given up. %s", salon.id, painting.genre, cause)
    retry_at = (house.clock() + QUIET).timestamp() if _may_mend(error) else None
    text = f"{'Your picture' if painting.account_id else _WHAT[painting.genre]} could not be shown. {cause}"
    if painting.genre != Genre.PICTURE and not painting.account_id:
        text += " `/picture settings` tries again."
    async with private_post.sending(house, salon.id):
        told = painting.account_id and await house.delivery.follow_up(painting.account_id, salon.place, [text])
    async with house.db.transaction() as tx:
        await paintings.finish(tx, painting, Progress.FAILED, retry_at=retry_at)
        if not told:
            await tell(house, tx, salon, painting.account_id, text)
    private_post.wake(house, salon.id)


def _may_mend(error: Exception) -> bool:
    if isinstance(error, Undeliverable):
        return error.obstacle == Obstacle.FORBIDDEN
    return isinstance(error, ModelFailure) and not error.billed and error.fault != Fault.REFUSED


async def tell(house: House, tx: Transaction, salon: Salon, asker_id: int | None, text: str) -> None:
    """Whoever asked, and otherwise those who run the Salon."""
    now = house.clock()
    if not (asker_id or await salons.first_mention(tx, salon, text, now.timestamp(), (now + QUIET).timestamp())):
        return
    if salon.unattended:  # Nobody plays there, so no private line would be delivered.
        await logbook.alert(house, tx, salon, text)
        return
    for account_id in [asker_id] if asker_id else salon.campaign.gm_ids or filter(None, [salon.owner_id]):
        await saving.tell_player(house, tx, salon, account_id, text)
