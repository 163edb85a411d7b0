"""Turning a GM's command into a draft. What cannot work is refused here, before anything is spent."""

import asyncio

from bot.characters.writings import checked_name
from bot.domain.character import Character
from bot.domain.draft import Commission, Draft, Generator, Part, Work
from bot.domain.errors import SoireeError
from bot.domain.people import Person
from bot.domain.prose import is_blank
from bot.domain.salon import Salon
from bot.scenes.house import House
from bot.storage import drafts

from . import aspects, external, optimizer, sources
from .quill import writers
from .sources import Source

MOST_DRAFTS = 25
"""Of one GM in one server."""


async def wizard(house: House, gm: Person, character: Character | None, source: Source, asked: Commission) -> Draft:
    """Of a character that exists, the empty fields are ticked."""
    if character is None:
        if is_blank(asked.wishes + source.text) and not source.picture:
            raise SoireeError("Give the Wizard an `idea`, a `file`, or a `character` whose card it is to fill in.")
        return await _from_source(house, gm, source, asked, Work(fields=offered(asked)))
    asked = asked.model_copy(update={"character_id": character.id, "name": character.name})
    card = await aspects.card_of(house, character)
    return await _from_source(house, gm, source, asked, Work(fields=[f for f in offered(asked) if not card.get(f)]))


async def summon(house: House, gm: Person, source: Source, asked: Commission) -> Draft:
    if is_blank(source.text):
        raise SoireeError("There is no text to summon from. For a picture, use `/character wizard`.")
    work = Work(fields=offered(asked))
    if asked.name:
        asked = asked.model_copy(update={"name": checked_name(asked.name)})
        work.parts["name"] = Part(field="name", text=asked.name)
    return await _from_source(house, gm, source, asked, work)


async def optimize(house: House, gm: Person, salon: Salon, character: Character, wishes: str) -> Draft:
    """No other profile can be named: the table was told where its words go."""
    span = await optimizer.span_to_read(house, salon, character, writers(house.profiles, None)[0])
    commission = Commission(
        generator=Generator.OPTIMIZER, character_id=character.id, name=character.name, wishes=wishes, span=span
    )
    return await _add(house, gm, commission, Work(begun=True))


async def external_prompt(house: House, gm: Person, character: Character, material: str, asked: Commission) -> Draft:
    profile = writers(house.profiles, asked.profile)[0]
    room = max(profile.context_tokens // 2 - profile.reasoning_tokens, external.FEWEST_TOKENS)
    if asked.tokens > room:
        raise SoireeError(f"The profile {profile.name} has room to write {room:,} tokens. Ask for fewer `tokens`.")
    known = {"character_id": character.id, "name": character.name, "source": (material,)}
    tokens = asked.tokens or min(external.USUAL_TOKENS, room)
    return await _add(house, gm, asked.model_copy(update=known | {"tokens": tokens}), Work(begun=True))


def offered(commission: Commission) -> list[str]:
    """Memories come only from lore, and a character in the cast keeps its name."""
    if commission.generator == Generator.SUMMON:
        return list(aspects.FIELDS)
    left_out = {aspects.MEMORIES, "name" if commission.character_id else ""}
    return [field for field in aspects.FIELDS if field not in left_out]


async def _from_source(house: House, gm: Person, source: Source, asked: Commission, work: Work) -> Draft:
    profile = writers(house.profiles, asked.profile)[0]
    if source.picture and not profile.vision:
        raise SoireeError(
            f"The profile {profile.name} cannot see pictures. Name a `profile` that can, or describe it in `idea`."
        )
    pieces = await asyncio.to_thread(sources.in_pieces, source.text, profile)
    work.remarks += source.remarks
    return await _add(house, gm, asked.model_copy(update={"source": pieces, "picture": source.picture}), work)


async def _add(house: House, gm: Person, commission: Commission, work: Work) -> Draft:
    subject = commission.name or commission.wishes or "".join(commission.source[:1]) or "a picture"
    title = f"{commission.generator}: {' '.join(subject[:200].split())[:60]}"
    async with house.db.transaction() as tx:
        if len(await drafts.titles(tx, gm.server_id, gm.account_id)) >= MOST_DRAFTS:
            raise SoireeError(f"You have {MOST_DRAFTS} drafts. Save or discard one with `/character drafts`.")
        draft_id = await drafts.add(tx, gm.server_id, gm.account_id, title, commission, work)
    return await drafts.get(house.db, gm.server_id, gm.account_id, draft_id)
