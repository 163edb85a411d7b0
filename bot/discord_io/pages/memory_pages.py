"""Memories and the staff's progress, as a GM reads them."""

import time
from collections.abc import Sequence

from bot.domain.memory import Memory, Nature, Provenance
from bot.domain.request import Usage
from bot.scenes.chronicle import backlog
from bot.scenes.host import plain
from bot.storage import memories

from ..answers import Interaction, redraw, shortened
from ..visits import Visit

PAGE = 5
ENTRY = 370
"""Characters, so that a page and its heading fit one message."""
PROGRESS_EVERY = 3
PATIENCE = 13 * 60
"""Discord lets an answer be edited for 15 minutes."""


async def listing(visit: Visit, found: Sequence[Memory]) -> str:
    links = await memories.source_messages(
        visit.house.db, [memory.source_ids[-1] for memory in found if memory.source_ids]
    )
    return "\n".join(_entry(visit, memory, links) for memory in found)


def _entry(visit: Visit, memory: Memory, links: dict[int, tuple[int, int]]) -> str:
    place = links.get(memory.source_ids[-1]) if memory.source_ids else None
    marks = {
        "pinned": memory.pinned,
        str(memory.nature): memory.nature != Nature.FACT,
        f"importance {memory.weight:.1f}": True,
        f"said {memory.repeats + 1} times": memory.repeats,
        f"`{memory.provenance}`": memory.provenance == Provenance.AUTONOMOUS_ROOM,
        "by a GM": memory.manual,
        "in every campaign": memory.campaign_id is None,
        f"https://discord.com/channels/{visit.server.id}/{'/'.join(map(str, place or ()))}": place,
    }
    head, foot = f"`#{memory.id}` ", f"\n-# {' · '.join(mark for mark, holds in marks.items() if holds)}"
    return f"{head}{shortened(plain(memory.text), ENTRY - len(head + foot))}{foot}"


def cost(calls: int, usage: Usage) -> str:
    dollars = (
        "at an unknown price" if usage.usd is None else f"or ${usage.usd:.2f}" if usage.usd >= 0.01 else "under $0.01"
    )
    return f"{calls:,} model call{'s' * (calls != 1)}: about {usage.uncached_tokens:,} tokens, {dollars}"


async def follow(interaction: Interaction) -> None:
    visit, shown_at, left = Visit.of(interaction), None, 0
    async for left in backlog.progress(visit.house, visit.salon, PATIENCE):
        if left and (shown_at is None or time.monotonic() > shown_at + PROGRESS_EVERY):
            shown_at = time.monotonic()
            await redraw(interaction, f"The staff are at work: {left:,} to go.")
    text = f"{left:,} to go. The work goes on behind the scene; `/memory backlog` shows it." if left else "Done."
    await redraw(interaction, text)
