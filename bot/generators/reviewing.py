"""A GM's hand on a draft: ticking, editing, and at last saving or discarding it."""

import asyncio
from collections.abc import Collection

from bot.characters.cards import blank_card
from bot.characters.editing import FIELDS
from bot.characters.writings import checked_name, one_line
from bot.domain.asides import defuse
from bot.domain.character import Character
from bot.domain.draft import Draft, Generator, Part
from bot.domain.errors import SoireeError
from bot.domain.memory import Nature
from bot.domain.people import Person, Server
from bot.domain.request import clip
from bot.scenes import roles
from bot.scenes.house import House
from bot.storage import drafts, memories, salons

from . import aspects, clothes, commissions, optimizer, running, writing
from .quill import Quill

LORE_IMPORTANCE = 0.6


async def opened(house: House, gm: Person, server: Server, draft_id: int) -> Draft:
    draft = await drafts.get(house.db, server.id, gm.account_id, draft_id)
    if span := draft.commission.span:
        salon = await salons.get(house.db, span.salon_id)
        if not roles.runs(gm, server, salon.campaign):
            await discard(house, draft)
            raise SoireeError("That draft came from a campaign that you no longer run, so it is discarded.")
    return draft


async def tick(house: House, draft: Draft, fields: Collection[str]) -> None:
    """Before the work begins, what is to be written; afterwards, what is to be saved."""
    needed = () if draft.commission.character_id else ("name",)
    async with drafts.changing(house.db, draft.id) as work:
        if not work.begun:
            work.fields = [field for field in commissions.offered(draft.commission) if field in (*fields, *needed)]
            return
        for key, part in work.parts.items():
            part.kept = key in (*fields, *needed)


async def edit(house: House, draft: Draft, key: str, text: str | None, again: str) -> None:
    """The GM's own words are not checked. With `again`, the part is to be written anew."""
    async with drafts.changing(house.db, draft.id) as work:
        part = work.parts[key]
        if text is not None and text.strip() != part.text:
            if part.field == aspects.WARDROBE:
                clothes.check(text)
            part.text = checked_name(text) if part.field == "name" else writing.tidied(part.field, text)
            part.checked = part.kept = True
        part.again = again.strip() or None


def to_save(draft: Draft) -> list[Part]:
    """Only a suggestion can be to delete something."""
    deletes = draft.commission.generator == Generator.OPTIMIZER
    return [part for part in draft.work.parts.values() if part.kept and (part.text or (deletes and part.old))]


async def save(house: House, draft: Draft) -> Character:
    """The draft goes last, and all before can be done twice, so a save that is cut short can be repeated."""
    if running.at_work(house, draft):
        raise SoireeError("That draft is still being worked on. Wait for it, or press Stop.")
    async with house.workers.lock(running.key(draft)):
        draft = await drafts.get(house.db, draft.server_id, draft.account_id, draft.id)
        texts = {part.field: part.text for part in to_save(draft)}
        if not texts:
            raise SoireeError("Nothing is ticked. Tick what you want to keep, or press Discard.")
        character = await (_revise(house, draft) if draft.commission.character_id else _create(house, draft, texts))
        if garments := texts.get(aspects.WARDROBE):
            await asyncio.to_thread(clothes.hang, house.cast.folder(character), garments)
        async with house.db.transaction() as tx:
            for text in _memories(texts.get(aspects.MEMORIES, "")):
                await memories.add(
                    tx,
                    server_id=draft.server_id,
                    character_id=character.id,
                    about=character.name,
                    nature=Nature.FACT,
                    text=text,
                    importance=LORE_IMPORTANCE,
                    noted_at=house.clock().timestamp(),
                )
            await drafts.delete(tx, draft.id)
    return character


async def discard(house: House, draft: Draft) -> None:
    async with house.db.transaction() as tx:
        await drafts.delete(tx, draft.id)
    house.workers.interrupt(running.key(draft))


async def _create(house: House, draft: Draft, texts: dict[str, str]) -> Character:
    if draft.work.made_id:
        return await Quill(house, draft).character()
    if "name" not in texts:
        raise SoireeError("The character has no name yet. Press Go on.")
    card = blank_card(**{field: text for field, text in texts.items() if field in FIELDS})
    character = await house.cast.add(draft.server_id, card)
    async with drafts.changing(house.db, draft.id) as work:
        work.made_id = character.id
    return character


async def _revise(house: House, draft: Draft) -> Character:
    character = await Quill(house, draft).character()
    card = await aspects.card_of(house, character)
    changed = await (_suggested if draft.commission.span else _replaced)(house, draft, card)
    for field, text in changed.items():
        await house.cast.edit(character, field, text)
    return character


async def _replaced(house: House, draft: Draft, card: dict[str, str]) -> dict[str, str]:
    parts = [part for part in to_save(draft) if part.field in FIELDS]
    if edited := [part.field for part in parts if card[part.field] not in (part.old, part.text)]:
        async with drafts.changing(house.db, draft.id) as work:
            for field in edited:
                work.parts[field].old = card[field]
        raise SoireeError(
            f"Nothing was saved, since these have been edited meanwhile: {', '.join(edited)}. "
            "Untick them, or press Save again to replace them."
        )
    return {part.field: part.text for part in parts}


async def _suggested(house: House, draft: Draft, card: dict[str, str]) -> dict[str, str]:
    changed: dict[str, str] = {}
    for key, part in draft.work.parts.items():
        if part in to_save(draft):
            text = optimizer.applied(changed.get(part.field, card[part.field]), part)
            if text is None:
                raise SoireeError(
                    f"Nothing was saved: the passage that suggestion {key} replaces has changed, by an edit or by "
                    "another suggestion. Untick it, and press Save again."
                )
            changed[part.field] = text
    return changed


def _memories(text: str) -> list[str]:
    lines = (clip(defuse(one_line(line).lstrip("-•* ")), 150) for line in text.splitlines())
    return list(dict.fromkeys(filter(None, lines)))
