"""Searching what the caller remembers, knows, wrote and heard."""

import asyncio
from collections.abc import Sequence

from bot.characters.lore.pages import Leaf
from bot.domain.document import Document
from bot.domain.line import Kind, Line
from bot.memory import knowledge
from bot.memory.knowledge import Found, Knowledge
from bot.memory.recall.terms import terms
from bot.prompting.recollection import RECALL_TOKENS, recalled
from bot.prompting.transcript import WINDOW
from bot.prompting.wording import render

from ...lore import telling
from ...lore.choosing import Shelf
from .bench import Bench, Result, Spec

LONGEST_QUERY = 300
MOST_PASSAGES = 3


def _offer(bench: Bench) -> str | None:
    """Once there may be more to know than the prompt holds. All of these tend to stay true, so it stays offered."""
    brief, pending = bench.brief, bench.brief.salon.pending
    has_past = len(brief.lines) >= WINDOW or bench.caller.character_id in pending.rememberers | pending.writers
    applies = has_past or brief.sheet.has_pages or pending.lore or bench.is_asked_for("search")
    return render("documents", say="search") if applies and not bench.one_round else None


async def _search(bench: Bench, query: str) -> Result:
    house, brief, query = bench.house, bench.brief, query[:LONGEST_QUERY]
    salon, character_id = brief.salon, brief.seat.character.id
    # As if it had just been said. The lines that the caller has word for word are searched too.
    asked = Line(id=0, salon_id=salon.id, audience_id=0, kind=Kind.HOST, speaker="?", text=query, said_at=house.clock())
    recollection = await house.recall.for_turn(salon.campaign.id, character_id, [asked])
    # The pinned ones are told on every turn.
    recollection = recollection._replace(memories=[each for each in recollection.memories if not each.pinned])
    shelf = Shelf([await house.lore.contents(source) for source in await telling.sources_for(house, brief)])
    written = list((await bench.documents()).values())
    found, used = await asyncio.to_thread(_look_up, query, shelf.pages, written)

    bench.source_ids.update(recollection.source_ids, *(document.source_ids for document in used))
    text = render(
        "documents",
        say="found",
        passages=[(each.page.title, " ".join(brief.fill(each.text).split())) for each in found],
        recalled=recalled(recollection, brief.lines, brief.cast_names, salon.server.zone, RECALL_TOKENS),
    )
    return bench.reading(text)


def _look_up(query: str, pages: Sequence[Knowledge], written: list[Document]) -> tuple[list[Found], list[Document]]:
    """The best passages, and the documents that any are from."""
    own = {Knowledge(document.path, Leaf("", document.text)): document for document in written}
    found = knowledge.search([*own, *pages], dict.fromkeys(terms(query), 1.0))[:MOST_PASSAGES]
    return found, [own[each.page] for each in found if each.page in own]


TOOLS = (Spec("search", ("query",), _offer, _search),)
