"""How a card's JSON maps to a character's writings, in both directions."""

from typing import Annotated, Any

from pydantic import Field, ValidationError

from bot.domain.base import name_key
from bot.domain.character import Passage

from .limits import MAX_PASSAGES, Unreadable
from .parsing import Json, respell
from .writings import DEFAULT, TALKATIVENESS, Authored, Name, Properties, Prose, Text, Texts, Writings

V1_FIELDS = ("name", "description", "personality", "scenario", "first_mes", "mes_example")
V2_TEXTS = ("creator_notes", "system_prompt", "post_history_instructions", "creator", "character_version")
V2_LISTS = ("alternate_greetings", "tags")
KNOWN_FIELDS = (
    *V1_FIELDS,
    *V2_TEXTS,
    *V2_LISTS,
    "extensions",
    "character_book",
    "group_only_greetings",
    "nickname",
    "assets",
    "source",
    "creator_notes_multilingual",
    "creation_date",
    "modification_date",
)
OLD_NAMES = {
    "name": "char_name",
    "description": "char_persona",
    "scenario": "world_scenario",
    "first_mes": "char_greeting",
    "mes_example": "example_dialogue",
    "creator_notes": "creatorcomment",
}
_EXTENSION = "soiree"
"""Holds what a vault has and the card formats lack."""
_SPELLINGS = (*KNOWN_FIELDS, *OLD_NAMES.values(), "talkativeness")


class _Standard(Authored):
    model_config = Authored.model_config | {"loc_by_alias": False}

    name: Name = ""
    nickname: Name = ""
    description: Text = ""
    personality: Text = ""
    scenario: Text = ""
    first_mes: Text = ""
    mes_example: Text = ""
    system_prompt: Text = ""
    post_history_instructions: Text = ""
    alternate_greetings: Texts = ()
    group_only_greetings: Texts = ()


class _Named(Authored):
    name: Name = ""
    text: Text = ""


class _Passages(Authored):
    prompt_name: Name = ""
    scenario_name: Name = ""
    other_prompts: Annotated[tuple[_Named, ...], Field(max_length=MAX_PASSAGES)] = ()
    other_scenarios: Annotated[tuple[_Named, ...], Field(max_length=MAX_PASSAGES)] = ()
    subprompts: Annotated[tuple[_Named, ...], Field(max_length=MAX_PASSAGES)] = ()


def normalise(document: Json) -> Json:
    """A card of any version in the shape of the later ones, its fields under `data`. Unknown keys stay."""
    outer = respell(document, ("spec", "spec_version", "data", "entries", *_SPELLINGS))
    if "entries" in outer or str(outer.get("spec")).lower().startswith("lorebook"):
        raise Unreadable("It is a lorebook, not a character. Attach it with `/lore add`.")
    if isinstance(outer.get("data"), dict):
        inner = respell(outer["data"], _SPELLINGS)
        repeated = {field: outer[field] for field in V1_FIELDS if field in outer and inner.get(field) is None}
        data = inner | repeated
    else:
        data = outer
        outer = {key: data.pop(key) for key in ("spec", "spec_version") if key in data}
    for field, old in OLD_NAMES.items():
        if old in data and (not data.get(field) or data[field] == data[old]):
            data[field] = data.pop(old)
    if not any(field in data for field in V1_FIELDS):
        raise Unreadable("It holds no character: no name, description or greeting. Export the card again.")
    data = {key: value for key, value in data.items() if value is not None or key not in KNOWN_FIELDS}
    return outer | {"data": data}


def extensions_of(data: Json) -> Json:
    extensions = data.get("extensions")
    return extensions if isinstance(extensions, dict) else {}


def talkativeness_of(data: Json) -> float | None:
    """None if the card's value makes no sense, which is no reason to refuse the card."""
    value = respell(extensions_of(data), ["talkativeness"]).get("talkativeness", data.get("talkativeness"))
    try:
        return Properties.model_validate({"talkativeness": value}).talkativeness
    except ValidationError:
        return None


def _passages(name: str, text: str, others: tuple[_Named, ...]) -> tuple[Passage, ...]:
    passages: dict[str, Passage] = {}
    for each in (_Named(name=name, text=text), *others):
        if each.text:
            passages.setdefault(name_key(each.name or DEFAULT), Passage(name=each.name or DEFAULT, text=each.text))
    return tuple(passages.values())


def writings_of(data: Json) -> Writings:
    card = _Standard.model_validate(data)
    ours = extensions_of(data).get(_EXTENSION)
    ours = ours if isinstance(ours, dict) else {}
    passages = _Passages.model_validate(ours)
    talkativeness = talkativeness_of(data)
    return Writings(
        properties=Properties.model_validate(ours).model_copy(
            update={
                "name": card.name,
                "nickname": card.nickname,
                "talkativeness": TALKATIVENESS if talkativeness is None else talkativeness,
                "first_message": card.first_mes,
                "alternate_greetings": card.alternate_greetings,
                "group_only_greetings": card.group_only_greetings,
            }
        ),
        # A card's description often holds the character's secrets, so it never becomes the public identity.
        prose=Prose.model_validate(ours).model_copy(
            update={
                "description": card.description,
                "personality": card.personality,
                "example_dialogues": card.mes_example,
                "closing_note": card.post_history_instructions,
            }
        ),
        prompts=_passages(passages.prompt_name, card.system_prompt, passages.other_prompts),
        scenarios=_passages(passages.scenario_name, card.scenario, passages.other_scenarios),
        subprompts=tuple(
            Passage(name=each.name or DEFAULT, text=each.text) for each in passages.subprompts if each.text
        ),
    )


def _standard_fields(writings: Writings) -> Json:
    own, prose = writings.properties, writings.prose
    return {
        "name": own.name,
        "nickname": own.nickname,
        "description": prose.description,
        "personality": prose.personality,
        "scenario": writings.scenarios[0].text if writings.scenarios else "",
        "first_mes": own.first_message,
        "mes_example": prose.example_dialogues,
        "system_prompt": writings.prompts[0].text if writings.prompts else "",
        "post_history_instructions": prose.closing_note,
        "alternate_greetings": list(own.alternate_greetings),
        "group_only_greetings": list(own.group_only_greetings),
    }


def _our_fields(writings: Writings) -> Json:
    fields = writings.properties.model_dump(mode="json", include={"aliases", "pronouns", "title"})
    fields |= writings.prose.model_dump(include={"identity", "manifesto", "appearance"})
    for kind, passages in (("prompt", writings.prompts), ("scenario", writings.scenarios)):
        fields[f"{kind}Name"] = passages[0].name if passages and passages[0].name != DEFAULT else ""
        fields[f"other{kind.title()}s"] = [passage.model_dump() for passage in passages[1:]]
    fields["subprompts"] = [each.model_dump(include={"name", "text"}) for each in writings.subprompts]
    return fields


def _changes(before: Json, after: Json) -> Json:
    return {key: value for key, value in after.items() if value != before[key]}


def _well_typed(value: Any, like: Any) -> bool:
    return isinstance(value, type(like)) and (isinstance(value, str) or all(isinstance(v, str) for v in value))


def overlay(data: Json, writings: Writings) -> Json:
    """The card's fields with the vault's edits on top. What nobody edited keeps its exact form."""
    before = writings_of(data)
    standard = _standard_fields(writings)
    edits = _changes(_standard_fields(before), standard)
    # Other apps are stricter than we are about a number where text belongs.
    edits |= {key: value for key, value in standard.items() if key in data and not _well_typed(data[key], value)}
    outdated = {OLD_NAMES.get(field) for field in edits}

    extensions = dict(extensions_of(data))
    if writings.properties.talkativeness != before.properties.talkativeness:
        extensions["talkativeness"] = str(writings.properties.talkativeness)
    if ours := _changes(_our_fields(before), _our_fields(writings)):
        earlier = extensions.get(_EXTENSION)
        extensions[_EXTENSION] = (earlier if isinstance(earlier, dict) else {}) | ours
    return {key: value for key, value in data.items() if key not in outdated} | edits | {"extensions": extensions}
