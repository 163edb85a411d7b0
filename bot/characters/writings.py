"""What people author about a character, whether it comes from a card, a vault or Discord."""

import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from bot.domain.base import Noun, name_key
from bot.domain.character import MAX_NAME, Passage, Portrait, Sheet, Subprompt
from bot.domain.errors import SoireeError

from .parsing import Json, complaint, respell, tidy

DEFAULT = "Default"
"""The name of a prompt or scenario that was given none."""
TALKATIVENESS = 0.5

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def clean_name(text: str) -> str:
    """A name that fits and can be typed; empty if nothing of it would show."""
    name = one_line(text)[:MAX_NAME].strip()
    shows = any(unicodedata.category(letter)[0] in "LNPS" and letter not in _BLANK_LETTERS for letter in name)
    return name if shows else ""


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return tidy("\n".join(value))
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        return tidy(str(value))
    raise ValueError("must be text")


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, value if isinstance(value, list | tuple) else [value])))


def _aliases(value: object) -> tuple[str, ...]:
    names = map(clean_name, _texts(re.split(r"[,\n]", value) if isinstance(value, str) else value))
    return tuple({name_key(name): name for name in names if name}.values())


def _pronouns(value: object) -> str:
    if isinstance(value, dict):
        # Quilltap keeps the three forms apart.
        forms = ("subject", "object", "possessive")
        value = list(map(respell(value, forms).get, forms))
    return one_line("/".join(_texts(value)))


def _talkativeness(value: object) -> float:
    try:
        number = float(str(value).strip().replace(",", ".") or TALKATIVENESS)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise ValueError("must be a number from 0 (quiet) to 1 (chatty), such as 0.5")
    return number


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_texts)]
Name = Annotated[Text, AfterValidator(clean_name)]


class Authored(Noun):
    """Read from what people typed: keys in any letter case, and null for absent."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)

    @classmethod
    def spellings(cls) -> list[str]:
        return [to_camel(field) for field in cls.model_fields]

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return respell({key: value for key, value in values.items() if value is not None}, cls.spellings())


class Properties(Authored):
    """`properties.json`."""

    name: Name = ""
    nickname: Name = ""
    aliases: Annotated[tuple[str, ...], BeforeValidator(_aliases)] = ()
    pronouns: Annotated[str, BeforeValidator(_pronouns)] = ""
    title: Annotated[Text, AfterValidator(one_line)] = ""
    talkativeness: Annotated[float, BeforeValidator(_talkativeness)] = TALKATIVENESS
    first_message: Text = ""
    alternate_greetings: Texts = ()
    group_only_greetings: Texts = ()


class Prose(Authored):
    """The fields that each have a Markdown file."""

    identity: Text = ""
    description: Text = ""
    personality: Text = ""
    manifesto: Text = ""
    appearance: Text = ""
    example_dialogues: Text = ""
    closing_note: Text = ""


class Writings(Noun):
    properties: Properties
    prose: Prose
    prompts: tuple[Passage, ...] = ()
    scenarios: tuple[Passage, ...] = ()
    subprompts: tuple[Passage, ...] = ()
    """Those read from a vault have keys; those from a card have none yet."""

    def with_properties(self, **changes: str) -> "Writings":
        return self.model_copy(update={"properties": self.properties.model_copy(update=changes)})

    def sheet(self, portrait: Portrait | None = None) -> Sheet:
        own = self.properties
        return Sheet(
            **own.model_dump(by_alias=False, exclude={"first_message", "alternate_greetings", "group_only_greetings"}),
            **self.prose.model_dump(by_alias=False),
            prompts=self.prompts,
            scenarios=self.scenarios,
            subprompts=tuple(each for each in self.subprompts if isinstance(each, Subprompt)),
            greetings=tuple(filter(None, (own.first_message, *own.alternate_greetings, *own.group_only_greetings))),
            portrait=portrait,
        )


def checked_name(text: str) -> str:
    """A name that someone typed is refused rather than cut, since they can try again."""
    if len(one_line(text)) > MAX_NAME or not clean_name(text):
        raise SoireeError(f"A name needs 1 to {MAX_NAME} visible characters. Type another.")
    return clean_name(text)


def checked_properties(typed: dict[str, str]) -> Json:
    """Typed properties as `properties.json` holds them."""
    if "name" in typed:
        checked_name(typed["name"])
    if typed.get("nickname", "").strip():
        checked_name(typed["nickname"])
    try:
        return Properties.model_validate(typed).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        raise SoireeError(complaint(error)) from error
