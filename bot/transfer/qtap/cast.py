"""Quilltap's characters and wardrobes in our terms, and the one vault file that the two apps spell differently."""

from collections.abc import Iterator

from bot.characters.limits import MAX_PASSAGES
from bot.characters.parsing import Json, dump_json, parse_json, respell
from bot.characters.writings import DEFAULT, Properties, Prose, Writings, one_line
from bot.domain.character import Passage
from bot.domain.wardrobe import Habits, Item, Slot

from ..limits import check_count
from ..records import Garment, Guest, Record, VaultFile
from . import OURS, shapes

QUIETEST = 0.1


def guest_of(character: shapes.Character, data: Json) -> Iterator[Record]:
    looks = character.physical_description or next(iter(character.physical_descriptions), shapes.Looks())
    appearance = next(filter(None, looks.model_dump().values()), "")
    writings = Writings(
        properties=Properties.model_validate(data),
        prose=Prose.model_validate(data).model_copy(update={"appearance": appearance}),
        prompts=_passages(character.system_prompts),
        scenarios=_passages(character.scenarios or (shapes.Passage(content=character.scenario),)),
    )
    habits = Habits(chooses=character.can_choose_outfit, dresses_itself=character.can_dress_themselves)
    vault = character.character_document_mount_point_id
    yield Guest(
        key=character.id,
        name=character.name,
        writings=writings,
        habits=None if habits == Habits() else habits,
        vault=vault or character.id,
    )
    if character.metadata and not vault:
        yield VaultFile(vault=character.id, path="metadata.json", content=dump_json(character.metadata))
    for clothes in character.wardrobe_items:
        yield from garment_of(character.id, clothes)
    for old in (*character.outfit_presets, *(() if character.wardrobe_items else character.clothing_records)):
        worn = {slot: old.slots[slot] for slot in Slot if old.slots.get(slot)}
        item = Item(
            id=old.id,
            title=old.name or DEFAULT,
            slots=tuple(worn) or (Slot.TOP, Slot.BOTTOM),
            description=old.description,
            components=tuple(worn.values()),
            occasion=one_line(old.usage_context),
        )
        yield Garment(character=character.id, item=item)


def _passages(given: tuple[shapes.Passage, ...]) -> tuple[Passage, ...]:
    check_count(len(given), MAX_PASSAGES, "prompts or scenarios for a character")
    ordered = sorted((each for each in given if each.content), key=lambda each: not each.is_default)
    return tuple(Passage(name=each.name or each.title or DEFAULT, text=each.content) for each in ordered)


def garment_of(character: str, clothes: shapes.Clothes) -> Iterator[Garment]:
    item = Item(
        id=clothes.id,
        title=clothes.title or DEFAULT,
        slots=tuple(map(Slot, clothes.types)),
        description=clothes.description,
        components=clothes.component_item_ids,
        occasion=one_line(clothes.appropriateness),
        image_prompt=clothes.image_prompt,
        default=clothes.is_default,
        replace=clothes.replace,
        archived=bool(clothes.archived_at),
    )
    yield Garment(character=character, item=item)


def quilltap_properties(properties: Properties) -> Json:
    """The keys that Quilltap requires, in the forms that it takes."""
    forms = [form.strip() for form in properties.pronouns.split("/")]
    is_whole = len(forms) == 3 and all(0 < len(form) <= 20 for form in forms)
    return {
        "pronouns": dict(zip(("subject", "object", "possessive"), forms, strict=True)) if is_whole else None,
        "aliases": list(properties.aliases),
        "title": properties.title or None,
        "firstMessage": properties.first_message or None,
        "talkativeness": max(properties.talkativeness, QUIETEST),
    }


def properties_out(content: bytes) -> bytes:
    own = respell(parse_json(content), Properties.spellings())
    properties = Properties.model_validate(own)
    theirs = quilltap_properties(properties)
    lost = {"pronouns": properties.pronouns} if properties.pronouns and not theirs["pronouns"] else {}
    kept = lost | ({"talkativeness": properties.talkativeness} if properties.talkativeness < QUIETEST else {})
    return dump_json(own | theirs | ({OURS: kept} if kept else {}))


def properties_in(content: bytes) -> bytes:
    properties = parse_json(content)
    kept = properties.pop(OURS, None)
    return dump_json(properties | kept) if isinstance(kept, dict) else content
