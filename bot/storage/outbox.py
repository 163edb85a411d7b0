"""The lines that wait for delivery. Triggers add them, in the transaction that saves or changes the line."""

from bot.domain.base import Noun
from bot.domain.character import Character
from bot.domain.line import Kind, Offer, Post
from bot.domain.salon import Place

from .database import Reader, Transaction


class Parcel(Noun):
    salon_id: int
    place: Place
    line_id: int
    kind: Kind
    speaker: str
    character: Character | None
    text: str
    posts: tuple[Post, ...]
    superseded: tuple[str, ...]
    """What the line said before each change while it waited."""
    unsure: bool
    offer: Offer | None


async def waiting(db: Reader, salon_id: int) -> list[Parcel]:
    rows = await db.rows(
        """SELECT json_object(
            'salon_id', s.id, 'place', json_object('channel_id', s.channel_id, 'parent_id', s.parent_id,
                'for_adults', (SELECT mature FROM campaigns WHERE id = s.campaign_id)),
            'line_id', l.id, 'kind', l.kind, 'speaker', l.speaker, 'text', l.text,
            'superseded', json(o.superseded), 'unsure', o.unsure, 'offer', json(l.offer),
            'character', json((SELECT json_object('id', id, 'server_id', server_id, 'name', name, 'folder', folder)
                FROM characters WHERE id = l.character_id)),
            'posts', json((SELECT json_group_array(json_object(
                'message_id', message_id, 'webhook_id', webhook_id, 'digest', digest))
                FROM (SELECT * FROM posts WHERE line_id = l.id ORDER BY message_id))))
        FROM outbox o JOIN lines l ON l.id = o.line_id JOIN salons s ON s.id = o.salon_id
        WHERE o.salon_id = ? ORDER BY o.line_id""",
        (salon_id,),
    )
    return [Parcel.model_validate_json(row[0]) for row in rows]


async def delivered(tx: Transaction, parcel: Parcel) -> None:
    """A line that changed meanwhile stays."""
    await tx.run(
        "DELETE FROM outbox WHERE salon_id = ? AND line_id = ? AND json_array_length(superseded) = ?",
        (parcel.salon_id, parcel.line_id, len(parcel.superseded)),
    )


async def set_unsure(tx: Transaction, parcel: Parcel, *, unsure: bool) -> None:
    await tx.run(
        "UPDATE outbox SET unsure = ? WHERE salon_id = ? AND line_id = ?", (unsure, parcel.salon_id, parcel.line_id)
    )


async def doubt_all(tx: Transaction) -> None:
    await tx.run("UPDATE outbox SET unsure = 1")


async def abandon(tx: Transaction, salon_id: int) -> None:
    await tx.run("DELETE FROM outbox WHERE salon_id = ?", (salon_id,))
