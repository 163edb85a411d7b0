"""What players write, edit and delete becomes the story. The caller wakes the Salon once it has handed over all."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from bot.domain.asides import defuse
from bot.domain.confidence import Party
from bot.domain.errors import SoireeError
from bot.domain.line import GAME_MASTER, Kind, Way
from bot.domain.people import Person
from bot.domain.safety import Standing
from bot.domain.template import Template
from bot.storage import confidences, lines, messages, players, salons, views
from bot.storage.messages import Shown

from . import cues, host, ooc, outbox, revisions, roles
from .confidences import carina, saving
from .house import House
from .safety import concierge, door


class Enclosures(NamedTuple):
    """What a message carries besides its text."""

    text: str = ""
    """A long post, which Discord turns into a file."""
    labels: tuple[str, ...] = ()
    pictures: tuple[bytes, ...] = ()
    refusals: tuple[str, ...] = ()


class Incoming(NamedTuple):
    message_id: int
    digest: str
    account_id: int
    name: str
    text: str
    said_at: datetime
    reply_to: int | None
    pings: tuple[str, ...]
    """How its mentions of other people read in the text."""
    author: Callable[[], Awaitable[Person]]
    """Called only when roles matter, since it may have to ask Discord."""
    enclosures: Callable[[], Awaitable[Enclosures]]
    """Never called for an onlooker."""
    proxied: bool = False
    replaces: int | None = None
    """The message of which it is a proxy's repost."""


class _Heard(NamedTuple):
    text: str
    details: dict[str, Any]
    enclosures: Enclosures


async def hear(house: House, server_id: int, salon_id: int, message: Incoming) -> None:
    """Save a message as a line. Hearing it twice changes nothing."""
    house.typists[salon_id].pop(message.account_id, None)
    standing, persona, template = await players.at_table(house.db, server_id, salon_id, message.account_id)
    if standing != Standing.PLAYER:
        await door.pass_over(house, salon_id, message.account_id, message.message_id, standing)
        return
    name = message.name if message.proxied else persona or message.name
    speaker = Party(name=name, account_id=message.account_id, proxied=message.proxied)
    text, details, enclosures = await _read(house, salon_id, message, template)
    if details["speaks"]:
        house.recall.expect(salon_id, text)
    replaced = await messages.line_from(house.db, salon_id, message.replaces) if message.replaces else None
    if carina.may_be_typed(text) and await _ask(house, salon_id, message, speaker, text, replaced):
        return
    if message.reply_to and (target := await messages.find(house.db, message.reply_to)):
        details["to_character_id"] = target.character_id
        details["to_player"] |= target.kind == Kind.PLAYER and target.account_id != message.account_id
    verdict = await door.check(house, salon_id, text)
    details |= {"account_id": message.account_id, "message_id": message.message_id, "proxied": message.proxied}
    details |= verdict.details
    has_sequel = enclosures.pictures or enclosures.refusals or verdict.ruling.stops
    writing = house.db.transaction if has_sequel else house.db.short_transaction
    async with house.overruling(salon_id) if replaced else writing() as tx:
        if message.proxied:
            await salons.change(tx, salon_id, has_proxies=True)
        if line_id := replaced:
            await lines.overwrite(tx, line_id, verdict.text, **{"speaker": name, "struck": False} | details)
        else:
            # A message that is wholly out of character keeps its place with no text, in case it is edited.
            line_id = await lines.add(tx, salon_id, Kind.PLAYER, name, verdict.text, message.said_at, **details)
        if line_id:
            await door.follow_up(house, tx, verdict, speaker, line_id, message.message_id)
        if line_id and details["pictures"]:
            await lines.attach(tx, line_id, enclosures.pictures)
        for refusal in enclosures.refusals if line_id and not replaced else ():
            text = f"<@{message.account_id}>, the cast cannot read {refusal}"
            await host.notice(house, tx, salon_id, text, quoting=message.account_id)


async def _ask(house: House, salon_id: int, message: Incoming, asker: Party, text: str, replaced: int | None) -> bool:
    """Gives whether the message was a question for Carina."""
    salon, person = await salons.get(house.db, salon_id), await message.author()
    question = await carina.typed_in(house, salon, person, text)
    if question is None or await messages.line_from(house.db, salon_id, message.message_id):
        return question is not None
    if replaced:
        async with house.overruling(salon_id) as tx:
            asked = await views.line(tx, GAME_MASTER, salon_id, replaced)
            is_same = asked and asked.way == Way.QUESTION and asked.text == question.text
            if is_same and not await confidences.has_errand(tx, salon_id, replaced):
                repost = {"message_id": message.message_id, "digest": message.digest, "proxied": True}
                await lines.overwrite(tx, replaced, question.text, speaker=asker.name, **repost)
                return True
            await lines.strike(tx, replaced)
    try:
        await cues.claim_round(house, salon, person)
        ruling = await concierge.screen_private(house, salon, asker.name, message.account_id, question.text)
    except SoireeError as refusal:
        async with house.db.transaction() as tx:
            await salons.skip_message(tx, salon_id, message.message_id)
            await saving.tell_player(house, tx, salon, message.account_id, f"Your question was not carried. {refusal}")
        return True
    details = {"message_id": message.message_id, "digest": message.digest, "mature": ruling.routed}
    async with house.db.transaction() as tx:
        await carina.put(house, tx, salon, asker, question, **details)
    return True


async def edited(house: House, server_id: int, shown: Shown, message: Incoming) -> None:
    # Discord also reports an unfurled link or a pin as an edit.
    if shown.kind != Kind.PLAYER or shown.digest == message.digest:
        return
    # A proxy's post does not say whose it is.
    message = message._replace(account_id=shown.account_id or message.account_id)
    seat = await players.at_table(house.db, server_id, shown.salon_id, message.account_id)
    heard = await _read(house, shown.salon_id, message, seat.template) if seat.plays else None
    verdict = await door.check(house, shown.salon_id, heard.text if heard else "")
    before = await views.line(house.db, GAME_MASTER, shown.salon_id, shown.line_id)
    changes_story = (before.text if before else "") != verdict.text
    # A stopped call is paid for, so one player's edits must not be able to stop call after call.
    overrules = changes_story and not house.interruptions.claim(server_id, message.account_id, house.clock())
    async with house.overruling(shown.salon_id) if overrules else house.db.transaction() as tx:
        if heard is None:
            await lines.strike(tx, shown.line_id)
        elif await messages.find(tx, shown.message_id):
            heard.details["to_player"] |= bool(before and before.to_player and message.reply_to)
            heard.details["speaks"] &= shown.way == Way.ALOUD
            await lines.overwrite(tx, shown.line_id, verdict.text, **heard.details | verdict.details)
            await lines.attach(tx, shown.line_id, heard.enclosures.pictures if verdict.text else ())
            speaker = Party(name=before.speaker if before else message.name, account_id=message.account_id)
            await door.follow_up(house, tx, verdict, speaker, shown.line_id, shown.message_id)


async def deleted(house: House, message_ids: Collection[int]) -> set[int]:
    """Gives the Salons that the messages belonged to."""
    salon_ids = {shown.salon_id for shown in await messages.among(house.db, message_ids)}
    for salon_id in salon_ids:
        # Once the outbox is done, the messages that it removed itself are no longer on record.
        async with outbox.posting(house, salon_id):
            gone = [shown for shown in await messages.among(house.db, message_ids) if shown.salon_id == salon_id]
            for line_id in {shown.line_id for shown in gone}:
                await _delete(house, [shown for shown in gone if shown.line_id == line_id])
    return salon_ids


async def _delete(house: House, parts: Sequence[Shown]) -> None:
    """All of one line's deleted messages at once, since what is left may be split differently."""
    shown = parts[0]
    line = await views.line(house.db, GAME_MASTER, shown.salon_id, shown.line_id)
    rest = ""
    if line and line.kind != Kind.PLAYER:
        rest = await revisions.with_parts(house.db, line, dict.fromkeys(part.message_id for part in parts))
    async with house.overruling(shown.salon_id) if line else house.db.transaction() as tx:
        for part in parts:
            await messages.forget(tx, part.message_id)
        if rest:
            await lines.overwrite(tx, shown.line_id, rest)
        elif shown.kind != Kind.NOTICE:
            await lines.strike(tx, shown.line_id)


async def _read(house: House, salon_id: int, message: Incoming, template: Template) -> _Heard:
    said, enclosures = await _in_character(house, salon_id, message, message.text, template), Enclosures()
    # What comes with a remark that is out of character is so too.
    if said.text or not message.text.strip():
        enclosures = await message.enclosures()
    if enclosures.text:
        said = await _in_character(house, salon_id, message, f"{message.text}\n\n{enclosures.text}", template)
    text = "\n".join(filter(None, (said.text, defuse(" ".join(enclosures.labels)))))
    details = {
        "digest": message.digest,
        "speaks": said.speaks or (bool(enclosures.labels) and not said.text),
        "pictures": len(enclosures.pictures),
        "to_player": any(ping in said.text for ping in message.pings),
    }
    return _Heard(text, details, enclosures)


async def _in_character(house: House, salon_id: int, message: Incoming, text: str, template: Template) -> ooc.Said:
    said = ooc.in_character(text, from_gm=False, marks=template.ooc)
    if "!" in text and (directed := ooc.in_character(text, from_gm=True, marks=template.ooc)) != said:
        salon = await salons.get(house.db, salon_id)
        if message.account_id in salon.campaign.gm_ids and roles.is_gm(await message.author(), salon.server):
            return directed
    return said
