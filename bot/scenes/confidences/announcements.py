"""What a GM has the Host, a narrator or a passer-by say."""

from collections.abc import Sequence

from bot.characters.writings import checked_name
from bot.domain.base import name_key
from bot.domain.confidence import Party, between
from bot.domain.errors import SoireeError
from bot.domain.line import HOST, NARRATOR, Kind, Way
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import lines

from .. import conductor, cues, host
from ..house import House
from . import parties, private_post


async def announce(
    house: House, salon: Salon, gm: Person, text: str, speaker: str | None, typed: str | None
) -> Sequence[Party]:
    """To all, or to those named, whom it gives."""
    here = await parties.in_scene(house, salon, gm)
    name, text = _name(speaker or HOST, here), salon.server.masked(cues.check_words(text))
    to = parties.named(typed, here) if typed else ()
    details = {"way": Way.ANNOUNCEMENT, "account_id": gm.account_id}
    async with house.db.transaction() as tx:
        if to:
            addressee = host.listed(party.name for party in to)
            await lines.add_for(
                tx, salon, between(to), Kind.HOST, name, text, house.clock(), addressee=addressee, **details
            )
        else:
            await lines.add(tx, salon.id, Kind.HOST, name, text, house.clock(), **details)
    private_post.wake(house, salon.id)
    await conductor.proceed(house, salon.id)
    return to


def _name(typed: str, here: Sequence[Party]) -> str:
    name = checked_name(typed.replace(":", " "))
    if any(name_key(party.name) == name_key(name) for party in here):
        raise SoireeError(f"{name} is in the scene. Use `/salon speak` for a character, or choose another name.")
    return next((each for each in (HOST, NARRATOR) if name_key(each) == name_key(name)), name)
