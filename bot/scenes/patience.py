"""Why the cast may hold back its first answer for a while."""

from collections.abc import Sequence
from datetime import timedelta

from bot.domain.line import Line
from bot.domain.salon import Salon
from bot.llm.budgets import today
from bot.storage import players

from . import host
from .house import House

WAIT_FOR_TYPIST = timedelta(seconds=4)
WAIT_FOR_REPOST = timedelta(seconds=2.5)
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


def for_repost(house: House, salon: Salon, news: Sequence[Line]) -> float:
    """Where proxy bots are in use, a plain line may be about to come again under another name."""
    last = next((line for line in reversed(news) if line.speaks and not (line.proxied or line.character_id)), None)
    if not (salon.has_proxies and last):
        return 0
    return max((WAIT_FOR_REPOST - abs(house.clock() - last.said_at)).total_seconds(), 0)


async def for_quota(house: House, salon: Salon, asker_ids: Sequence[int]) -> float:
    """The seconds until midnight, if every player whom the round answers has had the day's share."""
    if not (quota := salon.server.rules.daily_answers) or not asker_ids:
        return 0
    since, until = today(house.clock(), salon.server.zone)
    for account_id in asker_ids:
        had = await players.answers_since(house.db, salon.server.id, account_id, since.timestamp())
        if had < quota or account_id in salon.campaign.gm_ids:
            return 0
    return (until - house.clock()).total_seconds()


async def explain_quota(house: House, salon: Salon, asker_ids: Sequence[int], wait: float) -> None:
    until, names = house.clock() + timedelta(seconds=wait), host.mentions(sorted(asker_ids))
    text = (
        f"This server gives each player {salon.server.rules.daily_answers} answers a day. "
        f"The cast will answer {names} again <t:{until.timestamp():.0f}:R>; nothing is lost."
    )
    async with house.db.transaction() as tx:
        await host.notice_once(house, tx, salon, f"quota for {names}", until, text)


def for_rate_limit(house: House, salon: Salon, asker_ids: Sequence[int]) -> float:
    """Counts the round. It waits, for the seconds given, only if every player whom it answers is over the limit."""
    now = house.clock()
    return min((house.rate_limit.claim(salon.server.id, account_id, now) for account_id in asker_ids), default=0)


async def explain_rate_limit(house: House, salon: Salon, asker_ids: Sequence[int], wait: float) -> None:
    now, players = house.clock(), host.mentions(sorted(asker_ids))
    text = (
        f"The cast answers each player at most {house.rate_limit.most} times a minute. "
        f"It will answer {players} <t:{now.timestamp() + wait:.0f}:R>; nothing is lost."
    )
    async with house.db.transaction() as tx:
        await host.notice_once(house, tx, salon, f"rate limit for {players}", now + REMIND_AFTER, text)
