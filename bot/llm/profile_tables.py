"""Reads profiles.toml as it is written, and explains its mistakes without quoting a value, which may be a key."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, ConfigDict, Field, HttpUrl, ValidationError
from pydantic_core import ErrorDetails

from bot.domain.base import Noun, name_key
from bot.domain.errors import BrokenFile

COURIER: Final = "courier"
IMAGE: Final = "image"
_IMAGE_ONLY = {"size", "quality", "usd_per_image"}
_IMAGE_TAKES = {"model", "api_base", "api_key_env", "timeout", *_IMAGE_ONLY}

Price = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Penalty = Annotated[float, Field(ge=-2, le=2)]

_ADVICE = {
    "model": 'must be a name in quotes without spaces, such as "anthropic/claude-sonnet-5"',
    "api_base": 'must be an address in quotes that starts with http:// or https://, such as "http://localhost:8080/v1"',
    "api_key_env": 'must be the name of a variable in capitals, such as "MY_SERVER_KEY". The key itself goes in .env',
    "size": 'must be a width and a height in quotes, such as "1024x1024"',
}


class Sampling(Noun):
    """Named as providers name them. None leaves the choice to the provider."""

    temperature: Annotated[float, Field(ge=0, le=5)] | None = None
    top_p: Share | None = None
    top_k: Annotated[int, Field(ge=0)] | None = None
    min_p: Share | None = None
    presence_penalty: Penalty | None = None
    frequency_penalty: Penalty | None = None
    repetition_penalty: Annotated[float, Field(gt=0)] | None = None
    repeat_penalty: Annotated[float, Field(gt=0)] | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high"] | None = None


class Table(Sampling):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, str_strip_whitespace=True)

    transport: Literal["api", "courier"] | None = None
    model: Annotated[str, Field(pattern=r"^\S+$")] | None = None
    api_base: HttpUrl | None = None
    api_key_env: Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")] | None = None
    context_tokens: Annotated[int, Field(ge=1024)] | None = None
    max_reply_tokens: Annotated[int, Field(ge=1)] | None = None
    reasoning_tokens: Annotated[int, Field(ge=0)] | None = None
    timeout: Annotated[float, Field(gt=0, le=3600)] | None = None
    vision: bool | None = None
    native_tools: bool | None = None
    mature: bool | None = None
    input_usd_per_million: Price | None = None
    output_usd_per_million: Price | None = None
    fallback: Annotated[str, Field(min_length=1)] | None = None
    size: Annotated[str, Field(pattern=r"^(\d+[xX]\d+|auto)$"), AfterValidator(str.lower)] | None = None
    quality: Annotated[str, Field(min_length=1), AfterValidator(str.lower)] | None = None
    usd_per_image: Price | None = None


def read_tables(path: Path) -> dict[str, Table]:
    """The file's tables by name; none if there is no file."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        names = [name_key(name) for name in document]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two profiles are called [{twice}], letter case aside. Rename one.")
        return {name.strip(): _table(name, values) for name, values in document.items()}
    except FileNotFoundError:
        return {}
    except OSError as error:
        cause = f"it cannot be read ({error.strerror}). Check that it is a file and that Soirée's user may read it."
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text. Save it again with the encoding UTF-8."
    except RecursionError:
        cause = "its brackets are nested too deeply. Each setting takes one plain value."
    except tomllib.TOMLDecodeError as error:
        cause = (
            f"it is not valid TOML: {error}. Put text in straight quotes, write numbers like 16000 or 0.8 "
            "and switches as true or false, and give each profile and setting once."
        )
    except ValueError as error:
        cause = str(error)
    raise BrokenFile(str(path), cause)


def _table(name: str, values: Any) -> Table:
    if not isinstance(values, dict):
        raise ValueError(f"`{name}` is not a profile. Put settings under a heading in single brackets, like [default].")
    # Discord shows a profile's name as a choice, and takes at most 100 characters for one.
    if not 0 < len(name.strip()) <= 100:
        raise ValueError("a profile's name takes 1 to 100 characters. Rename the one that does not.")
    try:
        table = Table.model_validate(values)
    except ValidationError as error:
        raise ValueError(f"in [{name}], " + " Also, ".join(_explain(name, each) for each in error.errors())) from None
    if name_key(name) == IMAGE and (unused := sorted(table.model_fields_set - _IMAGE_TAKES)):
        raise ValueError(
            f"[{name}] makes pictures, and has no use for `{unused[0]}`. Remove it, or rename the profile."
        )
    if name_key(name) != IMAGE and (unused := sorted(table.model_fields_set & _IMAGE_ONLY)):
        raise ValueError(f"in [{name}], `{unused[0]}` is for pictures. Move it to the profile [{IMAGE}].")
    if name_key(name) == COURIER and table.transport is None:
        table = table.model_copy(update={"transport": COURIER})
    if table.transport == COURIER and (unused := sorted(table.model_fields_set - {"transport", "context_tokens"})):
        raise ValueError(
            f"[{name}] goes by Courier, which has no use for `{unused[0]}`. Remove it, or rename the profile."
        )
    if name_key(name) == COURIER and table.transport != COURIER:
        raise ValueError(f"the name [{name}] is the Courier's. Call this profile something else.")
    if (table.input_usd_per_million is None) != (table.output_usd_per_million is None):
        raise ValueError(f"in [{name}], give both `input_usd_per_million` and `output_usd_per_million`, or neither.")
    return table


def _explain(name: str, error: ErrorDetails) -> str:
    key = str(error["loc"][0])
    if error["type"] != "extra_forbidden":
        return f"`{key}` {_ADVICE.get(key) or re.sub(r'^(Input|String) ', '', error['msg'])}{_about_quotes(error)}."
    if isinstance(error["input"], dict):
        return f'`{key}` is a table inside a profile. If the dot is part of the name, write ["{name}.{key}"].'
    if key.lower() in ("api_key", "key", "token"):
        return f"`{key}` does not belong in this file. Put the key in .env and name its variable with `api_key_env`."
    if near := difflib.get_close_matches(key.lower(), Table.model_fields, n=1):
        return f"`{key}` is not a setting. Did you mean `{near[0]}`?"
    return f"`{key}` is not a setting. These are: {', '.join(sorted(Table.model_fields))}."


def _about_quotes(error: ErrorDetails) -> str:
    quoted = isinstance(error["input"], str) and error["type"] in ("int_type", "float_type", "bool_type")
    return ", without quotes" if quoted else ""
