"""The form that the staff's model fills in, read as leniently as small models need."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

import json_repair
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator
from pydantic.json_schema import GenerateJsonSchema

from bot.domain.asides import defuse
from bot.domain.errors import SoireeError
from bot.domain.request import clip
from bot.llm.cleaning import strip_reasoning


class Garbled(SoireeError):
    def __init__(self) -> None:
        super().__init__("The staff's model did not answer in the form that it was asked for.")


def _tidy(tokens: int, text: str) -> str:
    """On one line, so that it cannot pose as a line of the story wherever it is quoted."""
    return clip(defuse(" ".join(text.encode(errors="ignore").decode().replace("\0", "").split())), tokens)


Name = Annotated[str, AfterValidator(partial(_tidy, 100))]
Phrase = Annotated[str, AfterValidator(partial(_tidy, 50))]
Sentence = Annotated[str, AfterValidator(partial(_tidy, 150))]
Paragraph = Annotated[str, AfterValidator(partial(_tidy, 400))]
Number = Annotated[int, Field(ge=0)]


class Part(BaseModel):
    @model_validator(mode="wrap")
    @classmethod
    def _what_can_be_read(cls, given: Any, validate: Any) -> Any:
        """A field of the wrong kind counts as empty, and so does an item of a list."""
        if isinstance(given, cls):
            return given
        fields = {str(key).lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
        if isinstance(fields.get("answer"), str):
            fields["answer"] = fields["answer"].strip().lower()
        try:
            return validate(fields)
        except ValidationError as error:
            wrong = {fault["loc"][0] for fault in error.errors()}
            return validate({key: value for key, value in fields.items() if key not in wrong})


class Entry(Part):
    repeats: Number = 0
    replaces: Number = 0


class Deal(Entry):
    proposer: Name = ""
    party: Name = ""
    proposed_in: Number = 0
    terms: Sentence = ""
    limit: Sentence = ""
    answer: Literal["none", "yes", "no"] = "none"
    quote: Paragraph = ""


class Note(Entry):
    about: Name = ""
    text: Sentence = ""
    lines: list[Number] = []
    importance: Annotated[int, Field(ge=1, le=5)] = 3


def _as_note(given: Any) -> Any:
    return {"text": given} if isinstance(given, str) else given


class Person(Part):
    name: Name = ""
    doing: Phrase = ""
    left: bool = False


class Worry(Part):
    line: Number = 0
    quote: Sentence = ""
    kind: Phrase = ""


class Form(Part):
    # One form serves every task, since a schema is part of the prefix that providers cache.
    summary: Paragraph = ""
    place: Phrase = ""
    time: Phrase = ""
    people: list[Person] = []
    deals: list[Deal] = []
    notes: list[Annotated[Note, BeforeValidator(_as_note)]] = []
    concerns: list[Worry] = []


class _Spare(GenerateJsonSchema):
    """Every field is asked for, and no token is spent on titles and defaults."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Any:
        return self.generate_inner(schema["schema"])

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value

    def model_schema(self, schema: Any) -> Any:
        described = super().model_schema(schema)
        described.pop("title", None)
        # What an entry is comes before how it bears on older ones, as a model writes in this order.
        fields = described["properties"]
        described["properties"] = dict(sorted(fields.items(), key=lambda field: field[0] in Entry.model_fields))
        return described | {"required": list(described["properties"]), "additionalProperties": False}


SCHEMA = Form.model_json_schema(schema_generator=_Spare)


def read_form(text: str) -> Form:
    found: Any = None
    with suppress(ValueError, RecursionError):
        found = json_repair.loads(strip_reasoning(text))
    for candidate in found if isinstance(found, list) else [found]:
        if isinstance(candidate, dict) and (form := Form.model_validate(candidate)).model_fields_set:
            return form
    raise Garbled
