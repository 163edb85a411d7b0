"""Posting a picture once, and taking it down when it is withdrawn."""

from bot.domain.line import Post
from bot.domain.painting import Genre, Painting, Progress, face_key
from bot.domain.salon import Salon
from bot.storage import messages, paintings, portraits
from bot.storage.portraits import Hung

from .. import host
from ..delivery import Obstacle, Undeliverable
from ..house import House


async def hang(house: House, salon: Salon, painting: Painting) -> None:
    if not (hung := await _already(house, salon, painting)):
        if not (jpeg := await paintings.image(house.db, painting.id)):
            return  # It has just been withdrawn.
        async with house.db.transaction() as tx:
            await paintings.change(tx, painting.id, sent_after=await messages.last_post(tx, salon.id))
        hung = await house.delivery.gallery.show(salon.place, _caption(salon, painting), painting.filename, jpeg)
    async with house.db.transaction() as tx:
        await paintings.finish(tx, painting, Progress.POSTED, message_id=hung.message_id)
        if painting.genre == Genre.PORTRAIT:
            await portraits.keep(tx, salon.server.id, face_key(painting.id), *hung)


async def take_down(house: House, salon: Salon, painting: Painting) -> None:
    message_id = painting.message_id
    try:
        if message_id is None and (hung := await _already(house, salon, painting)):
            message_id = hung.message_id
        if message_id:
            await house.delivery.delete(salon.place, Post(message_id=message_id))
    except Undeliverable as trouble:
        if trouble.obstacle in (Obstacle.PASSING, Obstacle.FORBIDDEN):
            raise
    async with house.db.transaction() as tx:
        await paintings.remove(tx, painting.id)


async def _already(house: House, salon: Salon, painting: Painting) -> Hung | None:
    """A post that was made, and never recorded."""
    if painting.sent_after is None:
        return None
    return await house.delivery.gallery.find(salon.place, painting.filename, painting.sent_after)


def _caption(salon: Salon, painting: Painting) -> str:
    names = (seat.character.name for seat in salon.seats if seat.character.id == painting.character_id)
    name, subject = host.plain(next(names, "")), host.plain(painting.subject)
    if painting.genre == Genre.PORTRAIT:
        return f"-# {name}'s portrait. Discord serves it from this message; delete it to do without."
    if painting.genre == Genre.BACKGROUND or not subject:
        return "-# The setting" if painting.genre == Genre.BACKGROUND else "-# The scene"
    return f"-# {name} shows: {subject}" if name else f"-# {subject}"
