"""Whispering to someone in the room."""

from bot.domain.line import Way
from bot.prompting.wording import render

from ...confidences import parties
from .bench import Bench, Result, Spec


def _offer(bench: Bench) -> str | None:
    return render("tools", say="whisper") if len(bench.present) > 1 else None


async def _whisper(bench: Bench, to: str, message: str) -> Result:
    brief, text = bench.brief, bench.wording(message)
    reachable = await parties.playing(bench.house, brief.salon, bench.present)
    # With no name, it is meant for whoever spoke last.
    if to.strip().lower() in ("", "you"):
        lines = (line for line in reversed(brief.lines) if line.character_id != bench.caller.character_id)
        last = brief.answering or next(lines, None)
        key = parties.author_of(last).key if last else None
        if meant := [party for party in reachable if party.key == key]:
            return bench.confide(Way.WHISPER, meant, text)
    return bench.confide(Way.WHISPER, parties.named(to, reachable), text)


TOOLS = (Spec("whisper", ("to", "message"), _offer, _whisper, works_unoffered=True),)
