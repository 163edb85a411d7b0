"""A picture's prompt, from nothing but what the whole table can see."""

from collections.abc import Sequence

from bot.characters.writings import one_line
from bot.domain.base import name_key
from bot.domain.errors import SoireeError
from bot.domain.painting import Genre, Painting
from bot.domain.request import clip
from bot.domain.salon import Salon
from bot.domain.story import Scene
from bot.prompting.brief import GUEST
from bot.prompting.macros import expand
from bot.prompting.wording import render
from bot.storage import paintings

from .. import host
from ..chronicle import scene_state
from ..house import House
from ..story import backstory
from . import provenance, sitters
from .sitters import Sitter

MOST_SITTERS = 6
SETTING_TOKENS = 150
CONTENT_TOKENS, MANNER_TOKENS = 1000, 300
"""Together under 4,000 characters, which is all that some image models take."""


def setting(salon: Salon, scene: Scene) -> str:
    """Until a place is noted, the scenario, which the table is shown when the scene begins."""
    if scene.place.text or not salon.begun:
        return scene.place.text
    cast = host.listed(seat.character.name for seat in salon.present)
    return clip(one_line(expand(salon.scenario, char=cast, user=GUEST, seed=salon.id)), SETTING_TOKENS)


def portrait(sitter: Sitter) -> str:
    return _content(Genre.PORTRAIT, people=[sitter])


def background(place: str, time: str) -> str:
    return _content(Genre.BACKGROUND, place=place, time=time)


async def content(house: House, salon: Salon, painting: Painting) -> str:
    """What is to be seen. A portrait's and a background's was settled when it was found wanting.

    Whose words it draws on is put on record."""
    if painting.genre != Genre.PICTURE:
        return painting.subject
    scene = await scene_state.fresh(house, salon, None, painting.after_line)
    scene = await backstory.on_the_clock(house.db, salon, scene)
    cast = await sitters.of_cast(house, salon, painting.after_line + 1)
    people = [*cast.values(), *await sitters.of_players(house, salon)]
    if subject := painting.subject:
        people = [each for each in people if each.is_named_in(subject)]
    else:
        doings = scene.present.items()
        people = [each._replace(doing=next((d for n, d in doings if each.is_named_in(n)), "")) for each in people]
        people += [Sitter(name, "", doing=d) for name, d in doings if not any(p.is_named_in(name) for p in people)]
    if not (place := setting(salon, scene)) and not (subject or people):
        raise SoireeError("Nothing is known of the scene yet. Give `/picture make` a subject.")
    people, noted = people[:MOST_SITTERS], () if subject else scene.people.values()
    account_ids = await provenance.behind(house.db, salon, scene.place, scene.time, *noted)
    account_ids |= {each.account_id for each in people if each.account_id}
    async with house.db.transaction() as tx:
        await paintings.draw_on(tx, painting.id, account_ids, [e.character_id for e in people if e.character_id])
    return _content(Genre.PICTURE, subject, place, scene.time.text, people)


def _content(genre: Genre, subject: str = "", place: str = "", time: str = "", people: Sequence[Sitter] = ()) -> str:
    # In a crowd each gets fewer words, so that the last is not cut off.
    people = [each._replace(looks=clip(each.looks, CONTENT_TOKENS // 3 // len(people))) for each in people]
    text = render("pictures", say=genre, subject=subject, place=place, time=time, sitters=people)
    return clip(text, CONTENT_TOKENS)


def manner(salon: Salon) -> str:
    topics = list({name_key(each.topic): each.topic for each in salon.campaign.boundaries}.values())
    text = render("pictures", say="manner", style=salon.lantern.style.rstrip("."), mature=salon.mature, topics=topics)
    return clip(text, MANNER_TOKENS)
