"""A request as a Markdown packet: whole, or only what its reader does not yet hold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import NamedTuple

from bot.domain.confidence import Inform
from bot.domain.courier import Holding, Packet
from bot.domain.line import Kind, Line, Way
from bot.domain.prose import digest
from bot.domain.request import Request
from bot.domain.story import Scene, Story
from bot.llm.profiles import Profile

from .assembly import compose
from .brief import Brief
from .recollection import Recollection
from .wording import render

TITLE = "Soirée Courier packet"
MOST_LINES_HELD = 400
"""By then a chat at the far end has begun to forget how it started."""
NEW_QUOTES = 2


class Sealed(NamedTuple):
    text: str
    holding: Holding
    is_delta: bool
    has_pictures: bool
    stands_alone: bool = False
    """Later deltas do not follow from it."""


class Earlier(NamedTuple):
    """The last packet that was answered, and how what it held stands now."""

    packet: Packet
    informs: Sequence[Inform]
    memories: Mapping[int, str]


def whole(brief: Brief, profile: Profile, scene: Scene) -> Sealed:
    """`scene` may be fresher than the brief's own, which is what later deltas compare with."""
    story = brief.story.model_copy(update={"scene": scene})
    request = compose(_with_whisper(replace(brief, story=story)), profile, profile.context_tokens)
    start = Holding(character=_character(brief, profile), since=brief.lines[0].id if brief.lines else 0)
    holding = _with(start, brief, brief, request, _instructions(brief, profile))
    return _seal(brief, request, holding, system=request.messages[0].text)


def delta(brief: Brief, profile: Profile, earlier: Earlier) -> Sealed | None:
    """None when the reader holds something that has since changed, or would miss lines."""
    last, held = earlier.packet, earlier.packet.holding
    if (
        last.outdated
        or not brief.lines
        or brief.lines[0].id > last.through
        or held.line_count > MOST_LINES_HELD
        or held.character != _character(brief, profile)
        or _persona_changed(brief, held)
        or any(digest(earlier.memories.get(key, "")) != mark for key, mark in held.memories.items())
    ):
        return None
    own = [line for line in brief.lines if _written_for(last, line, brief)]
    news = replace(
        brief,
        held_ids=frozenset(line.id for line in brief.lines if line.id <= last.through or line in own),
        story=Story(scene=Scene() if _scene(brief) == held.scene else brief.story.scene),
        recollection=_not_yet_recalled(brief, last),
        lore=[text for text in brief.lore if digest(text) not in held.texts],
        outfits="" if digest(brief.outfits) == held.outfits else brief.outfits,
    )
    request = compose(_with_whisper(news), profile, profile.context_tokens)
    instructions = _instructions(brief, profile)
    lapsed = [each for each in earlier.informs if each.id in held.inform_ids - {told.id for told in brief.informs}]
    return _seal(
        news,
        request,
        _with(held, brief, news, request, instructions),
        system=None,
        last_reply=_opening(own[-1].text) if own else "",
        added=[text for text in instructions if digest(text) not in held.texts],
        informs=[each.text for each in brief.informs if each.id not in held.inform_ids],
        withdrawn=[_opening(each.text) for each in lapsed if each.withdrawn],
        spent=any(not each.withdrawn for each in lapsed),
        standing=[_opening(each.text) for each in brief.informs if each.id in held.inform_ids],
    )


def _with_whisper(brief: Brief) -> Brief:
    """The scene goes on while a whisper waits, so by now it may be out of the window, or in an earlier packet."""
    asked = brief.answering
    if not (asked and brief.lines) or (asked.id not in brief.held_ids and asked.id >= brief.lines[0].id):
        return brief
    last = asked.model_copy(update={"follows": brief.lines[-1].id + 1})
    others = (line for line in brief.lines if line.id != asked.id)
    return replace(brief, lines=[*others, last], held_ids=brief.held_ids - {asked.id})


def _seal(brief: Brief, request: Request, holding: Holding, **parts: object) -> Sealed:
    has_pictures = any(line.pictures for line in brief.lines if line.id not in brief.held_ids)
    turns = [(message.role == "assistant", message.text) for message in request.messages[1:]]
    text = render("packet", title=TITLE, name=brief.sheet.name, turns=turns, has_pictures=has_pictures, **parts)
    return Sealed(text, holding, parts["system"] is None, has_pictures)


def _with(held: Holding, brief: Brief, news: Brief, request: Request, instructions: Sequence[str]) -> Holding:
    """Of what was recalled, only that for which the request had room."""
    told = " ".join(request.messages[-1].text.split())
    recalled = (*(quote.text for quote in news.recollection.quotes), *news.lore)
    texts = (*instructions, *(text for text in recalled if " ".join(text.split()) in told))
    memories = {
        each.id: digest(each.text) for each in news.recollection.memories if " ".join(each.text.split()) in told
    }
    return Holding(
        character=held.character,
        since=held.since,
        line_count=held.line_count + len(brief.lines) - len(news.held_ids) + 1,
        texts=held.texts | set(map(digest, texts)) | _personas(brief),
        memories=held.memories | memories,
        inform_ids=frozenset(each.id for each in brief.informs),
        scene=_scene(brief),
        outfits=digest(brief.outfits),
    )


def _instructions(brief: Brief, profile: Profile) -> list[str]:
    system = compose(replace(brief, informs=()), profile, profile.context_tokens).messages[0].text
    return [line for line in system.splitlines() if line.strip()]


def _character(brief: Brief, profile: Profile) -> str:
    """Players and tools come and go with the talk. A delta adds them, and they are no reason to start over."""
    return digest("\n".join(_instructions(replace(brief, lines=(), personas={}, tools=()), profile)))


def _personas(brief: Brief) -> set[str]:
    return {f"{key}:{digest(each.description)}" for key, each in brief.personas.items() if each.description}


def _persona_changed(brief: Brief, held: Holding) -> bool:
    """A delta can add a player's description, but cannot take one back."""
    players = tuple({f"{line.account_id}:" for line in brief.lines if line.kind == Kind.PLAYER})
    return any(mark.startswith(players) for mark in held.texts - _personas(brief))


def _scene(brief: Brief) -> str:
    scene = brief.story.scene
    return digest(repr((scene.place.text, scene.time.text, sorted(scene.present.items()))))


def _written_for(packet: Packet, line: Line, brief: Brief) -> bool:
    """What Carina brought back belongs to the same turn, but its reader has not seen it."""
    return line.turn_id == packet.turn_id and line.character_id == brief.seat.character.id and line.way != Way.QUESTION


def _not_yet_recalled(brief: Brief, last: Packet) -> Recollection:
    held = last.holding
    quotes = [
        quote
        for quote in brief.recollection.quotes[:NEW_QUOTES]
        if digest(quote.text) not in held.texts
        and not (quote.line.salon_id == brief.salon.id and quote.line.id >= held.since)
    ]
    return Recollection([each for each in brief.recollection.memories if each.id not in held.memories], quotes)


def _opening(text: str) -> str:
    return shorten(text[:200], 50, placeholder="…") if " " in text[:40] else text[:30] + "…" * (len(text) > 30)
