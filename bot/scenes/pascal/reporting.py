"""A roll becomes a line of the Host's, in a way that nobody else can speak."""

from collections.abc import Sequence
from typing import Any

from bot.domain.adjustment import worked_out
from bot.domain.asides import defuse
from bot.domain.confidence import Party, Speech, between
from bot.domain.dice import Hearers, Results, Roll
from bot.domain.errors import NotAllowed
from bot.domain.line import HOST, TABLE, Audience, Kind, Viewer, Way
from bot.domain.salon import Salon
from bot.domain.state import LONGEST_VALUE, StateChange, find, written
from bot.storage import lines, rolls, state
from bot.storage.database import Transaction

from .. import host
from ..house import House

LONGEST_QUOTE = 200


def quoted(salon: Salon, words: str, limit: int = LONGEST_QUOTE) -> str:
    """Someone's words within the report, where they cannot pass for a result of their own."""
    return host.plain(defuse(salon.server.masked(" ".join(words.replace("🎲", "").split())[:limit])))


def subject(roller: Party, hearers: Hearers) -> str:
    return f"**{host.plain(roller.name)}**{' secretly' * bool(hearers.audience and not hearers.addressee)}"


def hearers_of(
    results: Results, roller: Party, to: Sequence[Party], *, secret: bool, keepers: Sequence[int] = ()
) -> Hearers:
    """`keepers` are the accounts that a secret roll is shown to."""
    if results == Results.PUBLIC and (secret or to):
        raise NotAllowed("All rolls are public here, so nothing was rolled. Roll in the open.")
    if to and results != Results.SECRET:
        return Hearers(audience=between([roller, *to]), addressee=host.listed(party.name for party in to))
    if to:
        raise NotAllowed("All rolls are secret here, so nothing was rolled. Name nobody to show it to.")
    if secret or results == Results.SECRET:
        return Hearers(audience=between([roller, *(Party(name="", account_id=each) for each in keepers)]))
    return Hearers()


def viewers_in(audience: Audience | None) -> list[Viewer]:
    if audience is None:
        return [TABLE]
    characters = (Viewer(character_id=each) for each in audience.character_ids)
    return [*characters, *(Viewer(account_id=account_id, proxy=proxy) for account_id, proxy in audience.players)]


def shown(salon: Salon, value: Any) -> str:
    """In full, since the table should see all that the rest of the cast can now read."""
    return quoted(salon, written(value), 2 * LONGEST_VALUE)


async def _settled(
    tx: Transaction, salon: Salon, roll: Roll, character_id: int | None
) -> tuple[str, list[StateChange]]:
    """Its report and its changes, by the state as it stands now."""
    known = await state.known_to(tx, salon, viewers_in(roll.hearers.audience), character_id)
    changes, meant = worked_out(known, roll.adjustments), roll.adjustments[0]
    value = find(known.after(*changes).merged, meant.keys)
    if roll.by_chance or meant.value in (None, value):
        return roll.text, changes
    return f"{roll.text}\n-# With what others changed meanwhile, it is {shown(salon, value)}.", changes


async def save(house: House, tx: Transaction, salon: Salon, roll: Roll, character_id: int | None, **made: Any) -> int:
    """`character_id` is whose facts it may change."""
    audience, now, made = roll.hearers.audience, house.clock(), made | {"way": Way.ROLL}
    text, changes = await _settled(tx, salon, roll, character_id) if roll.adjustments else (roll.text, [])
    if audience:
        made["addressee"] = roll.hearers.addressee
        line_id = await lines.add_for(tx, salon, audience, Kind.HOST, HOST, text, now, **made)
    else:
        line_id = await lines.add(tx, salon.id, Kind.HOST, HOST, text, now, **made) or 0
    await state.add_with(tx, salon, changes, line_id, character_id)
    return line_id


async def record(house: House, tx: Transaction, salon: Salon, speech: Speech, roll: Roll) -> None:
    made = {"turn_id": speech.turn_id, "follows": speech.follows, "answers": speech.answers}
    await save(house, tx, salon, roll, speech.speaker.character_id, **made)
    if roll.by_chance:
        await rolls.spend_luck(tx, salon.id, speech.speaker.character_id)
