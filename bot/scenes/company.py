"""Which of the cast can take a turn."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from bot.domain.character import Sheet
from bot.domain.errors import BrokenFile
from bot.domain.line import Line
from bot.domain.salon import Salon
from bot.storage import audiences
from bot.turns.table import Member, Table

from . import host
from .house import House

REMIND_AFTER = timedelta(hours=1)


async def read_sheets(house: House, salon: Salon) -> dict[int, Sheet]:
    """Those that can be read. The Host says why anyone, or everyone, cannot answer."""
    loaded = await house.cast.sheets([seat.character for seat in salon.cast])
    reasons = [
        f"{host.plain(seat.character.name)} sits out until the vault is mended. {fault}"
        for seat in salon.present
        if isinstance(fault := loaded[seat.character.id], BrokenFile)
    ]
    if not salon.present:
        reasons.append("No character is in the scene. A game master can bring one in with `/salon seat`.")
    for text in reasons:
        async with house.db.transaction() as tx:
            await host.notice_once(house, tx, salon, text, house.clock() + REMIND_AFTER, text)
    return readable(loaded)


async def present_sheets(house: House, salon: Salon) -> dict[int, Sheet]:
    """Those that can be read, with no word of the others."""
    return readable(await house.cast.sheets([seat.character for seat in salon.present]))


def readable(loaded: Mapping[int, Sheet | BrokenFile]) -> dict[int, Sheet]:
    return {character_id: sheet for character_id, sheet in loaded.items() if isinstance(sheet, Sheet)}


async def table_for(house: House, salon: Salon, sheets: Mapping[int, Sheet], news: Sequence[Line]) -> Table:
    """One who came in after the new lines were said did not hear them, and is not asked to answer."""
    seats = [seat for seat in salon.present if seat.character.id in sheets]
    said_to = {line.audience_id for line in news if line.speaks}
    if said_to and salon.audience_id not in said_to:
        witnesses = await audiences.characters_in(house.db, said_to)
        seats = [seat for seat in seats if seat.character.id in witnesses]
    members = []
    for seat in seats:
        sheet = sheets[seat.character.id]
        talkativeness = sheet.talkativeness if seat.talkativeness is None else seat.talkativeness
        members.append(Member(seat.character.id, sheet.names, talkativeness))
    return Table(tuple(members), salon.pace, salon.chain_cap)
