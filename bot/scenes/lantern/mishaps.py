"""A picture that cannot be had. The table hears nothing of it; whoever can mend it does."""

import logging
from datetime import timedelta

from bot.domain.errors import SoireeError
from bot.domain.painting import Genre, Painting, Progress
from bot.domain.salon import Salon
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import OverBudget
from bot.storage import paintings

from .. import backstage, incidents
from ..confidences import private_post
from ..delivery import Obstacle, Undeliverable
from ..house import House

log = logging.getLogger(__name__)

RETRY_AFTER = timedelta(hours=1)
"""For an unasked picture that cost nothing."""
_WHAT = {Genre.PICTURE: "A character's picture", Genre.BACKGROUND: "A background", Genre.PORTRAIT: "A portrait"}


async def give_up(house: House, salon: Salon, painting: Painting, error: Exception) -> None:
    cause = str(error) if isinstance(error, SoireeError) else incidents.report(error)
    if isinstance(error, OverBudget):
        cause += " Pictures leave the last tenth of a cap to replies."
    log.warning("Salon %s: a %s was given up. %s", salon.id, painting.genre, cause)
    retry_at = (house.clock() + RETRY_AFTER).timestamp() if _may_mend(error) else None
    text = f"{'Your picture' if painting.account_id else _WHAT[painting.genre]} could not be shown. {cause}"
    if painting.genre != Genre.PICTURE and not painting.account_id:
        text += " `/picture settings` tries again."
    async with private_post.sending(house, salon.id):
        told = painting.account_id and await house.delivery.follow_up(painting.account_id, salon.place, [text])
    async with house.db.transaction() as tx:
        await paintings.finish(tx, painting, Progress.FAILED, retry_at=retry_at)
        if not told:
            await backstage.tell(house, tx, salon, text, painting.account_id)
    private_post.wake(house, salon.id)


def _may_mend(error: Exception) -> bool:
    if isinstance(error, Undeliverable):
        return error.obstacle == Obstacle.FORBIDDEN
    return isinstance(error, ModelFailure) and not error.billed and error.fault != Fault.REFUSED
