"""What a tool is, and what it has to work with."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from bot.domain.asides import defuse
from bot.domain.confidence import Confidence, Party
from bot.domain.deeds import Deed
from bot.domain.document import Deleted, Documents, Written
from bot.domain.errors import SoireeError
from bot.domain.line import Way
from bot.domain.people import Person
from bot.domain.request import estimate_tokens
from bot.domain.salon import Salon
from bot.domain.state import GameState
from bot.domain.wardrobe import Change
from bot.prompting.brief import Brief
from bot.prompting.wording import render
from bot.storage import documents

from ...confidences import parties
from ...house import House
from ...lore.choosing import room_for_lore

MOST_CONFIDENCES = 8
LONGEST = 4000
MOST_TOKENS_READ = 6000

Consult = Callable[[Party, Party, str], Awaitable[str]]
"""Takes who asks, whom and what, and gives the answer."""


class Result(NamedTuple):
    text: str
    failed: bool = False
    must_be_read: bool = False
    needs_line: bool = False
    """Its effect counts only if something is said with it."""
    fault: str = "asked a tool for what it cannot do"
    """If it failed, what the table may be told that the model did. It quotes nothing, and names no tool."""


class Misuse(SoireeError):
    """A refusal that has its own words for the table."""

    def __init__(self, text: str, fault: str) -> None:
        super().__init__(text)
        self.fault = fault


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
        self.by_hand: Person | None = None
        """The GM who runs a tool in the character's name."""
        self.in_private = brief.answering is not None and brief.answering.private
        """Nothing may be shown to the table."""
        self.one_round = False
        """The reply comes by Courier, so no result can be read."""
        self.source_ids: set[int] = set()
        """The lines behind what tools have shown the caller."""
        self.state_read: tuple[GameState, int] | None = None
        """The state as it stood when the caller last read it, and how many rolls it had made by then."""
        self._tokens_read = 0

    def is_asked_for(self, name: str) -> bool:
        """A GM wants this tool here, whether or not it seems to have anything to work on."""
        return self.by_hand is not None or self.brief.salon.tool_switches.get(name, False)

    @cached_property
    def talk(self) -> str:
        """What is being spoken of, in lower case, for tools that are offered only when it calls for them."""
        brief, salon = self.brief, self.brief.salon
        told = [salon.scenario, salon.campaign.instructions, *(each.text for each in brief.informs)]
        return "\n".join([*told, *(line.text for line in brief.lines)]).lower()

    @property
    def reading_room(self) -> int:
        return min(room_for_lore(self.house.profiles, self.brief.seat.profile), MOST_TOKENS_READ)

    def reading(self, text: str) -> Result:
        """What was looked up stays in the prompt until the reply is done, so there is room for only so much."""
        if self._tokens_read and self._tokens_read + estimate_tokens(text) > self.reading_room:
            return Result(render("documents", say="read enough"), must_be_read=True)
        self._tokens_read += estimate_tokens(text)
        return Result(text, must_be_read=True)

    async def documents(self) -> Documents:
        """The caller's, as they will stand once this reply is saved."""
        held = await documents.of_character(self.house.db, self.brief.salon.campaign.id, self.brief.seat.character.id)
        for deed in self.deeds:
            if isinstance(deed, Written):
                held.add(deed.entry)
            elif isinstance(deed, Deleted):
                held.remove(deed.path)
        return held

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
    by_default: Callable[[Salon], bool] = lambda salon: True
    """Whether it is on until a GM switches it."""

    def is_on(self, salon: Salon) -> bool:
        return salon.tool_switches.get(self.name, self.by_default(salon)) and not self.is_withheld(salon)

    def is_withheld(self, salon: Salon) -> bool:
        return self.destructive and salon.withholds_destructive
