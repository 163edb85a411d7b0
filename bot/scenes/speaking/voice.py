"""Asking a character's model for one reply, through as many rounds of tools as it needs."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.domain.confidence import Confidence
from bot.domain.errors import SoireeError
from bot.domain.request import Completion, Request, ToolCall
from bot.domain.spending import Bill
from bot.llm import written_calls
from bot.llm.cleaning import Cleaned, clean_reply, strip_reasoning
from bot.llm.discretion import take_whispers
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile
from bot.llm.retries import Answer
from bot.prompting.assembly import compose
from bot.prompting.brief import Brief, Round
from bot.prompting.wording import render

from .. import ooc
from ..house import House
from .toolbox import Toolbox
from .tools import TOOLS
from .tools.bench import Result

TOOL_ROUNDS = 5


class Draft(NamedTuple):
    text: str
    """Empty for a pass, and for a reply that only used tools."""
    confidences: tuple[Confidence, ...]
    answer: Answer


async def draft(house: House, brief: Brief, bill: Bill, toolbox: Toolbox) -> Draft:
    try:
        profiles = house.profiles.chain(_profile_for(house, brief))
    except SoireeError as missing:
        raise ModelFailure(Fault.SET_UP, str(missing)) from None
    brief, text, was_corrected = replace(brief, tools=toolbox.offered), "", False
    while True:
        answer = await house.models.ask(profiles, partial(compose, brief), bill)
        cleaned, calls = _take_apart(answer.completion, brief, toolbox)
        results = [await toolbox.run(call) for call in calls]
        text = "" if cleaned.passed else cleaned.text or text
        # One chance to mend a call: a model that fails twice would go on failing, at a price.
        to_mend = any(result.failed for result in results) and not was_corrected
        # A native call usually comes by itself, and the line follows.
        wants_line = (answer.completion.tool_calls and not was_corrected) or any(r.needs_line for r in results)
        line_to_come = wants_line and not (text or cleaned.passed)
        if (to_mend or line_to_come or any(r.must_be_read for r in results)) and len(brief.rounds) < TOOL_ROUNDS:
            was_corrected |= to_mend
            reports = [result.text for result in results]
            if len(brief.rounds) == TOOL_ROUNDS - 1:
                reports.append(render("tools", say="last round"))
            brief = replace(brief, rounds=(*brief.rounds, Round(answer.completion.as_message(), tuple(reports))))
        elif text or cleaned.passed or toolbox.confidences or toolbox.deeds:
            return Draft(text, tuple(toolbox.confidences), answer)
        elif brief.second_try or calls:
            raise SoireeError(_why_empty(answer.completion, results, len(brief.rounds)))
        else:
            brief = replace(brief, second_try=True)


def _profile_for(house: House, brief: Brief) -> str | None:
    """A scene stays with the mature profile for as long as a line that the Concierge routed is given word for word."""
    routed = brief.salon.mature and any(line.mature for line in brief.lines)
    return house.profiles.mature.name if routed and house.profiles.mature else brief.seat.profile


async def carried(brief: Brief, toolbox: Toolbox, profile: Profile, text: str) -> Draft:
    """A pasted reply has one round. What a model would be asked to mend goes back to its carrier."""
    completion, toolbox.one_round = Completion(text=text), True
    cleaned, calls = await asyncio.to_thread(_take_apart, completion, brief, toolbox)
    for call in calls:
        if (result := await toolbox.run(call)).failed:
            raise SoireeError(f"A whisper or tool call in that reply failed. {result.text} Mend it, and paste again.")
    if not (cleaned.text or cleaned.passed or calls):
        raise SoireeError(f"That holds no words of {brief.sheet.name}'s. Paste what the model answered.")
    answer = Answer(profile=profile, request=Request(messages=(), max_tokens=0), completion=completion)
    return Draft("" if cleaned.passed else cleaned.text, tuple(toolbox.confidences), answer)


def _take_apart(completion: Completion, brief: Brief, toolbox: Toolbox) -> tuple[Cleaned, list[ToolCall]]:
    """What is said aloud, and the calls: native ones first, then those written as text, then plain whispers."""
    whole = brief.fill(completion.text)
    unthought = strip_reasoning(whole)
    spoken, written = written_calls.take(unthought, tools=tuple(TOOLS))
    # Between two alone, “she whispers to him” is a tone of voice.
    names = [name for party in toolbox.present for name in (party.name, *party.aliases)] * (len(toolbox.present) > 1)
    spoken, whispers = take_whispers(spoken, own_names=brief.sheet.names, names=names)
    spoken = ooc.unmarked(spoken, brief.salon.template.ooc)
    clean = partial(clean_reply, own_names=brief.sheet.names, other_names=brief.other_names)
    plain = [
        ToolCall(id="", name="whisper", arguments={"to": each.to, "message": words})
        for each in whispers
        if (words := clean(each.text, cut_off=False).text)
    ]
    # The whole, if nothing was taken from it, since its end-of-turn marks tell whether it was really cut off.
    cleaned = clean(whole if spoken == unthought else spoken, cut_off=completion.cut_off)
    return cleaned, [*completion.tool_calls, *written, *plain]


def _why_empty(completion: Completion, results: list[Result], rounds: int) -> str:
    if completion.cut_off:
        return (
            "The model used up its allowance before it said anything. The operator can raise `reasoning_tokens` "
            "in its profile."
        )
    fault = next((result.fault for result in results if result.failed), "")
    if fault or rounds == TOOL_ROUNDS:
        what = (
            f"went on calling tools for {rounds} rounds" if rounds == TOOL_ROUNDS else f"{fault}, even when corrected"
        )
        return (
            f"The model {what}, and said nothing. Try `/nudge`. If it keeps happening, a game master can give it "
            "fewer tools with `/tools list`, or seat it with another profile."
        )
    what = "nothing that could be used" if results else "an empty reply twice"
    return f"The model gave {what}. Say something more, or use `/nudge`."
