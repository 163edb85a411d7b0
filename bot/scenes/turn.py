"""One turn, from the view to the saved line."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile
from typing import NamedTuple

from bot.domain.character import Sheet
from bot.domain.errors import SoireeError
from bot.domain.line import Line, Offer, Viewer, Way
from bot.domain.salon import Salon, Seat
from bot.domain.turn import Floor, TurnState
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import OverBudget
from bot.prompting.assembly import as_text
from bot.prompting.brief import Brief
from bot.storage import informs, salons, turns, views
from bot.storage.database import Transaction
from bot.turns import choice
from bot.turns.order import Move
from bot.turns.table import Table

from . import briefing, host, incidents
from .house import House
from .speaking import deeds, holding, replying
from .speaking.replying import Reply

QUIET_AFTER_FAILURE = timedelta(minutes=10)


async def begin(house: House, brief: Brief, asker_ids: Sequence[int]) -> int:
    async with house.db.transaction() if brief.informs else house.db.short_transaction() as tx:
        return await record(house, tx, brief, asker_ids, TurnState.ASKING)


async def record(house: House, tx: Transaction, brief: Brief, asker_ids: Sequence[int], state: TurnState) -> int:
    input_ids = [line.id for line in brief.lines]
    turn_id = await turns.begin(tx, brief.salon, brief.seat.character.id, input_ids, asker_ids, house.clock(), state)
    if brief.informs:
        await informs.note_given(tx, turn_id, brief.informs)
    return turn_id


async def askers_of(house: House, line: Line) -> Sequence[int]:
    return (await turns.get(house.db, line.turn_id)).asker_ids if line.turn_id else ()


async def save(house: House, tx: Transaction, brief: Brief, reply: Reply) -> None:
    salon, speech = brief.salon, reply.speech
    await turns.save(tx, speech.turn_id, reply.answer.profile.name)
    # A packet was kept when it was fetched.
    if not reply.answer.profile.by_courier:
        await turns.keep_prompt(tx, salon, speech.turn_id, as_text(reply.answer.request))
    if reply.is_held:
        await holding.hold(house, tx, brief, reply)
    else:
        await deeds.save(house, tx, salon, speech)
    own_window = not speech.replaces and not (brief.answering and brief.answering.way == Way.QUESTION)
    if own_window and brief.lines and brief.lines[0].id != brief.seat.window_from:
        await salons.move_window(tx, salon.id, brief.seat.character.id, brief.lines[0].id)
    await host.warn_of_spending(house, tx, salon)


class Outcome(NamedTuple):
    reply: Reply | None = None
    """None if the turn failed. A pass has no text."""
    error: Exception | None = None
    cause: str = ""
    """The failure, in words for the table."""


@dataclass(frozen=True)
class Turn:
    house: House
    salon: Salon
    seat: Seat
    sheets: Mapping[int, Sheet]
    table: Table
    move: Move
    on_end: Callable[[Transaction, Outcome], Awaitable[None]] | None = None
    """Runs in the transaction that ends the turn. Whoever gives one also tells the table of a pass or a failure."""

    async def take(self) -> None:
        try:
            await self._take()
        except Exception as error:
            await self._fail(error)

    async def _take(self) -> None:
        house, salon = self.house, self.salon
        replaced = await self._replaced()
        brief = await briefing.for_seat(house, salon, self.seat, self.sheets, replaced)
        read = brief.lines if replaced else list(takewhile(self._is_taken_up, brief.lines))
        hint = self.move.cue.hint if self.move.cue else ""
        brief = replace(brief, lines=read, may_pass=self.move.may_pass, hint=hint)
        askers = await askers_of(house, replaced) if replaced else self.move.floor.asker_ids
        turn_id = await begin(house, brief, askers)

        reply = await replying.reply(house, brief, self.sheets, turn_id, replaces=replaced.id if replaced else None)

        async with house.db.transaction() as tx:
            await self.conclude(tx, brief, reply)

    async def conclude(self, tx: Transaction, brief: Brief, reply: Reply) -> None:
        await save(self.house, tx, brief, reply)
        floor, character_id = self.move.floor, self.seat.character.id
        if not reply.speech.text:
            floor = await self._pass(tx)
        elif reply.is_held:
            floor = choice.after_failure(floor, character_id)
        elif not self.move.regenerates:
            floor = choice.after_reply(floor, character_id, reply.speech.text, self.table, self.house.chance)
        await self._end(tx, floor)
        if self.on_end:
            await self.on_end(tx, Outcome(reply))

    def _is_taken_up(self, line: Line) -> bool:
        """A line that came after the speaker was chosen is left to the next turn, or it would be answered twice."""
        return not line.speaks or line.id <= self.move.floor.heard_through

    async def _replaced(self) -> Line | None:
        if not self.move.cue or self.move.cue.line_id is None:
            return None
        viewer = Viewer(character_id=self.seat.character.id)
        if line := await views.line(self.house.db, viewer, self.salon.id, self.move.cue.line_id):
            return line
        raise SoireeError("The line to regenerate is no longer in the story.")

    async def _pass(self, tx: Transaction) -> Floor:
        floor = choice.after_pass(self.move.floor, self.seat.character.id, self.table)
        # People are told only when they would otherwise be left waiting.
        if not self.on_end and (
            self.move.cue or not (floor.answered or choice.choose(floor, self.table, self.house.chance))
        ):
            text = f"{host.plain(self.seat.character.name)} has nothing to add."
            await host.notice(
                self.house, tx, self.salon.id, text + " The line stays as it was." * self.move.regenerates
            )
        return floor

    async def _fail(self, error: Exception) -> None:
        house, salon = self.house, self.salon
        cause = str(error) if isinstance(error, SoireeError) else incidents.report(error)
        text = f"{host.plain(self.seat.character.name)} cannot answer. {cause}"
        # A GM can have the turn carried by hand, which costs nothing here.
        line_id = self.move.cue.line_id if self.move.cue else None
        fallback = Offer(kind="fallback", subject_id=self.seat.character.id, line_id=line_id)
        offer = fallback if isinstance(error, ModelFailure) else None
        async with house.db.transaction() as tx:
            await turns.cancel_asking(tx, salon.id)
            await self._end(tx, choice.after_failure(self.move.floor, self.seat.character.id))
            if self.on_end:
                await self.on_end(tx, Outcome(error=error, cause=text))
            # What will fail again at every line is said once, unless someone asked for this very turn.
            elif isinstance(error, OverBudget) and not self.move.cue:
                meter = error.budget.meter
                await host.notice_once(house, tx, salon, f"out of {meter.unit}", meter.until, text, offer)
            elif isinstance(error, ModelFailure) and error.fault == Fault.SET_UP and not self.move.cue:
                await host.notice_once(house, tx, salon, cause, house.clock() + QUIET_AFTER_FAILURE, text, offer)
            else:
                await host.notice(house, tx, salon.id, text, offer)

    async def _end(self, tx: Transaction, floor: Floor) -> None:
        if not self.move.regenerates:
            await salons.change(tx, self.salon.id, floor=floor.model_dump_json())
        if self.move.cue:
            await turns.drop_cue(tx, self.move.cue.id)
