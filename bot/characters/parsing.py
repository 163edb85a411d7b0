"""Text and JSON as people save them, and errors that name the file."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from bot.domain.errors import BrokenFile

from .limits import Unreadable, check_depth, too_deep

Json = dict[str, Any]

_MAX_INDENTED = 250_000
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_KEY_NOISE = re.compile(r"[\s_-]")


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Report whatever is wrong inside the block as this file's fault."""
    try:
        yield
    except Unreadable as error:
        raise BrokenFile(file, str(error)) from error
    except ValidationError as error:
        raise BrokenFile(file, f"{complaint(error)} Correct it and try again.") from error
    except OSError as error:
        # The error's full text would give away the machine's path.
        cause = error.strerror or "no reason given"
        raise BrokenFile(file, f"The system refused it ({cause}). Ask the operator to check the vault.") from error


def complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    reason = first["ctx"]["error"] if first["type"] == "value_error" else f"is wrong ({first['msg']})"
    return f"`{field}` {reason}."


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from error


def tidy(text: str) -> str:
    return text.replace("\ufeff", "").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip()


def parse_json(data: bytes) -> Json:
    """An empty file counts as an empty object."""
    text = decode(data)
    try:
        # Not strict, since people who edit a greeting by hand press Enter inside the quotes.
        value = json.loads(text if text.strip() else "{}", strict=False, parse_constant=lambda _: None)
    except RecursionError as error:
        raise too_deep() from error
    except json.JSONDecodeError as error:
        raise Unreadable(
            f"It is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Check the quotes, commas and brackets there."
        ) from error
    except ValueError as error:
        raise Unreadable("It holds a number with thousands of digits. Remove that number.") from error
    check_depth(value)
    if _ESCAPED_SURROGATE.search(text):
        # JavaScript editors cut emoji in half, and half of one cannot be saved or sent.
        value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise Unreadable("It must hold one JSON object, in `{` and `}`. Check that it is the right file.")
    return value


def dump_json(value: Json) -> bytes:
    text = json.dumps(value, ensure_ascii=False)
    # Indenting is slow, and can make a deeply nested file a hundred times larger.
    if len(text) <= _MAX_INDENTED:
        text = json.dumps(value, ensure_ascii=False, indent=2)
    return f"{text}\n".encode()


def respell(mapping: Json, known: Iterable[str]) -> Json:
    """Spell known keys our way, whatever their case and separators; other keys stay as they are."""
    spellings = {_KEY_NOISE.sub("", key).casefold(): key for key in known}
    respelled: Json = {}
    for key, value in mapping.items():
        ours = spellings.get(_KEY_NOISE.sub("", key).casefold(), key)
        respelled[key if ours in mapping or ours in respelled else ours] = value
    return respelled
