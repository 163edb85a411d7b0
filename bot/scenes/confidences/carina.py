"""Carina carries a question to a character who is not in the scene."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.domain.base import name_key
from bot.domain.character import Character
from bot.domain.confidence import Party, between
from bot.domain.errors import SoireeError
from bot.domain.line import Audience, Kind, Way
from bot.domain.lookup import bearers
from bot.domain.people import Person
from bot.domain.salon import Salon
from bot.storage import campaigns, confidences, lines
from bot.storage.database import Transaction

from .. import cues, host, roles
from ..house import House
from ..safety import concierge
from . import parties, whispers

_TYPED = re.compile(r"@([^\n:?：？]{1,100})([:?：？])\s*(\S.*)", re.DOTALL)


class Question(NamedTuple):
    to: Party
    text: str
    public: bool


async def answerers(house: House, salon: Salon, person: Person, typed: str | None = None) -> list[Party]:
    """A player could otherwise question the murderer. Aliases take a look at every vault, so they come only for a
    `typed` name that is nobody's own."""
    characters: Sequence[Character] = salon.campaign.opened
    if roles.runs(person, salon.server, salon.campaign):
        characters, _ = await house.cast.survey(salon.server.id)
    if typed is None or any(name_key(each.name) == name_key(typed) for each in characters):
        return [Party(name=each.name, character_id=each.id) for each in characters]
    return await parties.of_characters(house, characters)


async def set_opened(house: House, salon: Salon, character: Character, *, opened: bool) -> None:
    async with house.db.transaction() as tx:
        await campaigns.set_opened(tx, salon.campaign.id, character, opened=opened)


async def ask(house: House, salon: Salon, person: Person, typed: str, text: str, *, public: bool) -> Party:
    """By command. The caller wakes the Salon."""
    known = await answerers(house, salon, person, typed)
    if not known:
        raise SoireeError(
            "Nobody takes questions in this campaign. A game master can allow it with `/campaign open-to-questions`."
        )
    to, *more = parties.named(typed, known)
    if more:
        raise SoireeError("Ask one character at a time.")
    asker = await parties.of_person(house, salon, person)
    question = Question(to, whispers.check_words(salon, person, text), public)
    await cues.claim_round(house, salon, person)
    ruling = await concierge.screen_private(house, salon, asker.name, person.account_id, question.text)
    async with house.db.transaction() as tx:
        line_id = await put(house, tx, salon, asker, question, mature=ruling.routed)
        if public:
            text = host.plain(salon.server.masked(f"{asker.name} asks {to.name}: {question.text}"))
            await host.notice(house, tx, salon.id, text, quoting=person.account_id, repeats=line_id)
    return to


def may_be_typed(text: str) -> bool:
    return _TYPED.match(text) is not None


async def typed_in(house: House, salon: Salon, person: Person, text: str) -> Question | None:
    """`@Name: …` asks in public and `@Name? …` in private. To a character present, either is ordinary speech."""
    found = _TYPED.match(text)
    if not found:
        return None
    here = await parties.of_characters(house, [seat.character for seat in salon.present])
    everyone = {party.key: party for party in (*await answerers(house, salon, person, found[1]), *here)}
    meant = bearers(found[1], {party: (party.name, *party.aliases) for party in everyone.values()})
    if len(meant) != 1 or meant[0] in here:
        return None
    return Question(meant[0], found[3], public=found[2] in ":：")


async def put(house: House, tx: Transaction, salon: Salon, asker: Party, question: Question, **details: Any) -> int:
    answerer_id = question.to.character_id
    assert answerer_id, "only characters are asked"
    witnesses = frozenset({answerer_id, *(seat.character.id for seat in salon.present)})
    audience = Audience(public=True, character_ids=witnesses) if question.public else between([asker, question.to])
    details |= {"way": Way.QUESTION, "addressee": question.to.name, "to_character_id": answerer_id}
    line_id = await lines.add_for(
        tx,
        salon,
        audience,
        Kind.PLAYER,
        asker.name,
        question.text,
        house.clock(),
        account_id=asker.account_id,
        proxied=asker.proxied,
        **details,
    )
    await confidences.add_errand(tx, line_id, answerer_id)
    return line_id
