"""What a tool is, and what it has to work with."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from bot.domain.asides import defuse
from bot.domain.confidence import Confidence, Party
from bot.domain.deeds import Deed
from bot.domain.errors import SoireeError
from bot.domain.line import Way
from bot.domain.wardrobe import Change
from bot.prompting.brief import Brief
from bot.prompting.wording import render

from ...confidences import parties
from ...house import House

MOST_CONFIDENCES = 8
LONGEST = 4000

Consult = Callable[[Party, Party, str], Awaitable[str]]
"""Takes who asks, whom and what, and gives the answer."""


class Result(NamedTuple):
    text: str
    failed: bool = False
    must_be_read: bool = False
    needs_line: bool = False
    """Its effect counts only if something is said with it."""


class Bench:
    """One reply's caller and company, and its tools' effects, which wait here until the reply is saved."""

    def __init__(self, house: House, brief: Brief, cast: Sequence[Party] = (), consult: Consult | None = None) -> None:
        """`cast` is the other characters present. With no `consult`, no tool is offered, though whispers still work."""
        self.house, self.brief, self.consult = house, brief, consult
        self.caller = Party(name=brief.sheet.name, character_id=brief.seat.character.id)
        # One who is known only by a letter or a question is not in the room.
        heard = (line for line in brief.lines if line.way in (Way.ALOUD, Way.WHISPER))
        players = [each.model_copy(update={"aliases": self._labels(each)}) for each in parties.speakers_in(heard)]
        self.present = [*cast, *players]
        here = {party.character_id for party in (self.caller, *cast)}
        self.away = [Party(name=c.name, character_id=c.id) for c in brief.salon.campaign.opened if c.id not in here]
        self.confidences: list[Confidence] = []
        self.deeds: list[Deed] = []
        self.change: Change | None = None

    def _labels(self, player: Party) -> tuple[str, ...]:
        labels = self.brief.labels.players.items()
        proxies = {line.proxy for line in self.brief.lines if line.account_id == player.account_id}
        return tuple(
            label
            for (account_id, name), label in labels
            if account_id == player.account_id and (name if name in proxies else "") == player.proxy
        )

    def wording(self, text: str) -> str:
        """A model's words, fit to be one more private line."""
        if len(self.confidences) >= MOST_CONFIDENCES:
            raise SoireeError(render("tools", say="enough"))
        return defuse(self.brief.fill(text))[:LONGEST]

    def confide(self, way: Way, to: Sequence[Party], text: str) -> Result:
        confidence = Confidence(way=way, sender=self.caller, to=tuple(to), text=text)
        if confidence not in self.confidences:
            self.confidences.append(confidence)
        return Result(render("tools", say="done", names=[party.name for party in to]))


class Spec(NamedTuple):
    name: str
    fields: tuple[str, ...]
    """All are texts, and the last must not be blank."""
    offer: Callable[[Bench], str | None]
    """Its description; None where it cannot apply, since each is billed on every turn. It reads nothing from disk."""
    run: Callable[..., Awaitable[Result]]
    """Takes the bench, then the fields. A `SoireeError` is told to the model."""
    works_unoffered: bool = False
    optional: tuple[str, ...] = ()
    """Further texts, which `run` takes by name if they are given."""
    destructive: bool = False
