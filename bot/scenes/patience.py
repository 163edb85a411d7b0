"""Why the cast may hold back its first answer for a while."""

from collections.abc import Sequence
from datetime import timedelta

from bot.domain.line import Line
from bot.domain.salon import Salon

from . import host
from .house import House

WAIT_FOR_TYPIST = timedelta(seconds=4)
TYPING_LASTS = timedelta(seconds=10)
REMIND_AFTER = timedelta(minutes=5)


def for_typist(house: House, salon: Salon, news: Sequence[Line]) -> float:
    """The seconds left to wait for another player who is typing."""
    now, said = house.clock(), [line for line in news if line.speaks]
    typists = house.typists[salon.id]
    for account_id in [account_id for account_id, since in typists.items() if now - since > TYPING_LASTS]:
        del typists[account_id]
    if not typists.keys() - {line.account_id for line in said}:
        return 0
    # A line bears Discord's time, and our clock may be behind it.
    return max((WAIT_FOR_TYPIST - abs(now - said[0].said_at)).total_seconds(), 0)


def for_rate_limit(house: House, salon: Salon, asker_ids: Sequence[int]) -> float:
    """Counts the round. It waits, for the seconds given, only if every player whom it answers is over the limit."""
    now = house.clock()
    return min((house.rate_limit.claim(salon.server.id, account_id, now) for account_id in asker_ids), default=0)


async def explain_rate_limit(house: House, salon: Salon, asker_ids: Sequence[int], wait: float) -> None:
    now, players = house.clock(), host.mentions(sorted(asker_ids))
    text = (
        f"The cast answers each player at most {house.rate_limit.rounds_per_minute} times a minute. "
        f"It will answer {players} <t:{now.timestamp() + wait:.0f}:R>; nothing is lost."
    )
    async with house.db.transaction() as tx:
        await host.notice_once(house, tx, salon, f"rate limit for {players}", now + REMIND_AFTER, text)
