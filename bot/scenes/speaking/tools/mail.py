"""Writing a letter."""

from bot.domain.line import Way
from bot.prompting.wording import render
from bot.storage import campaigns

from ...confidences import letters, parties
from .bench import Bench, Result, Spec


def _offer(bench: Bench) -> str | None:
    salon, has_mail = bench.brief.salon, any(line.way == Way.LETTER for line in bench.brief.lines)
    return (
        render("tools", say="send_letter") if bench.away or has_mail or len(salon.present) < len(salon.cast) else None
    )


async def _write(bench: Bench, to: str, message: str) -> Result:
    house, salon, caller, text = bench.house, bench.brief.salon, bench.caller, bench.wording(message)
    writers = [parties.author_of(line) for line in bench.brief.lines if line.way == Way.LETTER]
    known = {party.key: party for party in (*writers, *bench.away, *bench.present) if party.key != caller.key}
    cast = [each for each in await campaigns.cast_of(house.db, salon.campaign.id) if each.id != caller.character_id]
    unlisted = [*await parties.of_characters(house, cast), *await letters.elsewhere(house, salon)]
    readers = parties.named(to, await parties.playing(house, salon, known.values()), unlisted)
    return bench.confide(Way.LETTER, readers, text)


TOOLS = (Spec("send_letter", ("to", "message"), _offer, _write),)
