"""Dice, coins and bottles."""

from random import Random

from bot.domain.base import name_key
from bot.domain.confidence import Party
from bot.domain.dice import Hearers, Roll
from bot.domain.errors import SoireeError
from bot.domain.line import TABLE
from bot.domain.salon import Salon

from .. import host
from ..confidences import parties
from ..house import House
from ..story import backstory
from . import dice
from .reporting import quoted, subject

COIN, BOTTLE = "coin", "bottle"
_COINS = {COIN, "a coin", "coin flip", "flip", "flip a coin", "toss a coin"}
_BOTTLES = {BOTTLE, "the bottle", "spin", "spin the bottle"}


async def roll(
    house: House, salon: Salon, roller: Party, hearers: Hearers, *, what: str, reason: str, chance: Random
) -> Roll:
    who = subject(roller, hearers)
    if name_key(what) in _COINS:
        text = f"🪙 {who} flips a coin: `{chance.choice(('heads', 'tails'))}`"
    elif name_key(what) in _BOTTLES:
        chosen = chance.choice(await _circle(house, salon, roller))
        text = f"🍾 {who} spins the bottle: it points to **{host.plain(chosen.name)}**"
    else:
        text = f"🎲 {who} rolls {await dice.throw(what, chance)}"
    why = quoted(salon, reason.replace("”", '"'))
    return Roll(text=f"{text} for “{why}”" if why else text, hearers=hearers, words=reason)


async def _circle(house: House, salon: Salon, spinner: Party) -> list[Party]:
    """Only those whom the whole table knows to be here."""
    heard = await backstory.latest(house.db, TABLE, salon, parties.RECENT_LINES)
    cast = [Party(name=seat.character.name, character_id=seat.character.id) for seat in salon.present]
    here = [*cast, *await parties.playing(house, salon, parties.speakers_in(heard))]
    if others := [party for party in here if party.key != spinner.key]:
        return others
    raise SoireeError("There is nobody else here for the bottle to point to.")
