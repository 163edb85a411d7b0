"""Who and what is let into the story, as a player's message comes in."""

from datetime import timedelta
from typing import Any, NamedTuple

from bot.domain.confidence import Party
from bot.domain.line import Offer
from bot.domain.safety import Flag, Standing
from bot.domain.salon import Salon
from bot.storage import salons
from bot.storage.database import Transaction

from .. import host
from ..house import House
from . import concierge, rounds
from .concierge import Ruling

REMIND_AFTER = timedelta(hours=1)


async def pass_over(house: House, salon_id: int, account_id: int, message_id: int, standing: Standing) -> None:
    """Nothing of the message is kept. Its author is told why, unless they chose it."""
    async with house.db.transaction() as tx:
        await salons.skip_message(tx, salon_id, message_id)
        if standing == Standing.ONLOOKER:
            return
        text, offer = f"<@{account_id}> is muted or banned here, so the cast does not hear them.", None
        if standing == Standing.UNJOINED:
            text = f"<@{account_id}>, the cast hears you only once you have joined. Then say that again."
            offer = Offer(kind="join", subject_id=account_id, ping_ids=(account_id,))
        salon, until = await salons.get(tx, salon_id), house.clock() + REMIND_AFTER
        await host.notice_once(house, tx, salon, f"{standing} {account_id}", until, text, offer)


class Verdict(NamedTuple):
    said: str
    ruling: Ruling = Ruling()
    salon: Salon | None = None

    @property
    def text(self) -> str:
        """What goes into the story for now."""
        return "" if self.ruling.stops else self.said

    @property
    def details(self) -> dict[str, Any]:
        stopped = {"pictures": 0, "struck": self.ruling.blocked} if self.ruling.stops else {}
        return {"mature": self.ruling.routed} | stopped


async def check(house: House, salon_id: int, text: str) -> Verdict:
    if not (text and house.profiles.concierge):
        return Verdict(text)
    salon = await salons.get(house.db, salon_id)
    return Verdict(text, await concierge.screen(house, salon, text), salon)


async def follow_up(
    house: House, tx: Transaction, verdict: Verdict, speaker: Party, line_id: int, message_id: int
) -> None:
    """Tell the table and the moderators of a line that was not let in."""
    salon, ruling = verdict.salon, verdict.ruling
    if salon and ruling.blocked:
        await concierge.note_blocked(house, tx, salon, speaker.name, speaker.account_id)
        await host.notice(
            house, tx, salon.id, f"The Concierge has left <@{speaker.account_id}>'s line out of the story."
        )
        rounds.take_down(house, salon, [message_id])
    elif salon and ruling.held_for:
        flag = Flag(
            salon_id=salon.id,
            at=house.clock(),
            reason=ruling.held_for,
            line_id=line_id,
            account_id=speaker.account_id,
            speaker=speaker.name,
            text=verdict.said,
            withheld=True,
        )
        await concierge.flag(house, tx, salon, flag)
        await host.notice(house, tx, salon.id, f"<@{speaker.account_id}>'s line waits for a moderator's review.")
