"""Reading a `.tool.json` file. Each fault is named by its field, as in `outcomes[2].when.gte`."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NoReturn, get_args

from bot.domain import formulas
from bot.domain.custom_tool import (
    Comparison,
    Condition,
    Consultation,
    CustomTool,
    Effect,
    FromParameter,
    FromState,
    Operand,
    Outcome,
    Parameter,
    Span,
    Verdict,
)
from bot.domain.errors import SoireeError
from bot.domain.formulas import Step, is_number, kind_of
from bot.domain.state import Keys, is_reserved, keys_of

from .limits import Unreadable
from .parsing import parse_json, respell, tidy

LARGEST = 200_000
TOO_LARGE = f"It is over the limit of {LARGEST // 1000} kB for a tool. Check that it is the right file."

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}")
_DICE = re.compile(r"([0-9]{0,3})d([0-9]{1,4})(?:\s*[+-]\s*([0-9]{1,4}))?")
_ORDER = ("gt", "gte", "lt", "lte")
_NUMERIC = (*_ORDER, "eq", "neq")
_RELATIONS = (*_NUMERIC, "contains", "ncontains")
_TOP = (
    *("name", "title", "chipLabel", "description", "disabled", "availableWhen", "withheldWhen", "revealOdds"),
    *("defaultVisibility", "parameters", "roll", "llm", "effects", "outcomes"),
)


class _Field:
    """A value, and where it stands in the file. A null counts as left out."""

    def __init__(self, value: Any, place: str = "") -> None:
        self.value, self.place = value, place

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "_Field":
        return _Field((self.value or {}).get(key), f"{self.place}.{key[:64]}".removeprefix("."))

    def refuse(self, why: str) -> NoReturn:
        raise Unreadable(f"`{' '.join(self.place.replace('`', '').split())}` {why}.")

    def must(self, holds: object, be: str) -> None:
        if not holds:
            self.refuse(f"must be {be}" if self else f"is missing. It must be {be}")

    def entries(self, most: int = 64) -> dict[str, "_Field"]:
        self.must(
            not self or (isinstance(self.value, dict) and len(self.value) <= most), f"an object of up to {most} keys"
        )
        return {key: self[key] for key in self.value or () if self[key]}

    def of(self, *known: str, strict: bool = True) -> "_Field":
        """An object with these keys, in any letter case."""
        self.must(isinstance(self.value, dict), "an object, in `{` and `}`")
        respelled = _Field(respell(self.value, known), self.place)
        for key in respelled.value:
            if strict and key not in known and respelled[key]:
                respelled[key].refuse(f"is not known here. Use {', '.join(known)}")
        return respelled

    def items(self, least: int, most: int) -> list["_Field"]:
        items = self.value if self else []
        self.must(isinstance(items, list) and least <= len(items) <= most, f"a list of {least} to {most} entries")
        return [_Field(item, f"{self.place}[{index}]") for index, item in enumerate(items)]

    def text(self, longest: int, *, required: bool = True) -> str:
        text = tidy(self.value) if isinstance(self.value, str) else None if self else ""
        self.must(text is not None and required <= len(text) <= longest, f"a text of 1 to {longest:,} characters")
        return text or ""

    def one_of(self, choices: Collection[str], default: str | None = None) -> Any:
        choice = str(self.value).strip().lower() if self else default
        self.must(choice in choices, f"one of {', '.join(choices)}")
        return choice

    def flag(self, default: bool = False) -> bool:
        self.must(not self or isinstance(self.value, bool), "true or false")
        return bool(self.value) if self else default

    def number(self) -> Any:
        self.must(not self or is_number(self.value), "a number")
        return self.value

    def keys(self, path: str) -> Keys:
        try:
            return keys_of(path)
        except SoireeError as error:
            self.refuse(f"is no key of the state. {str(error).removesuffix('.')}")


def read_tool(content: bytes) -> CustomTool:
    if len(content) > LARGEST:
        raise Unreadable(TOO_LARGE)
    return _Reader(_Field(parse_json(content)).of(*_TOP, strict=False)).tool()


def _name(field: _Field, name: str) -> str:
    field.must(_NAME.fullmatch(name), "a name of up to 64 small letters, digits, `_` and `-`, starting with a letter")
    return name


class _Reader:
    def __init__(self, top: _Field) -> None:
        self.top = top
        self.parameters: dict[str, Parameter] = {}

    def tool(self) -> CustomTool:
        top = self.top
        name = _name(top["name"], top["name"].text(64).lower())
        declared = top["parameters"].entries(8).items()
        self.parameters = {_name(each, key.lower()): self._parameter(each) for key, each in declared}
        if top["availableWhen"] and top["withheldWhen"]:
            top["withheldWhen"].refuse("cannot go with `availableWhen`. Keep one of them")
        return CustomTool(
            name=name,
            title=top["title"].text(80, required=False) or re.sub("[_-]+", " ", name).title(),
            label=top["chipLabel"].text(160, required=False),
            description=" ".join(top["description"].text(500).split()),
            disabled=top["disabled"].flag(),
            available_when=self._gate(top["availableWhen"]),
            withheld_when=self._gate(top["withheldWhen"]),
            reveals_odds=top["revealOdds"].flag(True),
            secret=top["defaultVisibility"].one_of(("public", "whisper"), "public") == "whisper",
            parameters=self.parameters,
            roll=self._roll(top["roll"]),
            consultation=self._consultation(top["llm"]) if top["llm"] else None,
            outcomes=self._outcomes(top["outcomes"].items(1, 32)),
            effects=tuple(map(self._effect, top["effects"].items(0, 16))),
        )

    def _parameter(self, field: _Field) -> Parameter:
        field = field.of("type", "default", "description", "min", "max", strict=False)
        kind = field["type"].one_of(("number", "integer", "string", "boolean"))
        default = self._operand(field["default"], "number" if kind == "integer" else kind)
        least, most = field["min"].number(), field["max"].number()
        if least is not None and most is not None:
            field["max"].must(least <= most, "at least `min`")
        return Parameter(kind, default, " ".join(field["description"].text(500, required=False).split()), least, most)

    def _operand(self, field: _Field, kind: str | None) -> Operand:
        """Of that kind, if one is given."""
        operand: Operand = field.value
        found = kind_of(operand)
        if isinstance(field.value, dict) and (reference := field.of("$param", "$state", "fallback"))["$param"]:
            operand = FromParameter(name := reference["$param"].text(64).lower())
            found = self._kind_of_parameter(reference["$param"], name)
        elif isinstance(field.value, dict):
            fallback, path = reference["fallback"], reference["$state"]
            fallback.must(found := kind_of(fallback.value), "a number, a text, true or false")
            operand = FromState(path.keys(path.text(200)), fallback.value)
        field.must(found and kind in (None, found), f"a {kind or 'number, string or boolean'}")
        return operand

    def _kind_of_parameter(self, field: _Field, name: str) -> str:
        field.must(name in self.parameters, "one of the tool's `parameters`")
        return self.parameters[name].type.replace("integer", "number")

    def _roll(self, field: _Field) -> str | Span:
        if isinstance(field.value, str):
            dice = _DICE.fullmatch(field.value.strip().lower())
            fits = dice and 1 <= int(dice[1] or 1) <= 100 and 2 <= int(dice[2]) <= 1000 and int(dice[3] or 0) <= 1000
            field.must(fits, "dice like `3d6+2`: up to 100 dice of 2 to 1,000 sides, and up to 1,000 added")
            return "".join(field.value.lower().split())
        span = field.of(*Span._fields) if field else field
        bounds = {key: self._operand(span[key], "number") for key in Span._fields[:-1] if span[key]}
        return Span(**bounds, round=span["round"].flag())

    def _consultation(self, field: _Field) -> Consultation:
        field = field.of("prompt", "errorMessage", "maxOutput")
        longest = field["maxOutput"].number() if field["maxOutput"] else 8000
        field["maxOutput"].must(1 <= longest <= 100_000, "from 1 to 100,000")
        return Consultation(field["prompt"].text(4000), field["errorMessage"].text(1000), int(longest))

    def _outcomes(self, rows: list[_Field]) -> tuple[Outcome, ...]:
        outcomes: list[Outcome] = []
        for row in (each.of("when", "message", "state") for each in rows):
            when, is_last = row["when"], len(outcomes) == len(rows) - 1
            if is_last:
                when.must(when.value is True, "`true` in the last outcome, so that every roll lands somewhere")
            else:
                when.must(isinstance(when.value, dict), 'a test such as `{"gte": 10}`. Only the last is `true`')
            condition = () if is_last else self._condition(when)
            outcomes.append(Outcome(condition, row["message"].text(1000), row["state"].one_of(get_args(Verdict))))
        return tuple(outcomes)

    def _effect(self, field: _Field) -> Effect:
        field = field.of("when", "target", "value")
        target, value = field["target"], field["value"]
        root, _, path = target.text(200).partition(".")
        target.must(root.lower() in ("state", "metadata") and path, "like `state.gold` or `metadata.title`")
        keys = target.keys(path) if root.lower() == "state" else (path,)
        if is_reserved(keys):
            target.refuse("has a key that starts with `_`, which only game masters may change")
        value.must(kind_of(value.value), "a number, true, false or a formula")
        try:
            formula = formulas.parse(value.text(500)) if isinstance(value.value, str) else (Step("push", value.value),)
        except ValueError as error:
            value.refuse(str(error))
        for does, name in formula:
            if does == "look up" and name.startswith("params.") and name[7:].lower() not in self.parameters:
                value.refuse("uses a parameter that is not among the tool's `parameters`")
        when = self._condition(field["when"], "outcome") if field["when"] else ()
        return Effect(when, root.lower() == "metadata", keys, formula)

    def _gate(self, field: _Field) -> Condition:
        if not field:
            return ()
        condition = self._condition(field.of("metadata"))
        field.must(
            all(kind_of(each.operand) for each in condition), "a test on plain values, without `$param` or `$state`"
        )
        return condition

    def _condition(self, field: _Field, *further: str) -> Condition:
        field = field.of(*_NUMERIC, "roll", "params", "metadata", "llm", *further)
        found = list(self._comparisons(field, "value", "number"))
        if field["roll"]:
            found += self._tests(field["roll"].of(*_NUMERIC), "roll", "number")
        for name, tests in field["params"].entries().items():
            kind = self._kind_of_parameter(tests, name.lower())
            found += self._tests(tests.of(*_RELATIONS), f"params.{name.lower()}", kind)
        for key, tests in field["metadata"].entries().items():
            found += self._tests(tests.of(*_RELATIONS), f"metadata.{key}", None)
        if field["llm"]:
            if not self.top["llm"]:
                field["llm"].refuse("tests an answer, but the tool has no `llm` block to ask for one")
            tests = field["llm"].of(*_RELATIONS, "ok")
            found += [Comparison("ok", "eq", tests["ok"].flag())] if tests["ok"] else []
            found += (self._comparisons if tests["ok"] else self._tests)(tests, "llm", None)
        if field["outcome"]:
            verdicts = field["outcome"].of("eq", "neq").entries()
            field["outcome"].must(verdicts, 'a test such as `{"eq": "success"}`')
            found += [Comparison("outcome", key, each.one_of(get_args(Verdict))) for key, each in verdicts.items()]
        field.must(found, "an object with at least one test")
        return tuple(found)

    def _tests(self, field: _Field, subject: str, kind: str | None) -> list[Comparison]:
        field.must(found := list(self._comparisons(field, subject, kind)), 'a test such as `{"eq": 1}`')
        return found

    def _comparisons(self, field: _Field, subject: str, kind: str | None) -> Iterator[Comparison]:
        """`kind` is the subject's, where that is known before the roll."""
        for relation in filter(field.__getitem__, _RELATIONS):
            needed = "number" if relation in _ORDER else kind if relation in _NUMERIC else "string"
            if kind not in (None, needed):
                field[relation].refuse(f"cannot test a {kind}")
            field[relation].must(relation in _NUMERIC or field[relation].value != "", "a text that is not empty")
            yield Comparison(subject, relation, self._operand(field[relation], needed))
