"""Putting replies and private lines on record."""

from typing import Any

from bot.domain.confidence import Confidence, Party, Speech, between
from bot.domain.line import GAME_MASTER, HOST, Kind, Way
from bot.domain.salon import Salon
from bot.storage import audiences, confidences, informs, lines, views
from bot.storage.database import Transaction

from .. import host
from ..house import House
from ..wardrobe import changing


async def confide(house: House, tx: Transaction, salon: Salon, confidence: Confidence, **details: Any) -> int:
    sender, to = confidence.sender, confidence.to
    # A letter to a character who is elsewhere waits for it, and until then is only the sender's.
    present = {seat.character.id for seat in salon.present}
    away = {each.character_id for each in to if each.character_id and confidence.way == Way.LETTER} - present
    line_id = await lines.add_for(
        tx,
        salon,
        between([sender, *(each for each in to if each.character_id not in away)]),
        Kind.CHARACTER if sender.character_id else Kind.PLAYER,
        sender.name,
        confidence.text,
        house.clock(),
        character_id=sender.character_id,
        account_id=sender.account_id,
        proxied=sender.proxied,
        way=confidence.way,
        addressee=host.listed(each.name for each in to),
        **details,
    )
    for character_id in away:
        await confidences.post_letter(tx, salon.campaign.id, line_id, character_id)
    return line_id


async def tell_player(house: House, tx: Transaction, salon: Salon, account_id: int, text: str, **details: Any) -> None:
    """The Host's word to one person. No model reads it."""
    audience = between([Party(name="", account_id=account_id)])
    await lines.add_for(tx, salon, audience, Kind.NOTICE, HOST, text, house.clock(), **details)


async def say(house: House, tx: Transaction, salon: Salon, speech: Speech) -> None:
    """The reply, its tools' effects and the informs that it spends, in the caller's one transaction."""
    made: dict[str, Any] = {"turn_id": speech.turn_id, "follows": speech.follows}
    for confidence in speech.confidences:
        asks = confidence.way == Way.QUESTION and confidence.sender.key == speech.speaker.key
        await confide(
            house, tx, salon, confidence, to_character_id=confidence.to[0].character_id if asks else None, **made
        )
    if not speech.text:
        return
    name, made["character_id"] = speech.speaker.name, speech.speaker.character_id
    if speech.replaces:
        await lines.revise(tx, speech.replaces, speech.text, speech.turn_id)
    elif speech.answers:
        if asked := await views.line(tx, GAME_MASTER, salon.id, speech.answers):
            audience = await audiences.get(tx, asked.audience_id)
            made |= {"way": asked.way, "addressee": asked.speaker, "answers": asked.id}
            await lines.add_for(tx, salon, audience, Kind.CHARACTER, name, speech.text, house.clock(), **made)
    else:
        line_id = await lines.add(tx, salon.id, Kind.CHARACTER, name, speech.text, house.clock(), **made)
        if speech.change:
            await changing.save(house, tx, salon, made["character_id"], speech.change, line_id)
        if salon.pending.informs:
            await informs.spend(tx, speech.turn_id)
