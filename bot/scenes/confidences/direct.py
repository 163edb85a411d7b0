"""What a player writes to the bot by DM."""

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.line import Line, Way
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.storage import audiences, confidences, lines, missives, players, salons

from .. import conductor, host, ooc
from ..house import House
from ..safety import concierge
from . import parties, whispers


async def thread_of(house: House, account_id: int, reply_to: int | None) -> Line:
    """The line that a DM carries on from: the one that it replies to, or else the last whisper."""
    if reply_to is None:
        if last := await confidences.last_whisper(house.db, account_id):
            return last
        raise SoireeError("Nothing was sent. Use `/whisper` in a Salon first, and you can then carry on here.")
    line = await missives.line_of(house.db, reply_to)
    if line is None or line.way not in (Way.WHISPER, Way.LETTER):
        raise SoireeError("Nothing was sent. Reply to a whisper or a letter, or use `/whisper` in the Salon.")
    return line


async def salon_of(house: House, line: Line) -> Salon:
    """Where its scene is now, if that has been continued."""
    salon = await salons.get(house.db, line.salon_id)
    for other in await salons.of_campaign(house.db, salon.campaign.id) if salon.state == State.CLOSED else ():
        if any(each.salon_id == salon.id and not each.merged for each in other.sources):
            return other
    return salon


async def carry_on(house: House, salon: Salon, person: Person, line: Line, text: str, dm_id: int) -> str | None:
    """Gives a receipt, unless a character's answer will serve as one."""
    if salon.campaign.mature:
        raise SoireeError("Nothing was sent: a mature campaign takes nothing by DM. Use `/whisper` in the Salon.")
    theirs = (await audiences.get(house.db, line.audience_id)).players
    person = person.model_copy(update={"proxy": min((p for a, p in theirs if a == person.account_id), default="")})
    if line.way == Way.WHISPER:
        to = await whispers.others_in(house, salon, person, line)
    elif line.account_id == person.account_id or not (
        to := await parties.playing(house, salon, [parties.author_of(line)])
    ):
        raise SoireeError("Nothing was sent. Use `/mail` in the Salon for that.")
    await whispers.send(house, salon, person, line.way, to, text, dm_id=dm_id)
    conductor.wake(house, salon.id)
    if line.way == Way.WHISPER and any(party.character_id for party in to):
        return None
    return f"-# Sent to {host.plain(host.listed(party.name for party in to))}."


async def turn_away(house: House, salon: Salon, account_id: int, dm_id: int) -> None:
    """Only its id is kept, so that catching up does not send it after all."""
    async with house.db.transaction() as tx:
        await missives.note_message(tx, dm_id, salon.server.id, account_id, None, from_player=True)


async def changed(house: House, salon: Salon, line: Line, text: str | None) -> None:
    """The player edited or deleted their DM."""
    plays = (await players.at_table(house.db, salon.server.id, salon.id, line.account_id or 0)).plays
    said = "" if text is None or not plays else ooc.in_character(text, from_gm=False, marks=salon.template.ooc).text
    # A mature campaign takes no new words by DM, but old ones can be taken back.
    if said == line.text or (said and salon.campaign.mature):
        return
    try:
        await concierge.screen_private(house, salon, line.speaker, line.account_id or 0, said)
    except NotAllowed:
        said = ""
    overrules = text is None or not house.interruptions.claim(salon.server.id, line.account_id or 0, house.clock())
    async with house.overruling(salon.id) if overrules else house.db.transaction() as tx:
        for line_id in (line.id, *await confidences.copies_of(tx, line.id)):
            await (lines.strike(tx, line_id) if text is None else lines.overwrite(tx, line_id, said))
    conductor.wake(house, line.salon_id)
