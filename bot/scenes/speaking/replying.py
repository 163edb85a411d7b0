"""A reply that is fit to be saved, or one that a GM must see first."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.domain.character import Sheet
from bot.domain.confidence import Party, Speech
from bot.domain.errors import SoireeError
from bot.domain.line import Kind, Line, Way
from bot.llm.profiles import Profile
from bot.llm.retries import Answer
from bot.prompting.brief import Brief
from bot.storage import characters

from .. import briefing
from ..house import House
from ..safety import concierge
from . import covers, depictions, hearsay, voice
from .covers import Blown
from .toolbox import Toolbox
from .voice import Draft


class Reply(NamedTuple):
    speech: Speech
    answer: Answer
    blown: Blown | None
    held_for: str = ""
    """The Concierge's reason."""

    @property
    def is_held(self) -> bool:
        return bool(self.blown or self.held_for)


async def reply(
    house: House, brief: Brief, sheets: Mapping[int, Sheet], turn_id: int, *, replaces: int | None = None
) -> Reply:
    salon = brief.salon
    bill = house.bill(salon, "voice", brief.seat.character.id, turn_id)
    with nullcontext() if _is_private(brief) else house.delivery.typing(salon.place):
        for let_slip in (False, True):
            attempt = replace(brief, let_slip=True) if let_slip else brief
            toolbox = toolbox_for(house, attempt, sheets, turn_id, replaces)
            draft = await voice.draft(house, attempt, bill, toolbox)
            guarded = await _guarded(house, brief, toolbox, draft, turn_id, replaces)
            if not guarded.blown:
                break
    return guarded


async def carried(
    house: House,
    brief: Brief,
    sheets: Mapping[int, Sheet],
    turn_id: int,
    profile: Profile,
    text: str,
    *,
    replaces: int | None,
) -> Reply:
    toolbox = toolbox_for(house, brief, sheets, turn_id, replaces)
    return await _guarded(house, brief, toolbox, await voice.carried(brief, toolbox, profile, text), turn_id, replaces)


def toolbox_for(
    house: House, brief: Brief, sheets: Mapping[int, Sheet], turn_id: int | None, replaces: int | None
) -> Toolbox:
    cast = [Party(name=sheet.name, character_id=key, aliases=sheet.names) for key, sheet in sheets.items()]
    cast = [each for each in cast if each.character_id != brief.seat.character.id and _is_present(brief, each)]
    # A line that is said anew has had its tools' effects, and Carina's answerer is not in the room.
    has_tools = not replaces and not (brief.answering and brief.answering.way == Way.QUESTION)
    return Toolbox(house, brief, cast, partial(_consult, house, brief, turn_id) if has_tools else None)


def _is_private(brief: Brief) -> bool:
    return brief.answering is not None and brief.answering.private


async def _guarded(
    house: House, brief: Brief, toolbox: Toolbox, draft: Draft, turn_id: int, replaces: int | None
) -> Reply:
    asked, in_private = brief.answering, _is_private(brief)
    aloud = "\n\n".join(filter(None, (draft.text, *(deed.words for deed in toolbox.deeds if deed.is_public))))
    blown = None if in_private else await covers.check(house, brief, draft._replace(text=aloud))
    blown = blown or await hearsay.check(house, brief, draft, toolbox.deeds)
    masked = brief.salon.server.masked
    text = masked(draft.text)
    confidences = tuple(each.model_copy(update={"text": masked(each.text)}) for each in draft.confidences)
    if asked and in_private:
        # Whispering back is the answer itself, however the model put it.
        back = [
            each
            for each in confidences
            if each.way == Way.WHISPER and [p.account_id for p in each.to] == [asked.account_id]
        ]
        text = "\n\n".join(dict.fromkeys(filter(None, (text, *(each.text for each in back)))))
        confidences = tuple(each for each in confidences if each not in back)
    speech = Speech(
        turn_id=turn_id,
        speaker=toolbox.caller,
        text=text,
        confidences=confidences,
        deeds=await depictions.discreet(house, brief, draft, toolbox.deeds),
        change=toolbox.change,
        follows=brief.lines[-1].id if brief.lines else None,
        replaces=replaces,
        answers=asked.id if asked else None,
    )
    further = (*(each.text for each in confidences), *(deed.words for deed in speech.deeds))
    ruling = await concierge.screen(house, brief.salon, text, *further)
    if ruling.blocked:
        async with house.db.transaction() as tx:
            await concierge.note_blocked(house, tx, brief.salon, speech.speaker.name, None)
        raise SoireeError("The Concierge blocked the reply, and has told the moderators.")
    return Reply(speech, draft.answer, blown, ruling.held_for)


def _is_present(brief: Brief, party: Party) -> bool:
    seat = brief.salon.seat_of(party.character_id)
    return bool(seat and seat.present)


async def _consult(house: House, asking: Brief, turn_id: int | None, asker: Party, to: Party, text: str) -> str:
    """The exchange goes on record with the asker's reply, or not at all."""
    salon = asking.salon
    answerer = await characters.get(house.db, salon.server.id, to.character_id or 0)
    if answerer is None:
        raise SoireeError(f"{to.name} is gone.")
    question = Line(
        id=0,
        salon_id=salon.id,
        audience_id=0,
        kind=Kind.CHARACTER,
        speaker=asker.name,
        character_id=asker.character_id,
        to_character_id=answerer.id,
        text=text,
        said_at=house.clock(),
        way=Way.QUESTION,
        addressee=to.name,
        private=True,
    )
    brief = await briefing.for_question(house, salon, answerer, question)
    draft = await voice.draft(house, brief, house.bill(salon, "voice", answerer.id, turn_id), Toolbox(house, brief))
    if not draft.text:
        raise SoireeError(f"{to.name} gave no answer.")
    return draft.text
