"""Posting a picture once, and taking it down when it is withdrawn."""

from bot.domain.line import HOST, Kind, Post
from bot.domain.painting import Genre, Painting, Progress, face_key
from bot.domain.salon import Salon
from bot.storage import lines, messages, paintings, portraits
from bot.storage.portraits import Hung

from .. import host, outbox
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
        if (news := _news(salon, painting)) and await paintings.stands(tx, painting.id):
            line_id = await lines.add(tx, salon.id, Kind.HOST, HOST, news, house.clock())
            await paintings.change(tx, painting.id, told_in=line_id)
    if news:
        await outbox.flush(house, salon.id)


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
    if painting.told_in:
        await outbox.flush(house, salon.id)


async def _already(house: House, salon: Salon, painting: Painting) -> Hung | None:
    """A post that was made, and never recorded."""
    if painting.sent_after is None:
        return None
    return await house.delivery.gallery.find(salon.place, painting.filename, painting.sent_after)


def _name(salon: Salon, painting: Painting) -> str:
    seat = salon.seat_of(painting.character_id)
    return host.plain(seat.character.name) if seat else ""


def _news(salon: Salon, painting: Painting) -> str:
    """For the cast. It takes the place of the caption, since the table reads it too."""
    if not (salon.lantern.tell_cast and painting.genre == Genre.PICTURE and painting.subject):
        return ""
    return f"{_name(salon, painting) or 'The Lantern'} shows a picture: {host.plain(painting.subject)}"


def _caption(salon: Salon, painting: Painting) -> str:
    name, subject = _name(salon, painting), host.plain(painting.subject)
    if painting.genre == Genre.PORTRAIT:
        return f"-# {name}'s portrait. Discord serves it from this message; delete it to do without."
    if painting.genre == Genre.BACKGROUND or not subject:
        return "-# The setting" if painting.genre == Genre.BACKGROUND else "-# The scene"
    if _news(salon, painting):
        return ""
    return f"-# {name} shows: {subject}" if name else f"-# {subject}"
