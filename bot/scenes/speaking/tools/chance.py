"""Rolling dice, keeping state, and the tools that people have written."""

import re

from bot.domain.base import name_key
from bot.domain.dice import CastRolls, Hearers, Results, Roll
from bot.domain.errors import SoireeError
from bot.domain.line import Way
from bot.domain.state import GameState, find, keys_of, value_of, written
from bot.prompting.wording import render
from bot.storage import audiences, state

from ...confidences import parties
from ...pascal import reporting, rolling
from .bench import Bench, Result, Spec

MOST_ROLLS = 8

_SPOKEN_OF = re.compile(
    r"\b(?:[0-9]*d[0-9]+|dice|roll (?:for|a|an|to|again|it)|(?:flip|toss|spin)\w* \w+ (?:coin|bottle))"
)
_HINTS = ("dice", "roll ", "coin", "bottle", *(f"d{digit}" for digit in "123468"))
_TO_NOBODY = {"secret", "secretly", "gm", "game master", "me", "myself", "self", "private", "nobody"}
_TO_ALL = {"", "all", "everyone", "public", "table", "none"}


def _offer_dice(bench: Bench) -> str | None:
    salon = bench.brief.salon
    if salon.dice.characters == CastRolls.WHEN_MENTIONED:
        brief = bench.brief
        told = [salon.scenario, salon.campaign.instructions, *(each.text for each in brief.informs)]
        text = "\n".join([*told, *(line.text for line in brief.lines)]).lower()
        # Looking for the hints is many times quicker than the pattern, and most scenes have none.
        mentioned = any(hint in text for hint in _HINTS) and _SPOKEN_OF.search(text)
        if not (mentioned or any(line.way == Way.ROLL for line in brief.lines)):
            return None
    chosen = salon.dice.results == Results.CHOSEN
    return None if salon.dice.characters == CastRolls.NEVER else render("pascal", say="roll", chosen=chosen)


def _rolls(bench: Bench) -> list[Roll]:
    return [deed for deed in bench.deeds if isinstance(deed, Roll)]


async def _company(bench: Bench) -> Hearers:
    """Those who will hear the reply."""
    if len(_rolls(bench)) >= MOST_ROLLS:
        raise SoireeError(render("tools", say="enough"))
    asked = bench.brief.answering
    if asked and asked.private:
        return Hearers(audience=await audiences.get(bench.house.db, asked.audience_id), addressee=asked.speaker)
    return Hearers()


async def _hearers(bench: Bench, to: str = "", *, secret: bool = False) -> Hearers:
    """Where the game master has chosen, the model's wish is passed over, which spares a call to mend it."""
    salon, company = bench.brief.salon, await _company(bench)
    results, named = salon.dice.results, name_key(to) not in _TO_NOBODY | _TO_ALL
    if results == Results.SECRET or (
        not named and (secret or (results == Results.CHOSEN and name_key(to) in _TO_NOBODY))
    ):
        return reporting.hearers_of(Results.SECRET, bench.caller, (), secret=True)
    if results == Results.CHOSEN and named:
        shown_to = parties.named(to, await parties.playing(bench.house, salon, bench.present))
        return reporting.hearers_of(results, bench.caller, shown_to, secret=False)
    return company


async def _state(bench: Bench, hearers: Hearers) -> GameState:
    """What all of them know, with what this reply has done so far."""
    audience = hearers.audience
    known = await state.known_to(
        bench.house.db, bench.brief.salon, reporting.viewers_in(audience), bench.caller.character_id
    )
    for roll in _rolls(bench):
        told = roll.hearers.audience
        if not told or (audience and audience.character_ids <= told.character_ids and audience.players <= told.players):
            known = known.after(*roll.changes)
    return known


async def _roll(bench: Bench, dice: str, why: str = "", to: str = "") -> Result:
    hearers = await _hearers(bench, to)
    roll = await rolling.roll(bench.house, bench.brief.salon, bench.caller, hearers, dice, bench.brief.fill(why))
    return _report(bench, roll)


def _report(bench: Bench, roll: Roll) -> Result:
    bench.deeds.append(roll)
    return Result(render("pascal", say="rolled", text=roll.text), must_be_read=True)


def _offer_state(bench: Bench) -> str | None:
    return render("pascal", say="state") if bench.brief.salon.pending.state else None


async def _keep_state(bench: Bench, key: str = "", value: str = "") -> Result:
    salon = bench.brief.salon
    if not (key.strip() and value.strip()):
        own = await _state(bench, reporting.hearers_of(Results.SECRET, bench.caller, (), secret=True))
        return Result(written(find(own.merged, keys_of(key)) if key.strip() else own.merged), must_be_read=True)
    hearers = await _company(bench)
    key, new = salon.server.masked(key.strip()), value_of(salon.server.masked(value))
    change = (await _state(bench, hearers)).change_by_tool(keys_of(key), new)
    name = reporting.quoted(salon, key)
    # In full, since the table should see all that the rest of the cast can now read.
    did = f"clears {name}" if new is None else f"sets {name} to {reporting.quoted(salon, written(new), 2000)}"
    text = f"📝 {reporting.subject(bench.caller, hearers)} {did}"
    bench.deeds.append(Roll(text=text, hearers=hearers, changes=(change,), words=f"{key} {value}"))
    return Result(render("pascal", say="noted"), needs_line=True)


TOOLS = (
    Spec("roll", ("dice",), _offer_dice, _roll, optional=("why", "to")),
    Spec("game_state", (), _offer_state, _keep_state, optional=("key", "value")),
)
