"""Asking a character's model for one reply."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.domain.errors import SoireeError
from bot.domain.spending import Bill
from bot.llm.cleaning import clean_reply
from bot.llm.failures import Fault, ModelFailure
from bot.llm.retries import Answer
from bot.prompting.assembly import compose
from bot.prompting.brief import Brief

from .house import House


class Reply(NamedTuple):
    text: str
    """Empty for a pass."""
    answer: Answer


async def ask(house: House, brief: Brief, bill: Bill) -> Reply:
    try:
        profiles = house.profiles.chain(brief.seat.profile)
    except SoireeError as missing:
        raise ModelFailure(Fault.SET_UP, str(missing)) from None
    with house.delivery.typing(brief.salon.place):
        for second_try in (False, True):
            attempt = replace(brief, second_try=True) if second_try else brief
            answer = await house.models.ask(profiles, partial(compose, attempt), bill)
            cleaned = clean_reply(
                brief.fill(answer.completion.text),
                own_names=brief.sheet.names,
                other_names=brief.other_names,
                cut_off=answer.completion.cut_off,
            )
            if cleaned.text or cleaned.passed:
                return Reply(cleaned.text, answer)
    if answer.completion.cut_off:
        raise SoireeError(
            "The model used up its allowance before it said anything. The operator can raise `reasoning_tokens` "
            "in its profile."
        )
    raise SoireeError("The model gave an empty reply twice. Say something more, or use `/nudge`.")
