"""A character's tools. They reach only whom it knows of, and change nothing until its reply is saved."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from bot.domain.asides import defuse
from bot.domain.confidence import Confidence, Party
from bot.domain.errors import SoireeError
from bot.domain.line import Way
from bot.domain.request import Tool, ToolCall
from bot.prompting.brief import Brief
from bot.prompting.wording import render
from bot.storage import campaigns

from ..confidences import letters, parties
from ..house import House

MOST_CONFIDENCES = 8
LONGEST = 4000
FIELDS = {"whisper": ("to", "message"), "send_letter": ("to", "message"), "ask": ("to", "question")}

Consult = Callable[[Party, Party, str], Awaitable[str]]
"""Takes who asks, whom and what, and gives the answer."""


class Result(NamedTuple):
    text: str
    failed: bool = False
    must_be_read: bool = False


class Toolbox:
    def __init__(self, house: House, brief: Brief, cast: Sequence[Party] = (), consult: Consult | None = None) -> None:
        """`cast` is the other characters present. With no `consult`, no tool is offered, though whispers still work."""
        self._house, self._brief, self._consult = house, brief, consult
        self.caller = Party(name=brief.sheet.name, character_id=brief.seat.character.id)
        # One who is known only by a letter or a question is not in the room.
        heard = (line for line in brief.lines if line.way in (Way.ALOUD, Way.WHISPER))
        players = [each.model_copy(update={"aliases": self._labels(each)}) for each in parties.speakers_in(heard)]
        self.present = [*cast, *players]
        self.confidences: list[Confidence] = []
        self._opened = [each for each in brief.salon.campaign.opened if each.id != self.caller.character_id]

    @property
    def offered(self) -> list[Tool]:
        """Only those that can apply, since each is billed on every turn."""
        salon, away = self._brief.salon, [each.name for each in self._away]
        has_mail = any(line.way == Way.LETTER for line in self._brief.lines)
        applies = {
            "whisper": len(self.present) > 1,
            "send_letter": away or has_mail or len(salon.present) < len(salon.cast),
            "ask": away,
        }
        return [_tool(name, away) for name in FIELDS if applies[name] and self._consult]

    @property
    def _away(self) -> list[Party]:
        here = {party.character_id for party in self.present}
        return [Party(name=each.name, character_id=each.id) for each in self._opened if each.id not in here]

    async def run(self, call: ToolCall) -> Result:
        name = call.name.lower()
        if name != "whisper" and name not in (tool.name for tool in self.offered):
            return Result(render("tools", say="unknown", names=[tool.name for tool in self.offered]), failed=True)
        to, text = ((call.arguments or {}).get(field) for field in FIELDS[name])
        to = ", ".join(map(str, to)) if isinstance(to, list) else to
        if not (isinstance(to, str) and isinstance(text, str) and text.strip()):
            return Result(render("tools", say="malformed", names=FIELDS[name]), failed=True)
        if len(self.confidences) >= MOST_CONFIDENCES:
            return Result(render("tools", say="enough"), failed=True)
        text = defuse(self._brief.fill(text.encode(errors="ignore").decode()))[:LONGEST]
        try:
            return await {"whisper": self._whisper, "send_letter": self._write, "ask": self._ask}[name](to, text)
        except SoireeError as error:
            return Result(render("tools", say="failed", text=str(error)), failed=True)

    def _labels(self, player: Party) -> tuple[str, ...]:
        labels = self._brief.labels.players.items()
        return tuple(label for (account_id, _), label in labels if account_id == player.account_id)

    async def _whisper(self, to: str, text: str) -> Result:
        reachable = await parties.playing(self._house, self._brief.salon, self.present)
        # With no name, it is meant for whoever spoke last.
        if to.strip().lower() in ("", "you"):
            lines = (line for line in reversed(self._brief.lines) if line.character_id != self.caller.character_id)
            last = self._brief.answering or next(lines, None)
            key = (last.character_id, None if last.character_id else last.account_id) if last else None
            if meant := [party for party in reachable if party.key == key]:
                return self._keep(Way.WHISPER, meant, text)
        return self._keep(Way.WHISPER, parties.named(to, reachable), text)

    async def _write(self, to: str, text: str) -> Result:
        house, salon = self._house, self._brief.salon
        writers = [letters.writer_of(line)[0] for line in self._brief.lines if line.way == Way.LETTER]
        known = {party.key: party for party in (*writers, *self._away, *self.present) if party.key != self.caller.key}
        cast = [
            each for each in await campaigns.cast_of(house.db, salon.campaign.id) if each.id != self.caller.character_id
        ]
        unlisted = [*await parties.of_characters(house, cast), *await letters.elsewhere(house, salon)]
        return self._keep(
            Way.LETTER, parties.named(to, await parties.playing(house, salon, known.values()), unlisted), text
        )

    async def _ask(self, to: str, text: str) -> Result:
        assert self._consult, "it was offered"
        answerer = parties.named(to, self._away)[0]
        answer = await self._consult(self.caller, answerer, text)
        self._keep(Way.QUESTION, [answerer], text)
        self.confidences.append(Confidence(way=Way.QUESTION, sender=answerer, to=(self.caller,), text=answer))
        return Result(render("tools", say="answered", names=[answerer.name], text=answer), must_be_read=True)

    def _keep(self, way: Way, to: Sequence[Party], text: str) -> Result:
        confidence = Confidence(way=way, sender=self.caller, to=tuple(to), text=text)
        if confidence not in self.confidences:
            self.confidences.append(confidence)
        return Result(render("tools", say="done", names=[party.name for party in to]))


def _tool(name: str, away: Sequence[str]) -> Tool:
    fields = {field: {"type": "string"} for field in FIELDS[name]}
    parameters = {"type": "object", "properties": fields, "required": list(fields)}
    return Tool(name=name, description=render("tools", say=name, names=away), parameters=parameters)
