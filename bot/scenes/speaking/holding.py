"""A reply that waits for a person, since it gives a secret away or the Concierge objects to it."""

from bot.domain.safety import Flag
from bot.prompting.brief import Brief
from bot.storage import held
from bot.storage.database import Transaction

from .. import host
from ..confidences import saving
from ..house import House
from ..safety import concierge
from .replying import Reply


async def hold(house: House, tx: Transaction, brief: Brief, reply: Reply) -> None:
    """The notice does not say why, since for the table a whisper does not exist."""
    salon, speech, asked = brief.salon, reply.speech, brief.answering
    await held.add(tx, salon, speech, reply.blown and reply.blown.secret_id)
    text = f"{host.plain(speech.speaker.name)}'s reply waits for {host.mentions(salon.campaign.gm_ids)}: `/line held`."
    if reply.held_for:
        hidden = any(deed.words and not deed.is_public for deed in speech.deeds)
        flag = Flag(
            salon_id=salon.id,
            at=house.clock(),
            reason=reply.held_for,
            turn_id=speech.turn_id,
            speaker=speech.speaker.name,
            text="\n\n".join(filter(None, (speech.with_deeds, *(each.text for each in speech.confidences)))),
            private=bool(reply.blown or speech.confidences or hidden or (asked and asked.private)),
            withheld=True,
        )
        await concierge.flag(house, tx, salon, flag)
        text = f"{host.plain(speech.speaker.name)}'s reply waits for review."
    if asked and asked.private:
        await saving.tell_player(house, tx, salon, asked.account_id or 0, text, answers=asked.id)
    elif speech.text:
        await host.notice(house, tx, salon.id, text)
