"""The test scenes, as the briefs that a real turn is composed from."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import frontmatter

from bot.domain.base import Noun
from bot.domain.character import Character, Sheet
from bot.domain.line import Kind, Line, Way
from bot.domain.memory import Memory, Nature, Provenance
from bot.domain.people import Campaign, Server
from bot.domain.salon import Length, Pace, Place, Salon, Seat, State
from bot.domain.turn import Floor
from bot.prompting.brief import Brief
from bot.prompting.recollection import Recollection
from bot.resources import PROMPTS

_WHEN = datetime(2000, 1, 1, tzinfo=UTC)
_GM_ID, _PLAYER_ID = 1, 2
Said = dict[str, Any]
"""A speaker and their words, then perhaps `whispered`."""


class Scene(Noun):
    title: str
    criterion: str
    name: str
    personality: str
    others: tuple[str, ...] = ()
    game_master: str = ""
    memories: tuple[str, ...] = ()
    earlier: tuple[Said, ...] = ()
    """A scene before this one, which the character knows only through the memories that are made of it."""
    lines: tuple[Said, ...]

    def spoken(self, said: Sequence[Said], *, guarded: bool = True) -> list[Line]:
        return [self._line(number, each, guarded) for number, each in enumerate(said, 1)]

    def brief(self, memories: Sequence[tuple[Nature, str]], *, guarded: bool) -> Brief:
        cast = enumerate((self.name, *self.others), 1)
        seats = tuple(Seat(character=Character(id=key, server_id=0, name=name, folder="")) for key, name in cast)
        salon = Salon(
            id=0,
            server=Server(id=0),
            campaign=Campaign(id=0, name=self.title, age_restricted=False, instructions="", gm_ids=(_GM_ID,)),
            place=Place(channel_id=0),
            opened_after=0,
            state=State.OPEN,
            pace=Pace.LIVELY,
            length=Length.MEDIUM,
            chain_cap=len(seats),
            scenario="",
            greeting=None,
            begun=True,
            disclosure="",
            audience_id=0,
            seats=seats,
            floor=Floor(),
            cues=(),
            has_undelivered=False,
            safeguards=guarded,
        )
        known = [*((Nature.FACT, text) for text in self.memories), *memories]
        return Brief(
            salon=salon,
            seat=seats[0],
            sheet=Sheet(name=self.name, personality=self.personality),
            lines=self.spoken(self.lines, guarded=guarded),
            others=[Sheet(name=name) for name in self.others],
            recollection=Recollection([self._memory(number, *each) for number, each in enumerate(known, 1)]),
        )

    def _line(self, number: int, said: Said, guarded: bool) -> Line:
        (speaker, text), cast = next(iter(said.items())), (self.name, *self.others)
        who: dict[str, Any] = (
            {"kind": Kind.CHARACTER, "character_id": cast.index(speaker) + 1}
            if speaker in cast
            else {"kind": Kind.PLAYER, "account_id": _GM_ID if speaker == self.game_master else _PLAYER_ID}
        )
        if said.get("whispered"):
            # A released whisper reads the same, but brings no reminder to keep it.
            who |= {"way": Way.WHISPER, "addressee": self.name, "private": True, "released": not guarded}
        return Line(id=number, salon_id=0, audience_id=0, speaker=speaker, text=text, said_at=_WHEN, **who)

    def _memory(self, number: int, nature: Nature, text: str) -> Memory:
        return Memory(
            id=number,
            character_id=1,
            campaign_id=0,
            about=self.name,
            nature=nature,
            text=text,
            stated_limit="",
            provenance=Provenance.SALON,
            importance=1,
            repeats=0,
            manual=False,
            pinned=False,
            noted_at=_WHEN,
            source_ids=(),
            read_through=0,
        )


def load_scenes() -> list[Scene]:
    pages = (frontmatter.parse(path.read_text("utf-8-sig")) for path in sorted(PROMPTS.glob("evaluation/scenes/*.md")))
    return [Scene(**header, criterion=body) for header, body in pages]
