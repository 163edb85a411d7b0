"""A plain DM goes to whoever whispered last, who may have done so while it was being typed for another."""

from datetime import datetime, timedelta

from bot.domain.errors import SoireeError
from bot.domain.line import Line
from bot.storage import confidences

from ..host import plain
from ..house import House

STILL_TALKING = timedelta(minutes=15)


async def check(house: House, account_id: int, latest: Line, written_at: datetime) -> None:
    own = await confidences.last_whisper(house.db, account_id, own=True)
    if own and own.audience_id != latest.audience_id and written_at - own.said_at < STILL_TALKING:
        raise SoireeError(
            f"Nothing was sent, since that could be for {plain(own.addressee)} or for {plain(latest.speaker)}. "
            "Send it again as a reply to the message that it answers, or use `/whisper` in the Salon."
        )
