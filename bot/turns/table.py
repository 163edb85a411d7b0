"""Who is at the table, and which of them a line calls on."""

from typing import NamedTuple

from bot.domain.salon import Pace
from bot.domain.turn import Floor

from . import addressing


class Member(NamedTuple):
    character_id: int
    names: tuple[str, ...]
    talkativeness: float


class Table(NamedTuple):
    members: tuple[Member, ...]
    """The characters who can take a turn."""
    pace: Pace
    chain_cap: int


class Called(NamedTuple):
    addressed: tuple[int, ...]
    mentioned: tuple[int, ...]
    a_player: bool


def who_is_called(text: str, floor: Floor, table: Table, character_id: int | None, account_id: int | None) -> Called:
    names: dict[Member | int, tuple[str, ...]] = {member: member.names for member in table.members}
    names |= {player.account_id: (player.name,) for player in sorted(floor.players, key=lambda p: p.account_id)}
    found = addressing.addressed(text, names)
    cast = [(call.key.character_id, call.direct) for call in found if isinstance(call.key, Member)]
    return Called(
        addressed=tuple(each for each, direct in cast if direct and each != character_id),
        mentioned=tuple(each for each, direct in cast if not direct and each != character_id),
        a_player=any(call.direct and isinstance(call.key, int) and call.key != account_id for call in found),
    )
