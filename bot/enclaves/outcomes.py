"""What a turn's outcome does to its run, inside the transaction that ends the turn."""

import json
from datetime import timedelta

from bot.domain.enclave import Cap, Enclave, Ending, Run, Stage
from bot.domain.salon import Salon
from bot.llm.budgets import amount, describe
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import OverBudget, worst_case
from bot.scenes import host
from bot.scenes.house import House
from bot.scenes.speaking.replying import Reply
from bot.scenes.turn import Outcome
from bot.storage import runs, turns
from bot.storage.database import Transaction

from . import phrasing, sittings

RETRY_AFTER = (timedelta(seconds=15), timedelta(seconds=60))
"""The failure after the last of these gives the run up."""


async def note(house: House, tx: Transaction, salon: Salon, enclave: Enclave, run: Run, outcome: Outcome) -> None:
    reached = run.reached(enclave.terms)
    if Cap.TOKENS in reached:
        await turns.drop_cues(tx, salon.id)  # A Regenerate that waits would otherwise spend past the cap.
    if run.stage == Stage.GRACE:
        await runs.change(tx, run.id, stage=Stage.WARNED)
    if outcome.reply:
        await _count(tx, run, outcome.reply)
    elif run.stage == Stage.GRACE and reached:
        await host.notice(house, tx, salon.id, outcome.cause)
    elif isinstance(outcome.error, OverBudget):
        await _out_of_funds(house, tx, salon, enclave, run, outcome.error)
    elif run.failures >= len(RETRY_AFTER) or _is_lasting(outcome.error):
        await sittings.give_up(house, tx, salon, enclave, run, outcome.cause)
    else:
        until = house.clock() + RETRY_AFTER[run.failures]
        await runs.change(tx, run.id, failures=run.failures + 1, waits_until=until.timestamp())
        await host.notice(house, tx, salon.id, f"{outcome.cause} I will try again {phrasing.moment(until, 'R')}.")


def _is_lasting(error: Exception | None) -> bool:
    return isinstance(error, ModelFailure) and error.fault == Fault.SET_UP


async def _count(tx: Transaction, run: Run, reply: Reply) -> None:
    """A pass counts as a turn. One who only whispered has not passed."""
    speech, answer = reply.speech, reply.answer
    acted, speaker_id = bool(speech.text or speech.confidences or speech.deeds), speech.speaker.character_id
    await runs.change(
        tx,
        run.id,
        turns=run.turns + 1,
        failures=0,
        usd_held=worst_case(answer.profile, answer.request).usd or 0,
        speaker_id=speaker_id if acted else run.speaker_id,
        passed=json.dumps([] if acted else [*run.passed, speaker_id]),
    )


async def _out_of_funds(
    house: House, tx: Transaction, salon: Salon, enclave: Enclave, run: Run, refusal: OverBudget
) -> None:
    budget, meter = refusal.budget, refusal.budget.meter
    needs = f"A turn must have room for its worst case, now {amount(meter.unit, refusal.needed)}"
    if meter.run_id:
        await sittings.end(house, tx, enclave, run, Ending.USD, "" if run.turns else f"{needs}. Raise `usd`.")
    elif refusal.needed > budget.limit:
        await sittings.give_up(house, tx, salon, enclave, run, f"{needs}, which is more than {describe(budget)}.")
    else:
        await runs.change(tx, run.id, resting=True, waits_until=meter.until.timestamp())
        text = f"Too little is left of {describe(budget)}. The run rests, and goes on {phrasing.moment(meter.until)}."
        await host.notice(house, tx, salon.id, text)
