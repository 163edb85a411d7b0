"""The Steward runs every Enclave: takes stock between turns, keeps the pace, and calls the next speaker."""

from collections.abc import Callable
from functools import partial
from math import inf

from bot.domain.enclave import SHORTEST_GAP, Enclave, Ending, Run, Stage, Terms
from bot.domain.errors import SoireeError
from bot.domain.line import TABLE
from bot.domain.salon import Salon, State
from bot.domain.spending import EVER, NEVER, Budget, Meter, Unit
from bot.scenes import company, conductor, host
from bot.scenes.delivery import PART
from bot.scenes.house import House
from bot.scenes.parts import split_text
from bot.scenes.turn import Outcome, Turn
from bot.storage import enclaves, runs, views
from bot.storage.database import Transaction

from . import fitness, marks, outcomes, recap, sittings, speakers
from .timing import Pacer, Stopwatch

LONGEST_SLEEP = 600
"""Seconds. Timers do not follow the wall clock, which midnight does."""


class Steward:
    def __init__(self, house: House, show: Callable[[int], None]) -> None:
        self._house, self._show = house, show
        self.pacer, self._watch = Pacer(house.clock), Stopwatch(house.clock)

    def show(self, salon_id: int) -> None:
        self._show(salon_id)

    def budgets(self, salon: Salon, purpose: str) -> tuple[Budget, ...]:
        """The staff, and anything else that is asked for in the thread, are held to these as the voices are."""
        daily = self._house.caps.for_enclaves(salon.server, self._house.clock())
        if salon.purse is None:
            return daily
        run_id, server_id = salon.purse.run_id, salon.server.id
        meter = Meter(unit=Unit.USD, server_id=server_id, since=EVER, until=NEVER, unattended=True, run_id=run_id)
        share = marks.VOICES_SHARE if purpose in ("voice", "picture") else 1
        return (*daily, Budget(meter=meter, limit=share * salon.purse.usd))

    async def change_state(self, tx: Transaction, salon: Salon, state: State) -> None:
        self.pacer.forget(salon.id)
        enclave = await enclaves.get(tx, salon.id)
        if run := enclave.live_run:
            seconds = self._watch.stop(salon.id, run.id)
            if state == State.OPEN:
                await runs.change(tx, run.id, failures=0, waits_until=None, resting=False)
            else:
                await runs.recount(tx, run.id, seconds)
            if state == State.CLOSED:
                await sittings.end(self._house, tx, enclave, run, Ending.CLOSED)
                recap.wake(self._house, salon.id)

    async def step(self, salon: Salon) -> bool:
        enclave = await enclaves.get(self._house.db, salon.id)
        if enclave.owes_recap:
            recap.wake(self._house, salon.id)
        more = False
        if run := enclave.live_run:
            more = await self._go_on(salon, run)
        else:
            self.pacer.forget(salon.id)
        self.show(salon.id)
        return more

    async def _go_on(self, salon: Salon, run: Run) -> bool:
        house = self._house
        if run.waits_until and (wait := (run.waits_until - house.clock()).total_seconds()) > 0:
            conductor.wake(house, salon.id, after=min(wait, LONGEST_SLEEP))
            return False
        async with house.db.transaction() as tx:
            enclave, run = await self._take_stock(tx, salon, run.id)
            verdict = marks.verdict(run, enclave.terms)
            wait = 0 if isinstance(verdict, Ending) else self._wait(salon, enclave.terms, run)
            if wait and verdict == Stage.WARNED and enclave.terms.minutes:
                # The time may run out before another turn reads the warning, and then a grace turn is owed.
                verdict = run.stage
            if await self._mark(tx, enclave, run, verdict):
                return True
        self._watch.start(salon.id, run.id, wait or inf)
        if wait:
            conductor.wake(house, salon.id, after=wait)
            return False
        self.pacer.begin(salon.id)
        self.show(salon.id)
        await self._take_turn(salon, enclave, run)
        return True

    def _wait(self, salon: Salon, terms: Terms, run: Run) -> float:
        """Until the next turn, or until the time is up. A long gap must not carry a run far past its minutes."""
        left = terms.minutes * 60 - run.seconds if terms.minutes else inf
        if left <= 0:
            return self.pacer.wait(salon, SHORTEST_GAP)
        return min(self.pacer.wait(salon, terms.gap), max(left, 1))

    async def _take_stock(self, tx: Transaction, salon: Salon, run_id: int) -> tuple[Enclave, Run]:
        run = await runs.recount(tx, run_id, self._watch.stop(salon.id, run_id))
        self._watch.start(salon.id, run_id, 0)
        return await enclaves.get(tx, salon.id), run

    async def _mark(self, tx: Transaction, enclave: Enclave, run: Run, verdict: Ending | Stage) -> bool:
        """Gives whether the Host had something to say first."""
        house = self._house
        if isinstance(verdict, Ending):
            await sittings.end(house, tx, enclave, run, verdict)
        elif run.waits_until:
            await runs.change(tx, run.id, waits_until=None, resting=False)
            if run.resting:
                await host.notice(house, tx, run.salon_id, "The rest is over, and the run goes on.")
        elif verdict != run.stage:
            await runs.change(tx, run.id, stage=verdict)
            await host.announce(house, tx, run.salon_id, marks.words(Stage(verdict), run, enclave.terms))
        else:
            return False
        return True

    async def _take_turn(self, salon: Salon, enclave: Enclave, run: Run) -> None:
        house = self._house
        sheets = await company.read_sheets(house, salon)
        try:
            seats = [seat for seat in salon.present if seat.character.id in sheets]
            fitness.check_cast(house.profiles, seats, enclave.terms)
        except SoireeError as unfit:
            async with house.db.transaction() as tx:
                await sittings.give_up(house, tx, salon, enclave, run, str(unfit))
            return
        table = speakers.table_of(await company.table_for(house, salon, sheets, ()))
        latest = await views.latest(house.db, TABLE, salon.id, 1)
        move = speakers.next_move(salon, run, table, latest[-1].id if latest else 0, house.chance)
        if move and (seat := salon.seat_of(move.speaker)):
            await Turn(house, salon, seat, sheets, table, move, on_end=partial(self._note, salon, run.id)).take()
        else:
            async with house.db.transaction() as tx:
                await sittings.end(house, tx, enclave, run, Ending.PASSES)

    async def _note(self, salon: Salon, run_id: int, tx: Transaction, outcome: Outcome) -> None:
        enclave, run = await self._take_stock(tx, salon, run_id)
        await outcomes.note(self._house, tx, salon, enclave, run, outcome)
        if outcome.reply:
            self.pacer.posted(salon, len(split_text(outcome.reply.speech.text, PART)))
        else:
            self._watch.stop(salon.id, run_id)
