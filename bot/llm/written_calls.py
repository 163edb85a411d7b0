"""Tool calls that are written in a reply: in the form that we ask for, and in those that models use instead."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import json_repair
import regex

from bot.domain.markup import code_finder
from bot.domain.naming import any_of
from bot.domain.prose import stitch
from bot.domain.request import ToolCall

MOST_CALLS = 16
"""A model that writes more is stuck in a loop, and the rest of its reply is dropped."""
_LONGEST_REPAIR = 8000

_Call = tuple[str, dict[str, Any] | None]

_TAGS = r"(?:tool|function)(?:\\?[_-]?(?:calls?|use|code|request))?|invoke"
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "action_input")
_QUOTE = "[\"'“”]"
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.|(?<=\w)'(?=\w))*+'|“[^”]*+”"""
_PAIR = regex.compile(
    rf"[\s,]*+(?:(?P<key>\w++)\s*+[=:]\s*+)?(?P<value>{_STRING}|(?(key)[\w.-]++|(?!)))(?=[\s,)/>\]]|\Z)", regex.DOTALL
)
_ELEMENT = regex.compile(
    r"<(?:param(?:eter)?(?:=| name=)\"?(?P<key>\w++)\"?|arg_key>(?P<key>\w++)</arg_key>\s*+<arg_value|(?P<key>\w++))>"
    r"(?P<value>(?:[^<]|<(?![\w/]))*+)(?=</|<param|\Z)"
)
_BRACKET = regex.compile(rf"(?<!\w)(?:{_STRING})|(?P<open>[{{\[(])|(?P<close>[}}\])])|(?P<stray>[\"“])", regex.DOTALL)
_HEAD_END = regex.compile(r"\s*+(?P<empty>/)?\\?[>\]]")
_LEADING_NAME = regex.compile(r"\s*+(?P<name>\w++)(?:\[CALL_ID\]\w++)?(?:\[ARGS\])?\s*+(?=[{(<])")
_PADDING = regex.compile(r"\s*+(?:```\w*+\s*+)?")
_LINE_END = regex.compile(r"[^\w\n\"]*+(?:\n|\Z)")
_WRAPPING = regex.compile(r"(?r)(?P<marks>```)[\w-]*+\s*+(?:\[\s*+)?|(?<!\S)(?P<marks>[`*_|]{1,3}+|\[)")
_UNWRAPPING = regex.compile(r"[\s\]]*?(?P<marks>```)|(?P<marks>[`*_|]{1,3}+|\])")


def write(call: ToolCall) -> str:
    """The form that we ask for."""
    return f'<tool name="{call.name}">{json.dumps(call.arguments or {}, ensure_ascii=False)}</tool>'


def take(text: str, tools: Sequence[str] = ("whisper",)) -> tuple[str, list[ToolCall]]:
    """The text without its calls, and the calls. Looser forms count for the tools that are named."""
    if not any(sign in text for sign in "<[{("):
        return text, []
    openings, boundaries = _patterns(frozenset(tools))
    in_code = code_finder(text)
    gaps: list[tuple[int, int]] = []
    calls: list[_Call] = []
    position = search_from = 0
    while len(calls) < MOST_CALLS and (opening := openings.search(text, search_from)):
        search_from = opening.end()
        if opening["unknown"] and in_code(opening.start()):
            continue
        found, end = _read(text, opening, boundaries)
        between = text[position : opening.start()]
        # Calls that follow each other are one gap, so that a fence around them all is seen as such.
        if gaps and not between.strip(" \r\n\t,;"):
            gaps[-1] = (gaps[-1][0], end)
        else:
            gaps.append((opening.start(), end))
        calls += found
        position = search_from = end
    if not gaps:
        return text, []
    if len(calls) >= MOST_CALLS:
        gaps[-1] = (gaps[-1][0], len(text))
    calls = [(name, given) for name, given in calls if not _is_our_example(given)]
    # Nine letters and digits, the only ids that Mistral accepts.
    numbered = [ToolCall(id=f"call{n:05}", name=name, arguments=given) for n, (name, given) in enumerate(calls)]
    return _without(text, gaps), numbered[:MOST_CALLS]


def _is_our_example(arguments: dict[str, Any] | None) -> bool:
    """Small models copy it from their prompt, and to have that mended would cost another call."""
    return all(value in ("…", "...") for value in arguments.values()) if arguments else False


def read_arguments(written: Any) -> dict[str, Any] | None:
    """The JSON object, mended if need be."""
    # Some models encode it twice.
    for _ in range(2):
        if isinstance(written, str):
            written = _loads(written)
    return written if isinstance(written, dict) else None


@lru_cache(maxsize=32)
def _patterns(tools: frozenset[str]) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """Where a call starts; and where a tag starts or ends."""
    tool = any_of(tools)
    tag = (
        rf"\\?<(?:(?P<tag>{_TAGS})(?:[=:] ?{_QUOTE}?(?P<name>\w++){_QUOTE}?)?|(?P<tag>(?P<name>{tool})))(?=[\s/>{{]|\Z)"
        r"|\[(?P<tag>tool(?= name=)|tool\\?_(?:calls?|request)(?=\]|\Z))"
    )
    closer = rf"(?P<closer>\\?</(?:{_TAGS}|{tool})(?:\s?\\?>|\Z)|\[(?:/|end_)(?:{_TAGS})\])"

    def key(*names: str) -> str:
        return rf"{_QUOTE}?\b(?:{'|'.join(names)}){_QUOTE}?\s*+:\s*+"

    near = r"[^{}]{0,80}?"
    plainly_a_call = (
        rf"{near}{key(*_NAME_KEYS)}{_QUOTE}(?:{tool}{_QUOTE}|\w++{_QUOTE}\s*+,\s*+{key(*_ARGUMENT_KEYS)})",
        rf"{near}{key('function', 'function_call', 'tool_calls?', tool)}[{{\[]",
        rf"\s*+{key(*_ARGUMENT_KEYS)}\{{",
        rf"\s*+{key('to')}{near}{key('message')}",
        rf"\s*+{key('message')}[^{{}}]{{0,2000}}?{key('to')}",
    )
    openings = (
        tag,
        closer,
        rf"(?P<json>)(?:\[\s*+)?\{{(?={'|'.join(plainly_a_call)})",
        rf"\b(?:print\()?(?:(?:functions|tools|default_api)\.)?(?P<name>{tool})"
        rf"(?= ?\(\s*+(?:\w++\s*+=|\w++:\s*+{_QUOTE}|\{{)|\({_QUOTE}|:?\s*+\{{\s*+{_QUOTE})",
        rf"(?<![^\n])(?P<unknown>(?P<name>[a-z_]++))(?=\(\w++ ?= ?{_QUOTE})",
    )
    return regex.compile("|".join(openings), regex.IGNORECASE), regex.compile(f"{tag}|{closer}", regex.IGNORECASE)


def _read(text: str, opening: regex.Match[str], boundaries: regex.Pattern[str]) -> tuple[list[_Call], int]:
    """The calls that start here, and where they end."""
    if opening["closer"]:
        return [], opening.end()
    if opening["tag"]:
        return _read_tag(text, opening, boundaries)
    start = opening.start() if opening["json"] is not None else opening.end() + text.startswith(":", opening.end())
    end = _end_of_brackets(text, start) or len(text)
    calls = _read_body(opening["name"] or "", text[start:end])
    return calls, end + (opening[0].startswith("print(") and text.startswith(")", end))


def _read_tag(text: str, opening: regex.Match[str], boundaries: regex.Pattern[str]) -> tuple[list[_Call], int]:
    attributes, start = _pairs(text, opening.end())
    name = str(opening["name"] or attributes.pop("name", ""))
    if head := _HEAD_END.match(text, start):
        start = head.end()
    whole = start if head and head["empty"] else _end_of_brackets(text, start)
    boundary = boundaries.search(text, whole or start)
    if boundary and boundary["closer"] and not (head and head["empty"]):
        body, end = text[start : boundary.start()], boundary.end()
    else:
        # Left open, it ends with its arguments if they are whole, and otherwise nothing after it can be trusted.
        whole = whole or (start if head and "message" in attributes else None)
        end = whole or (boundary.start() if boundary else len(text))
        body = text[start:end]
    if not name and not body.strip():
        return [], end  # It only wraps other tags.
    if not head and not body.lstrip().startswith("{"):
        return [(name, None)], end
    if not attributes and body.strip():
        return _read_body(name, body), end
    inner = read_arguments(body) if body.lstrip().startswith("{") else {"message": body.strip()} if body.strip() else {}
    return [(name, None) if inner is None else _unpack(name, inner | attributes)], end


def _read_body(name: str, body: str) -> list[_Call]:
    body = body[_skip(_PADDING, body, 0) :].rstrip("` \n")
    if leading := _LEADING_NAME.match(body):
        name, body = name or leading["name"], body[leading.end() :]
    if body.startswith("("):
        if not body[1:].lstrip().startswith("{"):
            pairs, end = _pairs(body, 1)
            return [(name, pairs if body[end:].strip(" \n,") == ")" else None)]
        body = body[1:].removesuffix(")")
    if body.startswith("<"):
        elements = {element["key"]: element["value"].strip() for element in _ELEMENT.finditer(body)}
        return [_unpack(name, elements) if elements else (name, None)]
    read = _loads(body)
    if isinstance(read, dict):
        read = read.get("tool_calls", read)
    listed = read if isinstance(read, list) else [read]
    return [_unpack(name, each) for each in listed if isinstance(each, dict)] or [(name, None)]


def _unpack(name: str, fields: dict[str, Any]) -> _Call:
    """Finds the name and the arguments, however they are nested."""
    for key in ("function", "function_call", "tool_call"):
        if isinstance(fields.get(key), dict):
            fields = fields[key]
    if not name:
        if key := next((key for key in _NAME_KEYS if isinstance(fields.get(key), str)), ""):
            name = fields.pop(key)
        elif len(fields) == 1 and isinstance(inner := next(iter(fields.values())), dict):
            name, fields = next(iter(fields)), inner
        elif {"to", "message"} <= fields.keys():
            name = "whisper"
    nested = next((key for key in _ARGUMENT_KEYS if key in fields), None)
    return name, read_arguments(fields[nested]) if nested else fields


def _pairs(text: str, position: int) -> tuple[dict[str, Any], int]:
    """Attributes or keyword arguments, and where they end. Values without a key are a whisper's."""
    pairs: dict[str, Any] = {}
    while pair := _PAIR.match(text, position):
        value = pair["value"]
        quoted = value[0] in "\"'“"
        value = value[1:-1].replace("\\'", "'") if quoted else value
        with suppress(ValueError):
            value = json.loads(f'"{value}"' if quoted else value, strict=False)
        pairs[pair["key"] or ("message" if pairs else "to")] = value
        position = pair.end()
    return pairs, position


def _end_of_brackets(text: str, position: int) -> int | None:
    """Where the arguments that start here end, if that is beyond doubt."""
    position = _skip(_LEADING_NAME, text, _skip(_PADDING, text, position))
    if not text.startswith(("{", "[", "("), position):
        return None
    depth = 0
    for token in _BRACKET.finditer(text, position):
        if token["stray"]:
            return None
        depth += bool(token["open"]) - bool(token["close"])
        if not depth:
            written = text[position : token.end()]
            return token.end() if _is_well_formed(written) or _LINE_END.match(text, token.end()) else None
    return None


def _is_well_formed(written: str) -> bool:
    if written.startswith("(") and _pairs(written, 1)[1] == len(written) - 1:
        return True
    with suppress(ValueError, RecursionError):
        return json.loads(written.strip("()"), strict=False) is not None
    return False


def _loads(written: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(written, strict=False)
    if len(written) <= _LONGEST_REPAIR:
        with suppress(ValueError, RecursionError):
            return json_repair.loads(written, skip_json_loads=True)
    return None


def _without(text: str, gaps: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for gap in gaps:
        start, end = _with_wrapping(text, *gap, position)
        kept.append(text[position:start])
        position = end
    return stitch([*kept, text[position:]])


def _with_wrapping(text: str, start: int, end: int, floor: int) -> tuple[int, int]:
    """Takes in a fence or marks that would be left around nothing."""
    before = _WRAPPING.match(text, max(floor, start - 40), start)
    if not before:
        return start, end
    after = _UNWRAPPING.match(text, end)
    if after and after["marks"] == before["marks"].replace("[", "]"):
        return before.start(), after.end()
    return (before.start(), end) if end == len(text) else (start, end)


def _skip(pattern: regex.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
