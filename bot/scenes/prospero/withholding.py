"""An entry whose sources have changed cannot be written anew, as a memory is. So it waits for a GM's word."""

from datetime import timedelta

from bot.domain.character import Character
from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.storage import documents, salons

from .. import backstage
from ..confidences import private_post
from ..host import plain
from ..house import House
from . import archive

KEPT = timedelta(days=30)


async def review(house: House) -> None:
    """Tell the GMs of what is newly withheld, and drop what they have left."""
    now = house.clock()
    async with house.db.transaction() as tx:
        await documents.drop_withheld(tx, (now - KEPT).timestamp())
        untold = await documents.newly_withheld(tx, now.timestamp())
        for salon_id, name in untold:
            # With no path, which may give a secret away.
            text = (
                f"Something that {plain(name)} wrote rests on a line that has since changed or gone, so it is "
                f"withheld from them, and deleted in {KEPT.days} days. `/documents list` shows where, and "
                "`/documents restore` gives it back."
            )
            await backstage.tell(house, tx, await salons.get(tx, salon_id), text)
    for salon_id, _ in untold:
        private_post.wake(house, salon_id)


async def restore(house: House, salon: Salon, character: Character, typed: str, number: int | None) -> int:
    """One entry by its place in the document, or all that are withheld. Gives how many."""
    document = await archive.find(house, salon, character, typed)
    chosen = [each.id for place, each in enumerate(document.entries, 1) if each.withheld and number in (None, place)]
    if not chosen:
        raise SoireeError("That is not withheld. `/documents read` numbers the entries, and marks those that are.")
    async with house.db.transaction() as tx:
        await documents.restore(tx, chosen)
    return len(chosen)
