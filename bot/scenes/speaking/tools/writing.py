"""Documents: reading the vault, and keeping one's own. Nothing here writes to a file."""

import asyncio
import re
from functools import partial
from typing import Any

from bot.characters import readable
from bot.domain.asides import defuse
from bot.domain.document import LONGEST_DOCUMENT, LONGEST_PATH, MOST_DOCUMENTS, Deleted, Entry, Written, path_from
from bot.domain.errors import SoireeError
from bot.domain.prose import is_blank
from bot.domain.salon import Salon
from bot.prompting.wording import render

from ...parts import split_text
from .bench import LONGEST, Bench, Misuse, Result, Spec

MOST_LISTED = 60

# Each starts with plain letters, which is many times quicker to look for than one pattern.
_SPOKEN_OF = (
    re.compile(r"diar(?:y|ies)\b(?<!sidiary)(?<!endiary)(?<!mediary)"),
    re.compile(r"journals?\b"),
    re.compile(r"note(?:book|(?<=make a note)|(?<=take note)s|(?<=keep note)s|(?<=your note)s)"),
    re.compile(r"write (?:(?:it|this|that) )?down\b"),
)


def _say(what: str, **values: Any) -> str:
    return render("documents", say=what, **values)


def _has_written(bench: Bench) -> bool:
    return bench.caller.character_id in bench.brief.salon.pending.writers


def _offer_reading(name: str, bench: Bench) -> str | None:
    applies = _has_written(bench) or bench.brief.sheet.has_pages or bench.is_asked_for(name)
    return _say(name) if applies and not bench.one_round else None


def _offer_writing(bench: Bench) -> str | None:
    """Not for ordinary talk: a model with native tools takes a second call for each note, and players wait for it."""
    brief = bench.brief
    if brief.seat.narrates and not bench.by_hand:
        return None  # It overhears others' secrets, which must not go with it to other Salons.
    wanted = brief.salon.unattended or _has_written(bench) or bench.is_asked_for("write_document")
    if wanted or any(pattern.search(bench.talk) for pattern in _SPOKEN_OF):
        return _say("write_document", may_replace=_may_delete(bench))
    return None


def _may_delete(bench: Bench) -> bool:
    return bench.by_hand is not None or _DELETE.is_on(bench.brief.salon)


def _offer_deleting(bench: Bench) -> str | None:
    return _say("delete_document") if _has_written(bench) or bench.by_hand else None


def _path(typed: str) -> str:
    path = path_from(typed)
    if path is None or len(path) > LONGEST_PATH:
        raise Misuse(_say("outside"), "gave a path outside its vault")
    return path


async def _pages(bench: Bench, only: str | None = None) -> dict[str, str]:
    return await asyncio.to_thread(readable.readable_pages, bench.house.cast.folder(bench.brief.seat.character), only)


async def _listing(bench: Bench) -> str:
    documents, pages = (await bench.documents()).values(), await _pages(bench)
    return _say("listed", own=[each.path for each in documents], pages=list(pages)[:MOST_LISTED])


async def _list(bench: Bench) -> Result:
    return bench.reading(await _listing(bench))


async def _read(bench: Bench, typed: str, part: str = "") -> Result:
    path = _path(typed)
    if page := next(iter((await _pages(bench, path)).values()), None):
        text = await asyncio.to_thread(bench.brief.fill, page)
    elif document := (await bench.documents()).at(path):
        text = document.text
        bench.source_ids |= document.source_ids
    else:
        raise SoireeError(_say("missing", path=path, listing=await _listing(bench)))
    parts = await asyncio.to_thread(split_text, text, min(LONGEST, bench.reading_room)) or [""]
    numbered = {str(number): each for number, each in enumerate(parts, 1)}
    part = part.strip() if part.strip().isdecimal() else "1"  # Models copy the example's “…”.
    if part not in numbered:
        raise SoireeError(_say("no such part", path=path, parts=len(parts)))
    return bench.reading(_say("read", path=path, part=part, parts=len(parts), text=numbered[part]))


async def _own_path(bench: Bench, typed: str) -> str:
    path = _path(typed)
    if readable.is_authored(path) or await _pages(bench, path):
        raise SoireeError(_say("authored", path=path))
    return path


async def _write(bench: Bench, typed: str, text: str, replace: str = "") -> Result:
    path, documents, brief = await _own_path(bench, typed), await bench.documents(), bench.brief
    text, before = defuse(text).strip(), documents.at(path)
    if is_blank(text):
        raise SoireeError(render("tools", say="malformed", names=("path", "text")))
    done = Result(_say("written", path=path), needs_line=True)
    replaces = before is not None and replace.strip().lower() in ("true", "yes")
    if before and (before.text if replaces else before.entries[-1].text) == text:
        return done  # Models repeat a call that worked.
    if replaces and not _may_delete(bench):
        raise SoireeError(_say("only add"))
    if len(text) > LONGEST or len(text) + len(before.text if before and not replaces else "") > LONGEST_DOCUMENT:
        raise SoireeError(_say("too long", most=LONGEST_DOCUMENT, at_once=LONGEST))
    if not before and len(documents) >= MOST_DOCUMENTS:
        raise SoireeError(_say("too many", most=MOST_DOCUMENTS))
    entry = Entry(
        path=path,
        text=text,
        written_at=bench.house.clock(),
        account_id=bench.by_hand.account_id if bench.by_hand else None,
        source_ids=frozenset(
            ()
            if bench.by_hand
            else (*(line.id for line in brief.lines), *brief.recollection.source_ids, *bench.source_ids)
        ),
    )
    if replaces:
        bench.deeds.append(Deleted(path=path, by_hand=bench.by_hand is not None))
    bench.deeds.append(Written(entry=entry, words=text))
    return done


async def _delete(bench: Bench, typed: str) -> Result:
    path = _path(typed)
    if not (await bench.documents()).at(path):
        await _own_path(bench, path)
        raise SoireeError(_say("missing", path=path, listing=await _listing(bench)))
    bench.deeds.append(Deleted(path=path, by_hand=bench.by_hand is not None))
    return Result(_say("deleted", path=path), needs_line=True)


def _is_overseen(salon: Salon) -> bool:
    """A player's own chat has no GM to read what is written, or to restore it."""
    return salon.unattended or bool(salon.campaign.gm_ids)


_DELETE = Spec("delete_document", ("path",), _offer_deleting, _delete, destructive=True)
TOOLS = (
    Spec("list_documents", (), partial(_offer_reading, "list_documents"), _list),
    Spec("read_document", ("path",), partial(_offer_reading, "read_document"), _read, optional=("part",)),
    Spec("write_document", ("path", "text"), _offer_writing, _write, optional=("replace",), by_default=_is_overseen),
    _DELETE,
)
