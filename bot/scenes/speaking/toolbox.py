"""A character's tools. They reach only whom it knows of, and change nothing until its reply is saved."""

import json
from functools import cached_property
from typing import Any

from bot.domain.errors import SoireeError
from bot.domain.request import Tool, ToolCall
from bot.prompting.wording import render

from .tools import TOOLS
from .tools.bench import Bench, Result, Spec


class Toolbox(Bench):
    @cached_property
    def offered(self) -> list[Tool]:
        specs = TOOLS.values() if self.consult else ()
        return [_tool(spec, description) for spec in specs if (description := spec.offer(self))]

    async def run(self, call: ToolCall) -> Result:
        spec, names = TOOLS.get(call.name.lower()), [tool.name for tool in self.offered]
        if spec is None or not (spec.works_unoffered or spec.name in names):
            return Result(render("tools", say="unknown", names=names), failed=True)
        if (texts := _texts(spec, call.arguments or {})) is None:
            return Result(render("tools", say="malformed", names=spec.fields), failed=True)
        try:
            result: Result = await spec.run(self, *texts, **_options(spec, call.arguments or {}))
        except SoireeError as error:
            return Result(render("tools", say="failed", text=str(error)), failed=True)
        return result


def _tool(spec: Spec, description: str) -> Tool:
    fields = {field: {"type": "string"} for field in (*spec.fields, *spec.optional)}
    parameters = {"type": "object", "properties": fields, "required": list(fields)}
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
