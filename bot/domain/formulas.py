"""The placeholders and the arithmetic of custom tools. Nothing in a tool's file is ever run as code."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

Plain = bool | int | float | str
Lookup = Callable[[str], Plain | None]

PLACEHOLDER = re.compile(r"\{\{([^{}]{1,250})\}\}")
SUBJECTS = re.compile(r"value|roll|dice|llm|(?:params|metadata|state)\..+")

_TOKEN = re.compile(
    rf"\s*(?:{PLACEHOLDER.pattern}|(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+)|(?P<truth>true|false)"
    r"""|(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?P<sign>[-+*/()]))"""
)
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_RANKS = {"(": 0, "+": 1, "-": 1, "*": 2, "/": 2, "negate": 3}
_NO_FORMULA = "is not a formula. Write it like `{{state.gold}} + 5`, and put plain words in single quotes"


class Step(NamedTuple):
    does: str
    """`push`, `look up`, or an operator."""
    what: Any = None


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def kind_of(value: Any) -> str | None:
    """None for a list, an object or nothing."""
    return "number" if is_number(value) else {str: "string", bool: "boolean"}.get(type(value))


def tidied(number: float) -> int | float:
    return int(number) if number == int(number) and abs(number) < 1e15 else number


def nearest(number: float) -> int:
    """Halves go up, where Python's would go to the even number."""
    return math.floor(number + 0.5)


def shown(value: Plain) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else str(tidied(round(value, 4)))


def filled(template: str, look_up: Lookup, quote: Callable[[str, str], str] = lambda _, text: text) -> str:
    """In one pass, so that a value is never read as a template. What is unknown stays as it was written."""

    def fill(found: re.Match[str]) -> str:
        value = look_up(name := found[1].strip())
        return found[0] if value is None else quote(name, shown(value))

    return PLACEHOLDER.sub(fill, template)


def parse(formula: str) -> tuple[Step, ...]:
    """In postfix order, so that no depth of brackets needs recursion."""
    steps: list[Step] = []
    waiting: list[str] = []
    position, wants_value, formula = 0, True, formula.strip()

    def unwind(rank: int) -> None:
        while waiting and _RANKS[waiting[-1]] >= rank:
            steps.append(Step(waiting.pop()))

    while token := _TOKEN.match(formula, position):
        position, sign = token.end(), token["sign"]
        if wants_value and not sign:
            steps.append(_value(token))
            wants_value = False
        elif wants_value and sign in "(-":
            waiting.append("negate" if sign == "-" else sign)
        elif not wants_value and sign in _ARITHMETIC:
            unwind(_RANKS[sign])
            waiting.append(sign)
            wants_value = True
        elif not wants_value and sign == ")" and "(" in waiting:
            unwind(1)
            waiting.pop()
        else:
            raise ValueError(_NO_FORMULA)
    unwind(1)
    if position < len(formula) or wants_value or waiting:
        raise ValueError(_NO_FORMULA)
    return tuple(steps)


def _value(token: re.Match[str]) -> Step:
    if token["number"]:
        return Step("push", float(token["number"]))
    if token["truth"]:
        return Step("push", token["truth"] == "true")
    if token["text"]:
        return Step("push", re.sub(r"\\(.)", r"\1", token["text"][1:-1]))
    if not SUBJECTS.fullmatch(name := token[1].strip()):
        raise ValueError("has a placeholder that is none of value, roll, dice, llm, params.…, metadata.… and state.…")
    return Step("look up", name)


def evaluate(steps: tuple[Step, ...], look_up: Lookup) -> Plain | None:
    """None if something is missing, is of the wrong type or is divided by zero."""
    stack: list[Any] = []
    for does, what in steps:
        if does == "negate":
            value = _apply("-", 0, stack.pop())
        elif does in _ARITHMETIC:
            right = stack.pop()
            value = _apply(does, stack.pop(), right)
        else:
            value = look_up(what) if does == "look up" else what
        if not kind_of(value):
            return None
        stack.append(value)
    result: Plain = tidied(stack[0]) if is_number(stack[0]) else stack[0]
    return result


def _apply(sign: str, left: Any, right: Any) -> Any:
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        return shown(left) + shown(right)
    if is_number(left) and is_number(right) and (right or sign != "/"):
        return _ARITHMETIC[sign](float(left), float(right))
    return None
