"""A character's tools. They reach only whom it knows of, and change nothing until its reply is saved."""

import json
from functools import cached_property
from typing import Any

from bot.domain.errors import SoireeError
from bot.domain.request import Tool, ToolCall
from bot.prompting.wording import render

from .tools import TOOLS
from .tools.bench import Bench, Misuse, Result, Spec

MOST_CALLS = 24
"""In one reply. A model with native tools can ask for any number at once."""


class Toolbox(Bench):
    _calls = 0

    @cached_property
    def offered(self) -> list[Tool]:
        specs = TOOLS.values() if self.consult else ()
        return [_tool(spec, description) for spec in specs if self._is_on(spec) and (description := spec.offer(self))]

    def _is_on(self, spec: Spec) -> bool:
        # Models answer a whisper by whispering back.
        whispers_back = spec.name == "whisper" and self.in_private
        return self.by_hand is not None or whispers_back or spec.is_on(self.brief.salon)

    async def run(self, call: ToolCall) -> Result:
        spec, names = TOOLS.get(call.name.lower()), [tool.name for tool in self.offered]
        self._calls += 1
        if self._calls > MOST_CALLS:
            return Result(render("tools", say="enough"), failed=True, fault="called too many tools")
        if spec is None or not (spec.name in names or (spec.works_unoffered and self._is_on(spec))):
            text = render("tools", say="unknown", names=names)
            return Result(text, failed=True, fault="called a tool that it does not have")
        if (texts := _texts(spec, call.arguments or {})) is None:
            text = render("tools", say="malformed", names=spec.fields)
            return Result(text, failed=True, fault="did not give a tool the JSON that it takes")
        try:
            result: Result = await spec.run(self, *texts, **_options(spec, call.arguments or {}))
        except SoireeError as error:
            result = Result(render("tools", say="failed", text=str(error)), failed=True)
            return result._replace(fault=error.fault) if isinstance(error, Misuse) else result
        return result


def _tool(spec: Spec, description: str) -> Tool:
    fields = {field: {"type": "string"} for field in (*spec.fields, *spec.optional)}
    parameters = {"type": "object", "properties": fields, "required": list(spec.fields)}
    return Tool(name=spec.name, description=description, parameters=parameters)


def _texts(spec: Spec, arguments: dict[str, Any]) -> list[str] | None:
    required = {name: value for name, value in arguments.items() if name not in spec.optional}
    # Where there is one field, it does not matter what the model calls it.
    given = required.values() if len(spec.fields) == len(required) == 1 else map(required.get, spec.fields)
    texts = [_text(each) for each in given if each is not None]
    return texts if len(texts) == len(spec.fields) and (not texts or texts[-1].strip()) else None


def _options(spec: Spec, arguments: dict[str, Any]) -> dict[str, str]:
    return {name: _text(arguments[name]) for name in spec.optional if arguments.get(name) is not None}


def _text(value: Any) -> str:
    """Models give a list, a number or an object where a text was asked for."""
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="ignore").decode()
