"""Rolling dice, keeping state, and the tools that people have written."""

import re
from itertools import takewhile

from bot.domain.base import name_key
from bot.domain.confidence import between
from bot.domain.custom_tool import CustomTool
from bot.domain.dice import CastRolls, Hearers, Results, Roll
from bot.domain.errors import SoireeError
from bot.domain.formulas import kind_of
from bot.domain.line import Way
from bot.domain.state import GameState, find, keys_of, value_of, written
from bot.prompting.wording import render
from bot.storage import audiences, state

from ...confidences import parties
from ...pascal import custom, reporting, rolling
from .bench import Bench, Result, Spec

MOST_ROLLS = 8

# Each starts with plain letters, and so they are many times quicker to look for than one pattern would be.
_SPOKEN_OF = (
    re.compile(r"d[0-9](?<![a-z]..)[0-9]*\b"),
    re.compile(r"dice(?<![a-z]dice)\b"),
    re.compile(r"roll (?<![a-z]roll )(?:for|an?|again|initiative)\b"),
    re.compile(r"coin(?:(?<=flip a coin)|(?<=toss a coin)| flip| toss)"),
    re.compile(r"spin the bottle"),
)
_SIGNS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "eq": "=", "neq": "!="}
_TO_NOBODY = {"secret", "secretly", "gm", "game master", "me", "myself", "self", "private", "true"}
_TO_ALL = {"", "all", "everyone", "public", "table", "none", "no", "false", "null"}


def _may_roll(bench: Bench) -> bool:
    return bench.brief.salon.dice.characters != CastRolls.NEVER or bench.by_hand is not None


def _offer_dice(bench: Bench) -> str | None:
    brief, salon = bench.brief, bench.brief.salon
    if salon.dice.characters == CastRolls.WHEN_MENTIONED and not bench.is_asked_for("roll"):
        told = [salon.scenario, salon.campaign.instructions, *(each.text for each in brief.informs)]
        text = "\n".join([*told, *(line.text for line in brief.lines)]).lower()
        mentioned = any(pattern.search(text) for pattern in _SPOKEN_OF)
        if not (mentioned or any(line.way == Way.ROLL for line in brief.lines)):
            return None
    chosen = salon.dice.results == Results.CHOSEN
    return render("pascal", say="roll", chosen=chosen) if _may_roll(bench) else None


def _meant(text: str) -> str:
    """Models copy the dots of the example into a field that they mean to leave out."""
    return "" if text.strip() in ("…", "...") else text.strip()


def _rolls(bench: Bench) -> list[Roll]:
    return [deed for deed in bench.deeds if isinstance(deed, Roll)]


async def _company(bench: Bench) -> Hearers:
    """Those who will hear the reply."""
    if len(_rolls(bench)) >= MOST_ROLLS:
        raise SoireeError(render("tools", say="enough"))
    asked = bench.brief.answering
    if asked and asked.private:
        return Hearers(audience=await audiences.get(bench.house.db, asked.audience_id), addressee=asked.speaker)
    return _alone(bench) if bench.in_private else Hearers()


def _alone(bench: Bench) -> Hearers:
    return Hearers(audience=between([bench.caller]))


async def _hearers(bench: Bench, to: str) -> Hearers:
    """Where the game master has chosen, the model's wish is passed over, which spares a call to mend it."""
    salon, company = bench.brief.salon, await _company(bench)
    results = Results.CHOSEN if bench.by_hand else salon.dice.results
    if results == Results.SECRET:
        return _alone(bench)
    if results == Results.PUBLIC or name_key(to) in _TO_ALL:
        return company
    if name_key(to) in _TO_NOBODY:
        return _alone(bench)
    shown_to = parties.named(to, await parties.playing(bench.house, salon, bench.present))
    return reporting.hearers_of(Results.CHOSEN, bench.caller, shown_to, secret=False)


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


async def _roll(bench: Bench, dice: str, why: str = "", whisper_to: str = "") -> Result:
    hearers = await _hearers(bench, _meant(whisper_to))
    roll = await rolling.roll(
        bench.house, bench.brief.salon, bench.caller, hearers, dice, bench.brief.fill(_meant(why))
    )
    return _report(bench, roll)


def _report(bench: Bench, roll: Roll) -> Result:
    bench.deeds.append(roll)
    return Result(render("pascal", say="rolled", text=roll.text), must_be_read=True)


def _offer_state(bench: Bench) -> str | None:
    in_use = bench.brief.salon.pending.state or bench.is_asked_for("game_state")
    return render("pascal", say="state", can_read=not bench.one_round) if in_use else None


async def _keep_state(bench: Bench, key: str = "", value: str = "") -> Result:
    salon, key, value = bench.brief.salon, _meant(key), _meant(value)
    if not (key and value):
        own = await _state(bench, _alone(bench))
        return bench.reading(written(find(own.merged, keys_of(key)) if key else own.merged))
    hearers = await _company(bench)
    key, new = salon.server.masked(key), value_of(salon.server.masked(value))
    change = (await _state(bench, hearers)).change_by_tool(keys_of(key), new)
    name = reporting.quoted(salon, key)
    # In full, since the table should see all that the rest of the cast can now read.
    did = f"clears {name}" if new is None else f"sets {name} to {reporting.quoted(salon, written(new), 2000)}"
    text = f"📝 {reporting.subject(bench.caller, hearers)} {did}"
    bench.deeds.append(Roll(text=text, hearers=hearers, changes=(change,), words=f"{key} {value}"))
    return Result(render("pascal", say="noted"), needs_line=True)


def _odds(tool: CustomTool) -> list[tuple[str, str]]:
    """The outcomes at the top of the table, for as long as they hang on the value alone."""
    plain = takewhile(
        lambda row: all(each.subject == "value" and kind_of(each.operand) for each in row.when), tool.outcomes
    )
    return [
        (row.verdict, " ".join(f"{_SIGNS[each.relation]}{each.operand}" for each in row.when))
        for row in plain
        if row.when
    ]


def _offer_custom(bench: Bench) -> str | None:
    if not (bench.brief.custom_tools and _may_roll(bench)):
        return None
    return render("pascal", say="custom", tools=[(tool, _odds(tool)) for tool in bench.brief.custom_tools])


async def _use(bench: Bench, name: str, values: str = "") -> Result:
    house, brief = bench.house, bench.brief
    tool = custom.named(name, brief.custom_tools)
    hearers = await _hearers(bench, "secret" * tool.secret)
    # As part of the character's turn, so that an Enclave's caps count it.
    bill = house.bill(brief.salon, "voice", bench.caller.character_id)
    attempt = custom.Attempt(bench.caller, hearers, await _state(bench, hearers), brief.sheet.kit.facts, bill)
    return _report(bench, await custom.use(house, brief.salon, tool, values, attempt))


TOOLS = (
    Spec("roll", ("dice",), _offer_dice, _roll, optional=("why", "whisper_to")),
    Spec("game_state", (), _offer_state, _keep_state, optional=("key", "value")),
    Spec("custom_tool", ("tool",), _offer_custom, _use, optional=("values",)),
)
