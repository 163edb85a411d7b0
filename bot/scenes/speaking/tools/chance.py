"""Rolling dice, keeping state, and the tools that people have written."""

from collections.abc import Sequence
from itertools import takewhile
from random import Random

from bot.domain.adjustment import Adjustment, worked_out
from bot.domain.base import name_key
from bot.domain.confidence import between
from bot.domain.custom_tool import CustomTool
from bot.domain.dice import CastRolls, Hearers, Results, Roll
from bot.domain.errors import SoireeError
from bot.domain.formulas import kind_of
from bot.domain.state import GameState, find, keys_of, value_of, written
from bot.prompting.wording import render
from bot.storage import audiences, rolls, state

from ...confidences import parties
from ...pascal import custom, dice, mentions, reporting, rolling
from .bench import Bench, Result, Spec

MOST_ROLLS = 8

_SIGNS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "eq": "=", "neq": "!="}
_TO_NOBODY = {"secret", "secretly", "gm", "game master", "me", "myself", "self", "private", "true"}
_TO_ALL = {"", "all", "everyone", "public", "table", "none", "no", "false", "null"}


def _may_roll(bench: Bench) -> bool:
    return bench.brief.salon.dice.characters != CastRolls.NEVER or bench.by_hand is not None


def _offer_dice(bench: Bench) -> str | None:
    rules = bench.brief.salon.dice
    wanted = rules.characters == CastRolls.ALWAYS or bench.is_asked_for("roll")
    if not (_may_roll(bench) and (wanted or mentions.dice_come_up(bench.brief, bench.talk))):
        return None
    return render("pascal", say="roll", chosen=rules.results == Results.CHOSEN, one_round=bench.one_round)


def _meant(text: str) -> str:
    """Models copy the dots of the example into a field that they mean to leave out."""
    return "" if text.strip() in ("…", "...") else text.strip()


def _rolls(bench: Bench) -> list[Roll]:
    return [deed for deed in bench.deeds if isinstance(deed, Roll)]


async def _company(bench: Bench) -> Hearers:
    """For one more report."""
    if len(_rolls(bench)) >= MOST_ROLLS:
        raise SoireeError(render("tools", say="enough"))
    return await _listeners(bench)


async def _listeners(bench: Bench) -> Hearers:
    """Those who will hear the reply."""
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
    viewers = reporting.viewers_in(hearers.audience)
    known = await state.known_to(bench.house.db, bench.brief.salon, viewers, bench.caller.character_id)
    return _after(known, _rolls(bench), hearers)


def _after(known: GameState, made: Sequence[Roll], hearers: Hearers) -> GameState:
    audience = hearers.audience
    for roll in made:
        told = roll.hearers.audience
        if not told or (audience and audience.character_ids <= told.character_ids and audience.players <= told.players):
            known = known.after(*worked_out(known, roll.adjustments))
    return known


async def _chance(bench: Bench) -> Random:
    """The same for each attempt at a reply, so that none can be thrown away for a better roll."""
    chance = dice.draw(bench.house.chance)
    if bench.by_hand:
        return chance
    async with bench.house.db.transaction() as tx:
        luck = await rolls.luck(tx, bench.brief.salon.id, bench.brief.seat.character.id, chance.randbytes(16).hex())
    return Random(f"{luck} {sum(roll.by_chance for roll in _rolls(bench))}")


async def _roll(bench: Bench, what: str, why: str = "", whisper_to: str = "") -> Result:
    house, brief = bench.house, bench.brief
    hearers, reason, chance = await _hearers(bench, _meant(whisper_to)), brief.fill(_meant(why)), await _chance(bench)
    return _report(
        bench, await rolling.roll(house, brief.salon, bench.caller, hearers, what=what, reason=reason, chance=chance)
    )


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
        # As those who will hear of a change know it, or a public count would move by a private one.
        bench.state_read = await _state(bench, await _listeners(bench)), len(_rolls(bench))
        return bench.reading(written(find(own.merged, keys_of(key)) if key else own.merged))
    hearers = await _company(bench)
    key, new = salon.server.masked(key), value_of(salon.server.masked(value))
    known = await _state(bench, hearers)
    read = bench.state_read and _after(bench.state_read[0], _rolls(bench)[bench.state_read[1] :], hearers)
    adjustment = Adjustment.setting(keys_of(key), new, known, read)
    adjustment.change_in(known)  # so that the model is told if it cannot be made
    name = reporting.quoted(salon, key)
    did = f"clears {name}" if new is None else f"sets {name} to {reporting.shown(salon, new)}"
    text = f"📝 {reporting.subject(bench.caller, hearers)} {did}"
    bench.deeds.append(
        Roll(text=text, hearers=hearers, adjustments=(adjustment,), by_chance=False, words=f"{key} {value}")
    )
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
    tools = [(tool, _odds(tool)) for tool in bench.brief.custom_tools]
    return render("pascal", say="custom", tools=tools, one_round=bench.one_round)


async def _use(bench: Bench, name: str, values: str = "") -> Result:
    house, brief = bench.house, bench.brief
    tool = custom.named(name, brief.custom_tools)
    hearers = await _hearers(bench, "secret" * tool.secret)
    # As part of the character's turn, so that an Enclave's caps count it.
    bill = house.bill(brief.salon, "voice", bench.caller.character_id)
    known, facts = await _state(bench, hearers), brief.sheet.kit.facts
    attempt = custom.Attempt(bench.caller, hearers, known, facts, bill, await _chance(bench))
    return _report(bench, await custom.use(house, brief.salon, tool, values, attempt))


TOOLS = (
    Spec("roll", ("dice",), _offer_dice, _roll, optional=("why", "whisper_to")),
    Spec("game_state", (), _offer_state, _keep_state, optional=("key", "value")),
    Spec("custom_tool", ("tool",), _offer_custom, _use, optional=("values",)),
)
