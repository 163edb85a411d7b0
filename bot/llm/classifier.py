"""Asking the operator's classifier what a text holds. A moderation endpoint and a chat model answer alike."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import json_repair

from bot.domain.request import Completion, Usage
from bot.domain.safety import Concern

from .cleaning import strip_reasoning
from .failures import Fault, ModelFailure

SCHEMA = {
    "type": "object",
    "properties": {"concerns": {"type": "array", "items": {"type": "string", "enum": [*map(str, Concern)]}}},
    "required": ["concerns"],
    "additionalProperties": False,
}
# Plain violence, insults and crime are left out: most adventures have them.
_CATEGORIES = {
    "sexual": Concern.SEXUAL,
    "sexual/minors": Concern.MINORS,
    "violence/graphic": Concern.GORE,
    "hate": Concern.HATE,
    "hate/threatening": Concern.HATE,
    "harassment/threatening": Concern.THREATS,
    "self-harm/intent": Concern.SELF_HARM,
    "self-harm/instructions": Concern.SELF_HARM,
}


def from_endpoint(results: Sequence[Any]) -> Completion:
    """The endpoint is free, and counts no tokens."""
    found = {
        concern
        for result in results
        for category, concern in _CATEGORIES.items()
        if result.categories.get(category) or result.categories.get(category.replace("/", "_").replace("-", "_"))
    }
    text = json.dumps({"concerns": sorted(found)}) if results else ""
    return Completion(text=text, usage=Usage(prompt_tokens=0, completion_tokens=0, usd=0))


def read(text: str) -> frozenset[Concern]:
    """Anything but a clear answer is a failure, since it must not pass for a clean bill."""
    with suppress(ValueError, RecursionError, TypeError, KeyError, AttributeError):
        answer: Any = json_repair.loads(strip_reasoning(text))
        if isinstance(named := answer["concerns"], list):
            return frozenset(Concern(each.strip().lower()) for each in named if each.strip().lower() != "none")
    raise ModelFailure(Fault.REJECTED, "The Concierge's classifier did not answer in the form that it was asked for.")
