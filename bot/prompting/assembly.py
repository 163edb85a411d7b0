"""A brief becomes a request that fits a model's context."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from bot.domain.line import Kind, Line, Way
from bot.domain.request import PASS, PICTURE_TOKENS, Message, Request, clip, estimate_tokens
from bot.domain.salon import Length, SeatStatus
from bot.llm import written_calls
from bot.llm.profiles import Profile

from . import narration
from .brief import Brief, Round
from .merged import elsewhere
from .recollection import recalled
from .steady import system_message
from .story import story_so_far
from .transcript import Labels, as_heard
from .wording import render

REPLY_TOKENS = {Length.SHORT: 250, Length.MEDIUM: 600, Length.LONG: 1500}
MOST_PICTURES = 4
DROPPED_AT_ONCE = 8
"""History that does not fit goes in steps, so that a small model's cache outlasts a turn."""


class _Entry(NamedTuple):
    own: bool
    text: str
    pictures: tuple[bytes, ...] = ()

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text) + PICTURE_TOKENS * len(self.pictures)


def compose(brief: Brief, profile: Profile, context: int) -> Request:
    wanted = (profile.max_reply_tokens or REPLY_TOKENS[brief.salon.length]) + profile.reasoning_tokens
    reply_tokens = min(wanted, context // 2)
    tools = tuple(brief.tools) if profile.native_tools else ()
    rounds = tuple(message for each in brief.rounds for message in _round(each, native=bool(tools)))
    room = context - Request(messages=rounds, tools=tools, max_tokens=reply_tokens).estimated_tokens
    notes = _notes(brief, room // 4)
    story = elsewhere(brief.story, room // 8) + story_so_far(brief.story, room // 5)
    curtain = _Entry(False, story or render("curtain"))
    room -= estimate_tokens(notes) + curtain.tokens

    pictures = brief.pictures[-MOST_PICTURES:] if profile.vision and room > 2 * MOST_PICTURES * PICTURE_TOKENS else ()
    entries = _entries(brief, pictures)
    # History gives way to the card, but keeps a third of the room.
    system = system_message(brief, room * 2 // 3, native_tools=profile.native_tools)
    entries = _newest_that_fit(entries, room - estimate_tokens(system))
    if story or (entries and entries[0].own):
        entries.insert(0, curtain)

    # Some providers want roles to alternate, from a user's message to a user's message.
    turns = [(own, list(group)) for own, group in groupby([*entries, _Entry(False, notes)], key=lambda each: each.own)]
    history = [
        Message(
            role="assistant" if own else "user",
            text="\n\n".join(entry.text for entry in group),
            images=tuple(picture for entry in group for picture in entry.pictures),
            ends_steady_part=place == len(turns) - 2,
        )
        for place, (own, group) in enumerate(turns)
    ]
    opening = Message(role="system", text=system, ends_steady_part=True)
    return Request(messages=(opening, *history, *rounds), tools=tools, max_tokens=reply_tokens)


def as_text(request: Request) -> str:
    return "\n\n".join(
        f"=== {message.role}{f' ({len(message.images)} attached)' if message.images else ''} ===\n{message.text}"
        for message in request.messages
    )


def _round(each: Round, *, native: bool) -> list[Message]:
    calls = each.said.tool_calls
    if not (native and calls):
        told = render("tool_results", results=each.results)
        said = "\n".join([each.said.text, *map(written_calls.write, calls)]).strip()
        return [Message(role="assistant", text=said), Message(role="user", text=told)]
    # Some providers take nothing but one result for each call, so any further ones ride on the last.
    results = [*each.results[: len(calls) - 1], "\n".join(each.results[len(calls) - 1 :])]
    pairs = zip(calls, results, strict=True)
    return [each.said, *(Message(role="tool", tool_call_id=call.id, text=result) for call, result in pairs)]


def _entries(brief: Brief, pictures: Sequence[tuple[int, bytes]]) -> list[_Entry]:
    def entry(line: Line) -> _Entry:
        # Only in forms that are safe to copy: anything else that it wrote is told under its label.
        if line.character_id == brief.seat.character.id and line.way == Way.WHISPER:
            return _Entry(True, render("own_whisper", to=line.addressee, text=" ".join(line.text.split())))
        if line.character_id == brief.seat.character.id and line.way == Way.ALOUD:
            return _Entry(True, line.text)
        if not line.pictures:
            return _Entry(False, brief.labels.labelled(line))
        shown = tuple(jpeg for line_id, jpeg in pictures if line_id == line.id)
        return _Entry(False, brief.labels.labelled(line) + ("" if shown else f" {render('unseen')}"), shown)

    return [entry(line) for line in as_heard(brief.lines) if line.id not in brief.held_ids]


def _newest_that_fit(entries: list[_Entry], room: int) -> list[_Entry]:
    if sum(entry.tokens for entry in entries[-2:]) > room:
        # One huge post must not push out the line before it, which may be the question that it answers.
        entries = [entry._replace(text=clip(entry.text, max(room // 2 - 8, 8))) for entry in entries]
    fitting = sum(total <= room for total in accumulate(entry.tokens for entry in reversed(entries)))
    if fitting == len(entries):
        return entries
    if not fitting:
        return [_Entry(entries[-1].own, clip(entries[-1].text, room - estimate_tokens("")))]
    dropped = len(entries) - fitting
    return entries[dropped + (-dropped % DROPPED_AT_ONCE if fitting >= 2 * DROPPED_AT_ONCE else 0) :]


def _as_many_as_fit(texts: Sequence[str], room: int) -> Sequence[str]:
    return texts[: sum(total <= room for total in accumulate(map(estimate_tokens, texts)))]


def _notes(brief: Brief, room: int) -> str:
    return render(
        "notes",
        name=brief.sheet.name,
        local_time=brief.local_time and f"{brief.local_time:%A, %H:%M}",
        story_time=brief.story_time,
        overheard=narration.secrets(brief, room // 2),
        recalled=recalled(brief.recollection, brief.lines, brief.cast_names, brief.salon.server.zone, room // 2),
        lore=_as_many_as_fit(brief.lore, room),
        outfits=clip(brief.outfits, room // 2),
        closing_note=clip(brief.fill(brief.sheet.closing_note), room),
        silent=brief.seat.status == SeatStatus.SILENT,
        hint=brief.hint,
        second_try=brief.second_try,
        let_slip=brief.let_slip,
        knows_secrets=not brief.answering
        and any(line.way == Way.WHISPER and not line.released for line in brief.lines),
        way=brief.answering and brief.answering.way,
        asker=brief.answering and Labels([*brief.lines, brief.answering], brief.cast_names).of(brief.answering),
        may_pass=brief.may_pass,
        pass_marker=PASS,
        opens=not any(line.kind != Kind.HOST for line in brief.lines),
        scene_setter=_scene_setter(brief),
    )


def _scene_setter(brief: Brief) -> str:
    """The person who spoke last, if this turn answers a character who has replied since. Else nobody."""
    if not brief.salon.safeguards or brief.salon.unattended or brief.answering or not brief.others:
        return ""
    said = [
        line
        for line in as_heard(brief.lines)
        if line.way == Way.ANNOUNCEMENT or (line.way == Way.ALOUD and line.kind in (Kind.PLAYER, Kind.CHARACTER))
    ]
    by_people = [line for line in said if line.kind == Kind.PLAYER or line.way == Way.ANNOUNCEMENT]
    if not by_people or said[-1] is by_people[-1] or said[-1].character_id == brief.seat.character.id:
        return ""
    return brief.labels.of(by_people[-1])
