"""Running a custom tool."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple

from bot.domain import formulas
from bot.domain.asides import defuse
from bot.domain.base import name_key
from bot.domain.confidence import Party
from bot.domain.custom_tool import Consultation, CustomTool, Span
from bot.domain.dice import Hearers, Roll
from bot.domain.errors import SoireeError
from bot.domain.formulas import is_number, kind_of, nearest, shown
from bot.domain.request import Message, Request, clip
from bot.domain.salon import Salon
from bot.domain.spending import Bill
from bot.domain.state import GameState
from bot.llm import written_calls
from bot.llm.cleaning import strip_reasoning
from bot.llm.profiles import Profile

from ..house import House
from . import dice
from .judging import Run
from .reporting import LONGEST_QUOTE, quoted, subject

LONGEST_MESSAGE = 4000

_MARKS = {"success": "✅", "partial": "🟡", "failure": "❌", "info": "🔹"}
_ASSIGNMENT = re.compile(r"(?:^|[,;]|\s(?=[\w-]+=))\s*([\w-]+)\s*[=:]")


class Attempt(NamedTuple):
    roller: Party
    hearers: Hearers
    state: GameState
    """Only what all the hearers know, so that the result gives nothing else away."""
    facts: Mapping[str, Any] | None
    """None for a person who runs it as nobody's."""
    bill: Bill
    chance: Random


def named(typed: str, tools: Sequence[CustomTool]) -> CustomTool:
    for known_by in (attrgetter("name"), attrgetter("title")):
        if found := [tool for tool in tools if name_key(known_by(tool)) == name_key(typed)]:
            return found[0]
    names = ", ".join(f"`{tool.name}`" for tool in tools)
    raise SoireeError(f"There is no such tool to use here. {f'Try {names}.' if names else 'See `/custom list`.'}")


def given_to(tool: CustomTool, typed: str) -> dict[str, str]:
    """From JSON, from `name=value` pairs, or from the bare value of the first parameter."""
    typed = typed.strip()[:4000]
    if typed.startswith("{") and (fields := written_calls.read_arguments(typed)) is not None:
        given = {
            key: shown(value) if kind_of(value) else str(value) for key, value in fields.items() if value is not None
        }
    else:
        bare, *pairs = _ASSIGNMENT.split(typed)
        given = dict(zip(pairs[::2], pairs[1::2], strict=True))
        if bare.strip() not in ("", "…", "..."):
            given[next(iter(tool.parameters), "")] = bare
    given = {key.lower(): " ".join(text.encode(errors="ignore").decode().split()) for key, text in given.items()}
    if given.keys() - tool.parameters.keys():
        takes = ", ".join(f"{name}=…" for name in tool.parameters)
        raise SoireeError(f"`{tool.name}` takes {f'only `{takes}`' if takes else 'no values'}.")
    return {key: text[:LONGEST_QUOTE] for key, text in given.items()}


async def use(house: House, salon: Salon, tool: CustomTool, typed: str, attempt: Attempt) -> Roll:
    given = {name: salon.server.masked(text) for name, text in given_to(tool, typed).items()}
    run = Run(attempt.state, attempt.facts or {})
    run.take(tool, given)
    words = [text for name, text in given.items() if tool.parameters[name].type == "string"]
    if isinstance(tool.roll, str):
        thrown = await dice.throw(tool.roll, attempt.chance)
        run.found |= {"roll": thrown.total, "value": thrown.total, "dice": str(thrown)}
    else:
        run.found |= _within(tool.roll, run, attempt.chance.random())
    if tool.consultation:
        answer = salon.server.masked(await _consult(house, tool.consultation, run, attempt.bill))
        run.found |= {"ok": bool(answer), "llm": answer or tool.consultation.error_message}
        words.append(answer)
    outcome = next(each for each in tool.outcomes if run.holds(each.when))
    run.found["outcome"] = outcome.verdict

    def quote(name: str, text: str) -> str:
        return text if name == "dice" else quoted(salon, text, LONGEST_MESSAGE)

    title = formulas.filled(tool.label, run.look_up, quote) or quoted(salon, tool.title)
    working = f": {run.found['dice']}" if run.found["dice"] and tool.reveals_odds else ""
    message = formulas.filled(outcome.message, run.look_up, quote)[:LONGEST_MESSAGE]
    text = f"🎲 {subject(attempt.roller, attempt.hearers)} uses {title}{working}\n{_MARKS[outcome.verdict]} {message}"
    if attempt.facts is None:
        tool = tool._replace(effects=tuple(each for each in tool.effects if not each.is_fact))
    return Roll(
        text=defuse(salon.server.masked(text)),
        hearers=attempt.hearers,
        adjustments=run.apply(tool),
        words="\n".join(filter(None, words)),
    )


def _within(span: Span, run: Run, share: float) -> dict[str, float | str]:
    least, most, multiplier, offset = (float(run.resolve(each)) for each in span[:-1])
    raw = least + share * (most - least)
    if not is_number(value := raw * multiplier + offset):
        raise SoireeError("Those numbers are too large to roll with. Use smaller ones.")
    return {"roll": raw, "value": nearest(value) if span.round else value, "dice": ""}


def _compose(prompt: str, longest: int, profile: Profile, context: int) -> Request:
    tokens = min(longest // 3 + 16 + profile.reasoning_tokens, context // 2)
    return Request(messages=(Message(role="user", text=clip(prompt, context // 2 - 16)),), max_tokens=tokens)


async def _consult(house: House, consultation: Consultation, run: Run, bill: Bill) -> str:
    """Empty on any failure, which the tool's own table deals with."""
    if house.profiles.utility is None:
        return ""
    compose = partial(_compose, formulas.filled(consultation.prompt, run.look_up), consultation.max_output)
    try:
        answer = await house.models.ask(house.profiles.chain(house.profiles.utility.name), compose, bill)
    except SoireeError:
        return ""
    return strip_reasoning(answer.completion.text).strip()[: consultation.max_output]
