"""Who can be reached, and whom a typed name means."""

import re
from collections.abc import Iterable, Sequence

from bot.characters.cast import names_of
from bot.domain.character import MAX_NAME, Character
from bot.domain.confidence import Party
from bot.domain.errors import SoireeError
from bot.domain.line import Kind, Line, Viewer
from bot.domain.lookup import bearers
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import players

from .. import roles
from ..host import listed
from ..house import House
from ..story import backstory

RECENT_LINES = 200
_BETWEEN_NAMES = re.compile(r"[,，、&]|\band\b", re.IGNORECASE)
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")


def speakers_in(lines: Iterable[Line]) -> list[Party]:
    """The players, each under their latest name, and each of their proxies."""
    latest = {(line.account_id, line.proxy): line for line in lines if line.kind == Kind.PLAYER}
    return [author_of(line) for line in latest.values()]


def author_of(line: Line) -> Party:
    account_id = line.account_id if line.kind == Kind.PLAYER else None
    return Party(name=line.speaker, character_id=line.character_id, account_id=account_id, proxied=line.proxied)


async def of_characters(house: House, characters: Sequence[Character]) -> list[Party]:
    sheets = await house.cast.sheets(characters)
    return [
        Party(name=each.name, character_id=each.id, aliases=names_of(each, sheet))
        for each, sheet in zip(characters, sheets.values(), strict=True)
    ]


async def playing(house: House, salon: Salon, parties: Iterable[Party]) -> list[Party]:
    """Nothing is sent to those who sit out."""
    parties = list(parties)
    accounts = {party.account_id for party in parties if party.account_id}
    out = await players.sitting_out(house.db, salon.server.id, salon.id, accounts) if accounts else set()
    return [party for party in parties if party.account_id not in out]


async def players_met(house: House, salon: Salon, person: Person) -> list[Party]:
    """Those who have lately spoken, aloud or to this person. A file could give any name to any account."""
    seen = await backstory.latest(
        house.db, Viewer(account_id=person.account_id, proxy=person.proxy), salon, RECENT_LINES
    )
    met = speakers_in(line for line in seen if not line.imported)
    return await playing(house, salon, (each for each in met if each.account_id != person.account_id))


async def in_scene(house: House, salon: Salon, person: Person) -> list[Party]:
    cast = await of_characters(house, [seat.character for seat in salon.present])
    return [*cast, *await players_met(house, salon, person)]


async def of_person(house: House, salon: Salon, person: Person) -> Party:
    standing, persona, _ = await players.at_table(house.db, salon.server.id, salon.id, person.account_id)
    roles.check_standing(standing)
    return Party(name=person.proxy or persona or person.name, account_id=person.account_id, proxied=bool(person.proxy))


def named(typed: str, known: Sequence[Party], unlisted: Sequence[Party] = ()) -> tuple[Party, ...]:
    """One name, or several with commas. `unlisted` can be reached too, but no error gives them away."""
    everyone = list({party.key: party for party in (*unlisted, *known)}.values())
    names = [typed] if _meant(typed, everyone) else [name for name in _BETWEEN_NAMES.split(typed) if name.strip()]
    chosen: dict[Party, None] = {}
    for name in names or [typed]:
        found = _meant(name, everyone)
        if len(found) != 1:
            fault = "could be more than one person" if found else "cannot be reached from here"
            hint = " For a player who shares a name, use their @mention." * bool(found)
            hint += " A player is in the scene once they have spoken." * bool(_MENTION.search(name) and not found)
            reachable = listed(party.name for party in known)
            raise SoireeError(f"“{name.strip()[:MAX_NAME]}” {fault}. You can reach {reachable}.{hint}")
        chosen[found[0]] = None
    return tuple(chosen)


def _meant(name: str, parties: Sequence[Party]) -> list[Party]:
    if mention := _MENTION.fullmatch(name.strip()):
        theirs = [party for party in parties if party.account_id == int(mention[1])]
        return [party for party in theirs if not party.proxied] or theirs
    return bearers(name.strip().removeprefix("@"), {party: (party.name, *party.aliases) for party in parties})
