"""One run of a custom tool: its parameters, its tests and its effects."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from bot.domain import formulas
from bot.domain.adjustment import Adjustment, worked_out
from bot.domain.custom_tool import Condition, CustomTool, Effect, FromParameter, FromState, Operand, Parameter
from bot.domain.errors import SoireeError
from bot.domain.formulas import Plain, Step, is_number, kind_of, nearest, tidied
from bot.domain.state import GameState, find

_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
    "eq": operator.eq,
    "neq": operator.ne,
    "contains": operator.contains,
    "ncontains": lambda text, part: part not in text,
}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def _number(text: str) -> int | float | None:
    with suppress(ValueError):
        if is_number(number := float(text)):
            return tidied(number)
    return None


def _loose(text: str) -> str:
    return text.strip().rstrip(".!").strip().casefold()


class Run:
    def __init__(self, state: GameState, facts: Mapping[str, Any]) -> None:
        self.state, self._facts = state, facts
        self.found: dict[str, Plain] = {}
        """By subject: the parameters, and then what is rolled, answered and decided."""

    def look_up(self, subject: str) -> Plain | None:
        return self.found.get(subject.lower(), self.state.look_up(subject, self._facts))

    def resolve(self, operand: Operand) -> Any:
        if isinstance(operand, FromParameter):
            return self.found[f"params.{operand.name}"]
        if isinstance(operand, FromState):
            value = find(self.state.merged, operand.keys)
            return value if kind_of(value) == kind_of(operand.fallback) else operand.fallback
        return operand

    def take(self, tool: CustomTool, given: Mapping[str, str]) -> None:
        for name, parameter in tool.parameters.items():
            value: Any = _read(name, parameter, given[name]) if name in given else self.resolve(parameter.default)
            if is_number(value):
                value = nearest(value) if parameter.type == "integer" else value
                value = value if parameter.min is None else max(value, parameter.min)
                value = value if parameter.max is None else min(value, parameter.max)
            self.found[f"params.{name}"] = value

    def holds(self, condition: Condition) -> bool:
        return all(self._compare(subject, relation, self.resolve(operand)) for subject, relation, operand in condition)

    def _compare(self, subject: str, relation: str, operand: Plain) -> bool:
        """What is missing, or of another type, matches nothing."""
        value = self.look_up(subject)
        if subject == "llm":
            # A model that was asked for YES may well say “yes.”
            value, wanted = _loose(str(value)), _loose(formulas.shown(operand))
            as_numbers = "contains" not in relation and None not in (_number(value), _number(wanted))
            if as_numbers:
                return _RELATIONS[relation](_number(value), _number(wanted))
            return relation[0] not in "gl" and _RELATIONS[relation](value, wanted)
        return kind_of(value) == kind_of(operand) and _RELATIONS[relation](value, operand)

    def apply(self, tool: CustomTool) -> tuple[Adjustment, ...]:
        """Each effect is tested against what those before it did."""
        adjustments = []
        for effect in tool.effects:
            if self.holds(effect.when):
                adjustments.append(self._adjustment(effect))
                self.state = self.state.after(*worked_out(self.state, adjustments[-1:]))
        return tuple(adjustments)

    def _adjustment(self, effect: Effect) -> Adjustment:
        """With what this run found written into its formula."""
        subjects = [step.what for step in effect.formula if step.does == "look up"]
        found = {
            Step("look up", each): Step("push", self.found[each.lower()])
            for each in subjects
            if each.lower() in self.found
        }
        return Adjustment(
            keys=effect.keys,
            is_fact=effect.is_fact,
            formula=tuple(found.get(step, step) for step in effect.formula),
            facts={
                key: value for key, value in self._facts.items() if f"metadata.{key}" in subjects and kind_of(value)
            },
        )


def _read(name: str, parameter: Parameter, text: str) -> Plain:
    if parameter.type == "string":
        return text
    value = _TRUTHS.get(text.lower()) if parameter.type == "boolean" else _number(text)
    if value is None:
        raise SoireeError(f"`{name}` must be {'true or false' if parameter.type == 'boolean' else 'a number'}.")
    return value
