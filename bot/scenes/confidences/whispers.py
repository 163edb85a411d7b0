"""A player's whispers."""

from collections.abc import Sequence
from typing import Any

from bot.domain.confidence import Confidence, Party
from bot.domain.errors import SoireeError
from bot.domain.line import Line, Way
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.storage import audiences, confidences, missives

from .. import cues, ooc, roles
from ..house import House
from ..safety import concierge
from . import parties, saving


def check_words(salon: Salon, person: Person, text: str) -> str:
    if salon.state != State.OPEN:
        raise SoireeError(f"That Salon is {salon.state}, so nothing was sent.")
    said = ooc.in_character(text, from_gm=roles.runs(person, salon.server, salon.campaign), marks=salon.template.ooc)
    if not said.text:
        raise SoireeError("Nothing was sent: what is out of character reaches nobody.")
    return said.text


async def send(
    house: House, salon: Salon, person: Person, way: Way, to: Sequence[Party], text: str, *, dm_id: int | None = None
) -> int:
    """A whisper or a letter. The caller wakes the Salon. Each character who is whispered to answers."""
    sender = await parties.of_person(house, salon, person)
    confidence = Confidence(way=way, sender=sender, to=tuple(to), text=check_words(salon, person, text))
    await cues.claim_round(house, salon, person)
    ruling = await concierge.screen_private(house, salon, sender.name, person.account_id, confidence.text)
    details: dict[str, Any] = {"mature": ruling.routed, "digest": "" if dm_id else None}
    async with house.db.transaction() as tx:
        line_id = await saving.confide(house, tx, salon, confidence, **details)
        for party in to:
            if party.character_id and way == Way.WHISPER:
                await confidences.add_errand(tx, line_id, party.character_id)
        if dm_id:
            await missives.note_message(tx, dm_id, salon.server.id, person.account_id, line_id, from_player=True)
    return line_id


async def others_in(house: House, salon: Salon, person: Person, line: Line) -> list[Party]:
    """Whom an answer to this whisper goes to."""
    audience, here = await audiences.get(house.db, line.audience_id), await parties.in_scene(house, salon, person)
    if line.account_id not in (None, person.account_id):
        here += await parties.playing(house, salon, parties.speakers_in([line]))
    found = {
        party.key: party
        for party in here
        if party.character_id in audience.character_ids or (party.account_id, party.proxy) in audience.players
    }
    if not found:
        reachable = ", ".join(party.name for party in here) or "nobody"
        raise SoireeError(f"They are no longer in the scene. With `/whisper` there you can reach {reachable}.")
    return list(found.values())
