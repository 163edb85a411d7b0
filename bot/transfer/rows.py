"""Each kind of record as rows of the database."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from bot.characters import portraits
from bot.domain.base import name_key
from bot.domain.line import HOST, Kind
from bot.domain.lore import Scope
from bot.domain.state import Tier, written
from bot.domain.story import Detail
from bot.domain.story import Scene as SceneState
from bot.storage.erasures import SOMEONE
from bot.storage.imports import Row

from .bearings import Bearings, known
from .records import (
    Changed,
    Correction,
    Informed,
    Letter,
    Lore,
    LoreTimers,
    Reading,
    Remembered,
    Said,
    Tick,
    Told,
    Worn,
    Written,
)

Rows = Iterable[tuple[str, Row]]
"""Each with its table."""
_AS_THEY_ARE = ("kind", "text", "way", "speaks", "to_player", "released", "proxied", "mature")


def _line(at: Bearings, number: int, said: Said) -> Rows:
    lines, heard = at.lines, at.heard(said.scene, said.circle)
    line_id, salon_id, said_at = lines.up_to(number), at.salon(said.scene), at.time(said.said_at)
    guest = known(at.trunk.workshop.guests, said.character) if said.character else None
    is_player = said.kind == Kind.PLAYER
    row = {
        "id": line_id,
        "salon_id": salon_id,
        "audience_id": heard.audience_id,
        "private": not heard.public,
        "speaker": said.speaker or (guest and guest.name) or ("Player" if is_player else HOST),
        "said_at": said_at,
        "character_id": at.id_of(guest.key) if guest and not is_player else None,
        "account_id": int(said.account) if said.account else at.account_id if is_player else None,
        "addressee": SOMEONE if said.addressee and said_at <= heard.erased_at else said.addressee,
        "follows": lines.up_to(said.follows or 0) or None,
        "answers": lines.exactly(said.answers),
        "to_character_id": said.to_character and at.id_of(said.to_character),
        "imported": True,
        "pictures": max(said.picture_count, len(said.pictures)),
    }
    yield "lines", row | {field: getattr(said, field) for field in _AS_THEY_ARE}
    for text in dict.fromkeys((*said.versions, said.text)) if said.versions else ():
        yield "versions", {"line_id": line_id, "text": text}
    for picture in said.pictures:
        if portraits.ending_of(picture) == "jpg":
            yield "pictures", {"salon_id": salon_id, "line_id": line_id, "jpeg": picture}


def _chapter(at: Bearings, number: int, told: Told) -> Rows:
    chapters, minutes = at.chapters, told.minutes
    minutes = minutes and minutes.model_copy(update={"scene": _state(at, minutes.scene)})
    row = {
        "id": chapters.up_to(number),
        "audience_id": at.heard(told.scene, told.circle).audience_id,
        "level": told.level,
        "parent_id": chapters.exactly(told.parent) if (told.parent or 0) > number else None,
        "told_after": at.lines.up_to(told.told_after),
        "minutes": minutes and minutes.model_dump_json(exclude_defaults=True),
        "done": minutes is not None,
    }
    yield "chapters", row | _span(at, told)


def _reading(at: Bearings, number: int, reading: Reading) -> Rows:
    row = {
        "id": at.readings.up_to(number),
        "character_id": at.id_of(reading.character),
        "audience_id": at.heard(reading.scene, reading.circle).audience_id if reading.circle else None,
        "done": reading.done,
    }
    yield "readings", row | _span(at, reading)


def _memory(at: Bearings, number: int, memory: Remembered) -> Rows:
    member, follows = at.members.get(memory.character), memory.follows or not at.trunk.scenes
    if not member:
        at.trunk.remarks["Memories of characters who are not in the file were left out."] = None
    if not member or (follows and (member.is_skipped or memory.text in member.remembers)):
        return
    lines, memory_id = at.lines, at.memories.up_to(number)
    if follows and not member.is_new and at.trunk.scenes:
        at.following_ids.append(memory_id)
    at.memory_count += 1
    subject = at.trunk.workshop.guests.get(memory.about_character or memory.character)
    row = {
        "id": memory_id,
        "character_id": member.id,
        "campaign_id": None if follows and member.is_new else at.into.campaign_id,
        "reading_id": None if follows else at.readings.exactly(memory.reading),
        "about": memory.about or (subject.name if subject else ""),
        "noted_at": at.time(memory.noted_at),
        "source_ids": json.dumps(list(filter(None, map(lines.exactly, memory.sources)))),
        "behind": at.memories.exactly(memory.behind),
    }
    kept = {"text", "nature", "stated_limit", "provenance", "importance", "pinned", "is_repeat"}
    yield "memories", row | memory.model_dump(include=kept)
    for word, line in memory.borrowed:
        if line_id := lines.exactly(line):
            yield "borrowings", {"memory_id": memory_id, "word": word, "line_id": line_id}


def _correction(at: Bearings, _: int, correction: Correction) -> Rows:
    if line_id := at.lines.exactly(correction.line):
        state = _state(at, correction.state).model_dump_json()
        yield "scene_corrections", {"line_id": line_id, "salon_id": at.salon(correction.scene), "scene": state}


def _inform(at: Bearings, number: int, inform: Informed) -> Rows:
    if at.is_erased(inform.account, inform.given_at):
        return
    account_id = int(inform.account or at.account_id or 0)
    inform_id = at.informs.up_to(number)
    row: dict[str, Any] = {
        "id": inform_id,
        "salon_id": at.salon(inform.scene),
        "account_id": account_id,
        "posted": True,
    }
    row |= {"given_at": at.time(inform.given_at)}
    yield "informs", row | inform.model_dump(include={"addressee", "text", "standing", "withdrawn"})
    for character in inform.owed_to:
        yield "informs_owed", at.seat(inform.scene, character) | {"inform_id": inform_id}


def _dressing(at: Bearings, _: int, worn: Worn) -> Rows:
    lines = at.lines
    row = {
        "worn": None if worn.items is None else json.dumps(worn.items),
        "after_line": lines.up_to(worn.after_line),
        "line_id": lines.exactly(worn.line),
    }
    yield "dressings", row | at.seat(worn.scene, worn.character)


def _letter(at: Bearings, _: int, letter: Letter) -> Rows:
    line_id, copy_id = map(at.lines.exactly, (letter.line, letter.copy_line))
    # One that was read out in a scene which stayed behind is not to be read again.
    if line_id and (copy_id or not letter.copy_line):
        reader = {"campaign_id": at.into.campaign_id, "character_id": at.id_of(letter.character)}
        yield "letters", reader | {"line_id": line_id, "copy_id": copy_id}


def _lore(at: Bearings, _: int, lore: Lore) -> Rows:
    if lore.scope == Scope.CHARACTER:
        owner_id = None if known(at.members, lore.owner).is_skipped else at.id_of(lore.owner)
    elif lore.scope == Scope.SALON:
        owner_id = at.salon(lore.owner)
    else:
        owner_id = at.into.campaign_id if at.with_campaign else None
    if owner_id:
        row = {"scope": at.into.hiding(lore.scope), "owner_id": owner_id, "name_key": name_key(lore.name)}
        yield "lore", row | {"form": lore.form, "name": lore.name, "content": lore.content}


def _timers(at: Bearings, _: int, kept: LoreTimers) -> Rows:
    row = {"line_id": at.lines.up_to(kept.line), "timers": kept.timers.model_dump_json()}
    yield "lore_timers", row | at.seat(kept.scene, kept.character)


def _tick(at: Bearings, _: int, tick: Tick) -> Rows:
    if line_id := at.lines.exactly(tick.line):
        moment = tick.moment and tick.moment.model_dump_json()
        yield "ticks", {"salon_id": at.salon(tick.scene), "line_id": line_id, "moment": moment}


def _change(at: Bearings, _: int, change: Changed) -> Rows:
    """A campaign that the scenes join keeps its own state."""
    if at.is_erased(change.account, change.at) or not (at.with_campaign or change.tier == Tier.SCENE):
        return
    owner_of = {Tier.SCENE: at.salon, Tier.CHARACTER: at.id_of}.get(change.tier)
    row = {
        "tier": change.tier,
        "campaign_id": at.into.campaign_id,
        "owner_id": owner_of(change.owner) if owner_of else 0,
        "path": written(change.path),
        "value": None if change.value is None else written(change.value),
        "step": change.step,
        "audience_id": at.heard(change.scene, change.circle).audience_id if change.circle else None,
        "line_id": at.lines.exactly(change.line),
        "account_id": change.account and int(change.account),
        "at": at.time(change.at),
    }
    yield "state_changes", row


def _entry(at: Bearings, number: int, entry: Written) -> Rows:
    if at.is_erased(entry.account, entry.written_at) or not at.trunk.scenes:
        return
    entry_id = at.document_entries.up_to(number)
    row = {
        "id": entry_id,
        "campaign_id": at.into.campaign_id,
        "character_id": at.id_of(entry.character),
        "path_key": name_key(entry.path),
        "written_at": at.time(entry.written_at),
        "account_id": entry.account and int(entry.account),
        "line_id": at.lines.exactly(entry.line),
    }
    yield "document_entries", row | {"path": entry.path, "text": entry.text}
    for line_id in filter(None, map(at.lines.exactly, entry.sources)):
        yield "document_sources", {"entry_id": entry_id, "line_id": line_id}


def _state(at: Bearings, state: SceneState) -> SceneState:
    def moved(detail: Detail) -> Detail:
        return Detail(text=detail.text, as_of=at.lines.up_to(detail.as_of))

    people = {name: moved(doing) for name, doing in state.people.items()}
    since = at.lines.up_to(state.since)
    return SceneState(place=moved(state.place), time=moved(state.time), people=people, since=since)


def _span(at: Bearings, note: Told | Reading) -> dict[str, Any]:
    lines = at.lines
    span = {"first_line": lines.on_from(note.first_line), "last_line": lines.up_to(note.last_line)}
    return span | {"salon_id": at.salon(note.scene)}


IN_ORDER: dict[type[Any], Callable[[Bearings, int, Any], Rows]] = {
    Said: _line,
    Told: _chapter,
    Reading: _reading,
    Remembered: _memory,
    Correction: _correction,
    Informed: _inform,
    Worn: _dressing,
    Letter: _letter,
    Lore: _lore,
    LoreTimers: _timers,
    Tick: _tick,
    Changed: _change,
    Written: _entry,
}
"""What is referred to comes before what refers to it."""
