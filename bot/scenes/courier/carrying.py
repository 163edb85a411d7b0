"""One person's errand with one dispatch: finding it, and fetching its packet."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.domain.character import Sheet
from bot.domain.courier import Dispatch, Packet
from bot.domain.errors import SoireeError
from bot.domain.line import Line, Way
from bot.domain.people import Person
from bot.domain.salon import Salon, State
from bot.domain.turn import TurnState
from bot.llm.profiles import Profile
from bot.prompting import packet
from bot.prompting.brief import Brief
from bot.prompting.packet import Earlier, Sealed
from bot.storage import dispatches, informs, memories, salons, turns
from bot.storage.database import Transaction

from .. import briefing, company, errands, roles, turn
from ..chronicle import scene_state
from ..house import House
from ..speaking import replying
from . import dispatching

_OVER = "That turn has been answered or cancelled, and nothing has changed. `/courier` lists what waits for you."


@dataclass(frozen=True)
class Carriage:
    house: House
    salon: Salon
    dispatch: Dispatch
    account_id: int

    @property
    def profile(self) -> Profile:
        seat = self.salon.seat_of(self.dispatch.character.id)
        name, profiles = seat.profile if seat else None, self.house.profiles
        return profiles.get(name) if profiles.is_courier(name) else profiles.courier

    async def brief(self) -> tuple[Brief, dict[int, Sheet]]:
        house, salon, dispatch = self.house, self.salon, self.dispatch
        line, seat = await dispatching.subject(house, dispatch), salon.seat_of(dispatch.character.id)
        if dispatch.asked_id and line:
            return await errands.brief_for(house, salon, dispatch.character, line)
        if seat is None:
            raise SoireeError(_OVER)
        await house.cast.sheet(dispatch.character)  # so that a broken vault is named
        sheets = await company.read_sheets(house, salon)
        brief = await briefing.for_seat(house, salon, seat, sheets, line)
        hint = dispatch.cue.hint if dispatch.cue else ""
        return replace(brief, may_pass=dispatch.may_pass, hint=hint, let_slip=dispatch.let_slip), sheets

    async def check_waiting(self, tx: Transaction) -> Salon:
        """Two people may act on one turn at the same moment. Gives the Salon as it now stands."""
        salon = await salons.get(tx, self.salon.id)
        if salon.state == State.CLOSED or not await dispatches.get(tx, salon.server.id, self.dispatch.id):
            raise SoireeError(_OVER)
        return salon

    async def askers(self, brief: Brief) -> Sequence[int]:
        if self.dispatch.replaces and (replaced := await dispatching.subject(self.house, self.dispatch)):
            return await turn.askers_of(self.house, replaced)
        if brief.answering:
            return [brief.answering.account_id] if brief.answering.account_id else []
        floor = self.salon.floor
        since = (line.account_id for line in brief.lines if line.speaks and line.id > floor.heard_through)
        return list(dict.fromkeys(filter(None, (*floor.asker_ids, *since))))


async def take_up(house: House, person: Person, dispatch_id: int) -> Carriage:
    dispatch = await dispatches.get(house.db, person.server_id, dispatch_id)
    if dispatch is None:
        raise SoireeError(_OVER)
    salon = await salons.get(house.db, dispatch.salon_id)
    roles.check_carries(person, salon, dispatch.character.id)
    return Carriage(house, salon, dispatch, person.account_id)


async def waiting_for(house: House, person: Person) -> list[Carriage]:
    waiting = await dispatches.of_server(house.db, person.server_id)
    places = {salon_id: await salons.get(house.db, salon_id) for salon_id in {each.salon_id for each in waiting}}
    return [
        Carriage(house, places[each.salon_id], each, person.account_id)
        for each in waiting
        if roles.carries(person, places[each.salon_id], each.character.id)
    ]


def stands_alone(dispatch: Dispatch, answering: Line | None) -> bool:
    """Its reader must not know all that the character's usual chat holds."""
    return bool(dispatch.replaces or (answering and answering.way == Way.QUESTION))


async def fetch(carriage: Carriage, *, whole: bool = False) -> Sealed:
    house, dispatch, account_id = carriage.house, carriage.dispatch, carriage.account_id
    before = await dispatches.fetched(house.db, dispatch.id, account_id)
    brief = await _with_tools(carriage)
    if before and before.account_id == account_id:
        whole |= before.whole or _is_stale(before, brief)
    alone = stands_alone(dispatch, brief.answering)
    earlier = None if whole or alone else await _earlier(carriage)
    through = brief.lines[-1].id if brief.lines else 0
    sealed = await asyncio.to_thread(packet.delta, brief, carriage.profile, earlier) if earlier else None
    if not sealed:
        scene = brief.story.scene
        # A reader who has followed every line needs no fresh account of the scene. One who starts here does.
        if not alone:
            scene = await scene_state.fresh(house, carriage.salon, dispatch.character.id, through)
        sealed = await asyncio.to_thread(packet.whole, brief, carriage.profile, scene)
    askers = await carriage.askers(brief)
    async with house.db.transaction() as tx:
        await carriage.check_waiting(tx)
        turn_id = await turn.record(house, tx, brief, askers, TurnState.WAITING)
        await turns.keep_prompt(tx, carriage.salon, turn_id, sealed.text)
        fetched = Packet(turn_id=turn_id, account_id=account_id, through=through, whole=whole, holding=sealed.holding)
        await dispatches.note_fetched(tx, dispatch, fetched)
    return sealed._replace(stands_alone=alone)


def _is_stale(unanswered: Packet, brief: Brief) -> bool:
    """It may have been given to the chat already, and a delta starts from the packet before it."""
    return unanswered.outdated or bool(unanswered.holding.inform_ids - {each.id for each in brief.informs})


async def _with_tools(carriage: Carriage) -> Brief:
    brief, sheets = await carriage.brief()
    toolbox = replying.toolbox_for(carriage.house, brief, sheets, None, carriage.dispatch.replaces)
    toolbox.one_round = True
    return replace(brief, tools=toolbox.offered)


async def _earlier(carriage: Carriage) -> Earlier | None:
    db, salon, dispatch = carriage.house.db, carriage.salon, carriage.dispatch
    last = await dispatches.last_answered(db, dispatch, carriage.account_id)
    if last is None:
        return None
    standing = await memories.of_character(db, salon.campaign.id, dispatch.character.id)
    return Earlier(last, await informs.given(db, last.turn_id), {each.id: each.text for each in standing})
