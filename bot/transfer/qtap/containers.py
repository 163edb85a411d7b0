"""The two containers, NDJSON and a single JSON object, read as one stream of entries."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any, BinaryIO

import ijson

from bot.characters.limits import MAX_DEPTH, OverLimit, Unreadable, too_deep
from bot.characters.parsing import Json, parse_json

from ..limits import MAX_RECORD
from . import FORMAT, OURS, REVISION, SECTIONS, STREAM_FORMAT

Events = Iterator[tuple[str, Any]]
READ_AT_ONCE = 1 << 18
FOREIGN = "It is not a Quilltap export. Check that it is the right file."
CUT_SHORT = "It is damaged or cut short. Export or download it again."
_NEWER = "It was written by a newer version of {}. Upgrade Soirée to import it."
_COUNTED = {"characters": "character", "chats": "chat", "messages": "chat_message", "memories": "memory"}


def _check_manifest(manifest: object) -> bool:
    """Gives whether Soirée wrote the file."""
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise Unreadable(FOREIGN)
    _check_version(manifest.get("version"))
    ours = re.search(rf"-{OURS}\.(\d{{1,9}})$", str(manifest.get("appVersion")))
    if ours and int(ours[1]) > REVISION:
        raise Unreadable(_NEWER.format("Soirée"))
    return bool(ours)


def _check_version(version: object) -> None:
    if str(version) not in ("1", "1.0"):
        raise Unreadable(_NEWER.format("Quilltap") if re.fullmatch(r"[1-9][\d.]*", str(version)) else FOREIGN)


def stream(file: BinaryIO) -> Iterator[Json]:
    entries = _lines(file)
    envelope = next(entries, {})
    if envelope.get("format") != STREAM_FORMAT:
        raise Unreadable(FOREIGN)
    _check_version(envelope.get("version"))
    is_ours = _check_manifest(envelope.get("manifest"))
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[str(entry.get("kind"))] += 1
        yield entry
    # Cut between two lines, a stream is still well formed. The footer is optional, but we always write one.
    promised = envelope["manifest"].get("counts")
    is_short = isinstance(promised, dict) and any(
        isinstance(promised.get(name), int) and seen[kind] < promised[name] for name, kind in _COUNTED.items()
    )
    if not seen["__footer__"]:
        if is_ours or is_short:
            raise Unreadable(CUT_SHORT)
        yield {"kind": "__unfinished__"}


def _lines(file: BinaryIO) -> Iterator[Json]:
    for number, line in enumerate(iter(partial(file.readline, MAX_RECORD + 1), b""), 1):
        if len(line) > MAX_RECORD:
            raise OverLimit(f"{MAX_RECORD >> 20} MB in one line")
        try:
            entry = parse_json(line)
        except OverLimit:
            raise
        except Unreadable:
            raise Unreadable(f"It is damaged or cut short at line {number}. Export or download it again.") from None
        if entry:
            yield entry


def single(file: BinaryIO) -> Iterator[Json]:
    """Only one item is in memory at a time. A chat's messages come before it."""
    events: Events = ijson.basic_parse(file, use_float=True, buf_size=READ_AT_ONCE)
    has_manifest = False
    try:
        for key in _keys(events, next(events)):
            first = next(events)
            if key == "manifest":
                has_manifest = True
                _check_manifest(_value(events, first, 1))
            elif key == "data":
                yield from _sections(events, first)
            else:
                _value(events, first, 1)
        next(events, None)  # Whatever follows the object is an error.
    except (ijson.JSONError, UnicodeError):
        raise Unreadable(CUT_SHORT) from None
    if not has_manifest:
        raise Unreadable(FOREIGN)


def _sections(events: Events, first: tuple[str, Any]) -> Iterator[Json]:
    places = count()
    for section in _keys(events, first):
        for start in _items(events, next(events)):
            if section == "chats":
                yield from _chat(events, start, next(places))
            else:
                yield {"kind": SECTIONS.get(section, section), "data": _value(events, start, 3)}


def _chat(events: Events, first: tuple[str, Any], place: int) -> Iterator[Json]:
    """Its id may come after its messages, so they know it by its place."""
    chat: Json = {}
    for key in _keys(events, first):
        if key == "messages":
            for start in _items(events, next(events)):
                yield {"kind": "chat_message", "chatId": place, "data": _value(events, start, 5)}
        else:
            chat[key] = _value(events, next(events), 4)
    yield {"kind": "chat", "chatId": place, "data": chat}


def _keys(events: Events, first: tuple[str, Any]) -> Iterator[str]:
    """The caller reads each one's value."""
    if first[0] != "start_map":
        raise Unreadable(FOREIGN)
    for event, key in events:
        if event == "end_map":
            return
        yield key


def _items(events: Events, first: tuple[str, Any]) -> Events:
    """The first event of each, whose rest the caller reads. What is no array has none."""
    if first[0] != "start_array":
        _value(events, first, 3)
        return
    for event in events:
        if event[0] == "end_array":
            return
        yield event


def _value(events: Events, first: tuple[str, Any], depth: int) -> Any:
    if first[0] not in ("start_map", "start_array"):
        return first[1]
    if depth >= MAX_DEPTH:
        raise too_deep()
    if first[0] == "start_array":
        return [_value(events, start, depth + 1) for start in _items(events, first)]
    return {key: _value(events, next(events), depth + 1) for key in _keys(events, first)}
