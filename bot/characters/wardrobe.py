"""A vault's `Wardrobe` folder: one item a file, and the character's dressing instructions."""

import re
import threading
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator

from bot.domain.base import name_key
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.wardrobe import MOST_ITEMS, Habits, Item, Layer, Slot, Wardrobe

from .layout import PROPERTIES, Vault
from .limits import OverLimit, Unreadable
from .markdown import Page, header_of, parse_page
from .parsing import Json, parse_json, respell
from .writings import Authored, Name, Text, Texts, clean_name, one_line

FOLDER = "Wardrobe"
INSTRUCTIONS = "instructions.md"

_ONE_AT_A_TIME = threading.Lock()


def read_slots(typed: Iterable[str]) -> tuple[Slot, ...]:
    words = set(re.findall(r"\w+", " ".join(typed).lower().replace("accessory", "accessories"))) - {"and"}
    if words - set(Slot):
        raise ValueError(f"must be one or more of {', '.join(Slot)}")
    return tuple(slot for slot in Slot if slot in words)


def _layer(typed: str) -> Layer:
    if typed.lower() not in set(Layer):
        raise ValueError(f"must be one of {', '.join(Layer)}")
    return Layer(typed.lower())


class _Header(Authored):
    id: Text = ""
    title: Name = ""
    types: Annotated[Texts, AfterValidator(read_slots)] = ()
    layer: Annotated[Text, AfterValidator(_layer)] = Layer.MIDDLE
    component_items: Texts = ()
    appropriateness: Annotated[Text, AfterValidator(one_line)] = ""
    image_prompt: Text = ""
    default: bool = False
    replace: bool = False
    archived: bool = False
    archived_at: Text = ""


class _Flags(Authored):
    can_choose_outfit: bool | None = None
    can_dress_themselves: bool | None = None


class _Filed(NamedTuple):
    item: Item
    path: Path
    settings: Json


def _read_item(vault: Vault, path: Path) -> _Filed:
    with vault.blame(path):
        page = parse_page(vault.read(path))
        header = _Header.model_validate(settings := page.settings())
        if not header.types and not header.component_items:
            raise Unreadable(f"Its header needs `types`: one or more of {', '.join(Slot)}.")
    title = header.title or clean_name(path.stem) or "Unnamed"
    item = Item(
        id=header.id or _id_for(title),
        title=title,
        slots=tuple(map(Slot, header.types)),
        description=page.body,
        layer=Layer(header.layer),
        components=header.component_items,
        occasion=header.appropriateness,
        image_prompt=header.image_prompt,
        default=header.default,
        replace=header.replace,
        archived=header.archived or bool(header.archived_at),
    )
    return _Filed(item, path, settings)


def _id_for(title: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name_key(title)))


def _read_items(vault: Vault) -> tuple[dict[str, _Filed], list[str]]:
    """By id. One broken file does not keep the others from being worn."""
    filed: dict[str, _Filed] = {}
    titles, faults = set(), []
    for path in (path for path in vault.pages(FOLDER) if path.name.lower() != INSTRUCTIONS):
        try:
            with vault.blame(path):
                if len(filed) >= MOST_ITEMS:
                    raise OverLimit(f"{MOST_ITEMS} items in a wardrobe")
                each = _read_item(vault, path)
                if name_key(each.item.title) in titles:
                    raise Unreadable("Another item has the same `title`. Change one of them.")
        except BrokenFile as fault:
            faults.append(str(fault))
            continue
        if each.item.id in filed:  # A file that was copied to make another item.
            each = each._replace(item=each.item.model_copy(update={"id": _id_for(path.name)}))
        filed[each.item.id] = each
        titles.add(name_key(each.item.title))
    return filed, faults


def _read_habits(vault: Vault) -> Habits:
    """The instructions' header goes before `properties.json`, where Quilltap keeps these flags."""
    with vault.blame(path := vault.path(PROPERTIES)):
        general = _Flags.model_validate(parse_json(vault.read(path)))
    with vault.blame(path := vault.path(FOLDER, INSTRUCTIONS)):
        page = parse_page(vault.read(path))
        flags = general.model_copy(
            update=_Flags.model_validate(page.settings()).model_dump(by_alias=False, exclude_none=True)
        )
    return Habits(
        instructions=page.body,
        chooses=bool(page.body) if flags.can_choose_outfit is None else flags.can_choose_outfit,
        dresses_itself=flags.can_dress_themselves is not False,
    )


def read_wardrobe(vault: Vault) -> Wardrobe:
    filed, faults = _read_items(vault)
    try:
        habits = _read_habits(vault)
    except BrokenFile as fault:
        habits, faults = Habits(), [*faults, str(fault)]
    return Wardrobe(items=tuple(each.item for each in filed.values()), habits=habits, faults=tuple(faults))


def check_room(held: Iterable[Item], new: Iterable[Item]) -> None:
    """An item takes the place of one that has its id."""
    items = {item.id: item for item in (*held, *new)}.values()
    if len(items) > MOST_ITEMS:
        raise SoireeError(f"A wardrobe holds {MOST_ITEMS} items. Make room with `/wardrobe delete`.")
    titles: dict[str, str] = {}
    for item in items:
        if titles.setdefault(name_key(item.title), item.id) != item.id:
            raise SoireeError(f"There is already an item called {item.title}. Choose another title.")


def write_items(folder: Path, items: Iterable[Item]) -> None:
    """Add these to a vault, or replace those with the same ids. Nothing is written unless all of them fit."""
    vault, items = Vault(folder), list({item.id: item for item in items}.values())
    with _ONE_AT_A_TIME:
        filed, _ = _read_items(vault)
        check_room((each.item for each in filed.values()), items)
        for item in items:
            old = filed.get(item.id)
            page = Page(item.description, header_of(_settings(item, old.settings if old else {})))
            vault.write(old.path if old else _free_path(vault, item.title), page.dump())


def _settings(item: Item, old: Json) -> Json:
    """Keys that mean nothing to us, such as Quilltap's timestamps, stay."""
    ours: dict[str, Any] = _Header(
        id=item.id,
        title=item.title,
        types=item.slots,
        layer=item.layer,
        component_items=item.components,
        appropriateness=item.occasion,
        image_prompt=item.image_prompt,
        default=item.default,
        replace=item.replace,
        archived=item.archived,
    ).model_dump(mode="json", exclude_defaults=True)
    known = set(_Header.spellings()) - ({"archivedAt"} if item.archived else set())
    return ours | {key: value for key, value in respell(old, known).items() if key not in known}


def _free_path(vault: Vault, title: str) -> Path:
    path = vault.free_page(FOLDER, title)
    return vault.free_page(FOLDER, f"{path.stem} (item)") if path.name.lower() == INSTRUCTIONS else path


def remove_item(folder: Path, item_id: str) -> None:
    vault = Vault(folder)
    with _ONE_AT_A_TIME, suppress(KeyError):
        vault.remove(_read_items(vault)[0][item_id].path)


def write_habits(folder: Path, habits: Habits) -> None:
    vault = Vault(folder)
    flags = _Flags(can_choose_outfit=habits.chooses, can_dress_themselves=habits.dresses_itself)
    vault.write(vault.path(FOLDER, INSTRUCTIONS), Page(habits.instructions, header_of(flags.model_dump())).dump())
