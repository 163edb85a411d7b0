"""Whose words go into a picture, so that their erasure can take it down."""

from bot.domain.line import TABLE
from bot.domain.salon import Salon
from bot.domain.story import Detail
from bot.memory.librarian import CHAPTER
from bot.storage import views
from bot.storage.database import Reader

from ..story import backstory


async def speakers(db: Reader, salon: Salon, through: int = views.LATEST) -> set[int]:
    """Those who spoke aloud in as many lines as a character or the staff may have had in view there."""
    heard = await backstory.latest(db, TABLE, salon, 2 * CHAPTER, through=through)
    return {line.account_id for line in heard if line.account_id}


async def behind(db: Reader, salon: Salon, *details: Detail) -> set[int]:
    """Those from whose lines these were noted."""
    moments = {detail.as_of for detail in details if detail.text and detail.as_of}
    return {account_id for through in moments for account_id in await speakers(db, salon, through)}
