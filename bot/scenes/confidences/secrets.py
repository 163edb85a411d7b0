"""A GM's view of a Salon's secrets, and letting one out."""

from bot.domain.errors import NotAllowed, SoireeError
from bot.domain.line import GAME_MASTER, Line, Viewer
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.domain.turn import TurnState
from bot.storage import confidences, flags, held, informs, salons, views

from .. import conductor, host, roles
from ..house import House
from ..safety import concierge
from ..speaking import deeds
from ..story import backstory
from .phrasing import heading


async def transcript(house: House, salon: Salon) -> list[str]:
    """Every private line and inform, in order of time."""
    said = await backstory.secrets(house.db, salon)
    entries = [(line.said_at, f"{heading(line)}{' (released)' * line.released}: {line.text}") for line in said]
    for inform in await informs.of_salon(house.db, salon.id):
        kind = "standing inform" if inform.standing else "inform"
        text = f"<@{inform.account_id}>, {kind} to {host.plain(inform.addressee)}{' (withdrawn)' * inform.withdrawn}"
        entries.append((inform.given_at, f"{text}: {inform.text}"))
    entries.sort(key=lambda entry: entry[0])
    return [f"`{when.astimezone(salon.server.zone):%Y-%m-%d %H:%M}` {text}" for when, text in entries]


async def set_feed(house: House, salon: Salon, channel_id: int | None) -> None:
    async with house.db.transaction() as tx:
        await salons.change(tx, salon.id, feed_channel_id=channel_id)
        told = await host.disclose(house, tx, salon.campaign.id)
    await conductor.proceed(house, *told)


async def releasable(house: House, salon: Salon, person: Person) -> list[Line]:
    """Any whisper for a GM; for a player, their own. Newest first."""
    is_gm = roles.runs(person, salon.server, salon.campaign)
    viewer = GAME_MASTER if is_gm else Viewer(account_id=person.account_id)
    said = await confidences.whispers(house.db, viewer, salon.campaign.id, 500, views.LATEST)
    return [line for line in reversed(said) if not line.released and (is_gm or line.account_id == person.account_id)]


async def release(house: House, salon: Salon, person: Person, typed: str) -> Line:
    line = next((each for each in await releasable(house, salon, person) if str(each.id) == typed.strip()), None)
    if line is None:
        raise NotAllowed("Pick one of your own whispers from the list. It may already be released.")
    async with house.db.transaction() as tx:
        await confidences.release(tx, line.id)
    return line


async def decide(house: House, salon: Salon, turn_id: int, *, post: bool) -> None:
    """Posting a held reply releases the secret that it tells."""
    async with house.db.transaction() as tx:
        flagged = any(each.turn_id == turn_id for each in await flags.open_in(tx, salon.id, private_too=True))
        reply = await held.take(tx, salon.id, turn_id, TurnState.SAVED if post else TurnState.CANCELLED)
        if reply is None:
            raise SoireeError("That reply is no longer held.")
        if post:
            speech, salon = reply.speech, await salons.get(tx, salon.id)
            seat = salon.seat_of(speech.speaker.character_id)
            if not (speech.answers or speech.replaces or (seat and seat.present)):
                raise SoireeError(f"{speech.speaker.name} is no longer in the scene. Seat them again, or drop it.")
            if flagged:
                concierge.pardon(house, speech.text, *(each.text for each in speech.confidences))
            await deeds.save(house, tx, salon, speech.model_copy(update={"follows": None}))
            if reply.secret_id:
                await confidences.release(tx, reply.secret_id)
    await conductor.proceed(house, salon.id)
