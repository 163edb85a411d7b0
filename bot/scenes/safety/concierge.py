"""The Concierge: what the classifier finds in a text, and what the server's mode makes of that."""

import asyncio
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from bot.domain.errors import NotAllowed
from bot.domain.prose import digest
from bot.domain.request import Message, Request
from bot.domain.safety import FOR_ADULTS, Concern, Flag, Mode, objectionable
from bot.domain.salon import Salon
from bot.domain.spending import Bill
from bot.llm import classifier
from bot.llm.failures import ModelFailure
from bot.llm.profiles import CONCIERGE, Profile
from bot.llm.retries import with_or_without
from bot.prompting.wording import render
from bot.storage import salons
from bot.storage.database import Transaction

from ..house import House
from ..parts import split_text
from . import logbook

LONGEST_PIECE = 8000
ANSWER_TOKENS = 100
REMIND_AFTER = timedelta(hours=1)
UNREAD = "it could not be checked"
MINORS = "sexual content involving a minor"


class Ruling(NamedTuple):
    blocked: bool = False
    held_for: str = ""
    """The reason, if it must wait for a person."""
    routed: bool = False

    @property
    def stops(self) -> bool:
        return self.blocked or bool(self.held_for)


def stands_at_the_door(house: House, salon: Salon) -> bool:
    """Whether lines wait for the classifier. Otherwise they are reviewed behind the scene."""
    return house.profiles.concierge is not None and salon.server.rules.concierge != Mode.FLAG


async def screen(house: House, salon: Salon, *texts: str) -> Ruling:
    if not stands_at_the_door(house, salon):
        return Ruling()
    holds = salon.server.rules.concierge == Mode.HOLD
    try:
        found = frozenset[Concern]().union(*await asyncio.gather(*(classify(house, salon, t) for t in texts if t)))
    except ModelFailure as failure:
        await report_outage(house, salon, failure)
        return Ruling(held_for=UNREAD * holds)
    if Concern.MINORS in found:
        return Ruling(blocked=True)
    if holds:
        return Ruling(held_for=listed(objectionable(found, mature=salon.mature)))
    return Ruling(routed=salon.mature and bool(found & FOR_ADULTS))


async def screen_private(house: House, salon: Salon, speaker: str, account_id: int, text: str) -> Ruling:
    """A player's private line cannot wait for a moderator, who may not read it. So it is turned back."""
    ruling = await screen(house, salon, text)
    if not ruling.stops:
        return ruling
    if ruling.blocked:
        async with house.db.transaction() as tx:
            await note_blocked(house, tx, salon, speaker, account_id)
    raise NotAllowed(f"Nothing was sent. The Concierge stopped it: {ruling.held_for or MINORS}.")


def listed(concerns: frozenset[Concern]) -> str:
    return ", ".join(sorted(concerns))


async def classify(house: House, salon: Salon, text: str) -> frozenset[Concern]:
    if (known := house.verdicts.get(digest(text))) is not None:
        return known
    profiles, found = house.profiles.chain(CONCIERGE), set[Concern]()
    for piece in split_text(text, min(LONGEST_PIECE, *(each.context_tokens // 2 for each in profiles))):
        ask = partial(_ask, house, profiles, piece, house.bill(salon, "concierge"))
        found |= await with_or_without(classifier.SCHEMA, ask)
    house.verdicts[digest(text)] = verdict = frozenset(found)
    return verdict


def _compose(text: str, schema: dict[str, Any] | None, profile: Profile, _: int) -> Request:
    rules = Message(role="system", text=render("concierge", concerns=render("parts/concerns")))
    messages = (rules, Message(role="user", text=text))
    return Request(messages=messages, max_tokens=ANSWER_TOKENS + profile.reasoning_tokens, json_schema=schema)


async def _ask(
    house: House, profiles: list[Profile], text: str, bill: Bill, schema: dict[str, Any] | None
) -> frozenset[Concern]:
    answer = await house.models.ask(profiles, partial(_compose, text, schema), bill)
    return classifier.read(answer.completion.text)


def pardon(house: House, *texts: str) -> None:
    """A person has allowed what the classifier found, so the review behind the scene is not to raise it again."""
    house.verdicts.update({digest(text): frozenset() for text in texts if digest(text) in house.verdicts})


async def report_outage(house: House, salon: Salon, failure: ModelFailure) -> None:
    now = house.clock()
    async with house.db.transaction() as tx:
        if await salons.first_mention(tx, salon, "concierge", now.timestamp(), (now + REMIND_AFTER).timestamp()):
            meanwhile = "held" if salon.server.rules.concierge == Mode.HOLD else "posted unchecked"
            await logbook.alert(
                house, tx, salon, f"The Concierge cannot check lines, so they are {meanwhile}. {failure}"
            )


async def note_blocked(house: House, tx: Transaction, salon: Salon, speaker: str, account_id: int | None) -> None:
    """No copy of the words is kept."""
    flag = Flag(
        salon_id=salon.id,
        at=house.clock(),
        reason=MINORS,
        speaker=speaker,
        account_id=account_id,
        text="",
        settled=True,
    )
    await logbook.raise_flag(house, tx, salon, flag, f"The Concierge took out {described(flag)}: {MINORS}.")


async def flag(house: House, tx: Transaction, salon: Salon, found: Flag) -> None:
    verb = "holds" if found.withheld else "flags"
    await logbook.raise_flag(house, tx, salon, found, f"The Concierge {verb} {described(found)}: {found.reason}.")


def described(flag: Flag) -> str:
    """For the log, which does not say whose a private line is."""
    author = f"<@{flag.account_id}>" if flag.account_id else "a character"
    return "a private line" if flag.private else f"a line by {author}"
