"""Rule 3: whatever happens to the calls, no cap is passed."""

import asyncio
from collections import Counter
from random import Random

import pytest

from bot.domain.people import Server
from bot.domain.request import Completion, Message, Request, Usage
from bot.domain.spending import Bill
from bot.llm.budgets import Caps
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import Gate, OverBudget, worst_case
from bot.llm.profiles import Profile
from bot.storage import ledger
from bot.storage.database import open_database
from tests.support.model import ScriptedModel, Slow
from tests.support.scene import Clock

PROFILE = Profile(name="default", model="scripted", input_usd_per_token=0.001, output_usd_per_token=0.001)
CAPS = Caps(daily_tokens=6000, daily_usd=10)
CLOCK = Clock()


def bill(server_id):
    return Bill(purpose="voice", budgets=CAPS.budgets(Server(id=server_id), CLOCK()), server_id=server_id)


def request(server_id, size):
    return Request(messages=(Message(role="user", text=str(server_id) * size),), max_tokens=100)


class Fickle:
    """A provider that answers, fails or hangs up, and keeps its own account of what it would charge."""

    def __init__(self, chance):
        self.chance, self.charged = chance, Counter()

    async def complete(self, profile, request):
        outcome = self.chance.choice(("answer", "answer", "answer", "busy", "hang up", "bug"))
        if outcome == "busy":
            raise ModelFailure(Fault.BUSY, "Busy.")
        tokens = self.chance.randint(1, worst_case(profile, request).uncached_tokens)
        self.charged[int(request.messages[0].text[0])] += tokens
        for _ in range(self.chance.randrange(30)):
            await asyncio.sleep(0)
        if outcome != "answer":
            raise ModelFailure(Fault.TIMEOUT, "Gone.", billed=True) if outcome == "hang up" else RuntimeError()
        return Completion(text="Yes.", usage=Usage(prompt_tokens=tokens, completion_tokens=0, usd=tokens / 1000))


@pytest.mark.parametrize("seed", range(8))
async def test_concurrent_calls_failures_and_cancellations_never_pass_a_cap(tmp_path, seed):
    chance = Random(seed)
    provider = Fickle(chance)
    async with open_database(tmp_path) as db:
        gate, calls = Gate(db, provider, CLOCK), []
        for _ in range(100):
            server_id = chance.choice((1, 1, 2))
            asked = request(server_id, chance.randint(1, 900))
            calls.append(asyncio.create_task(gate.call(PROFILE, asked, bill(server_id))))
            if chance.random() < 0.3:
                await db.rows("SELECT 1")
                chance.choice(calls[-6:]).cancel()
        outcomes = await asyncio.gather(*calls, return_exceptions=True)

        assert any(isinstance(outcome, OverBudget) for outcome in outcomes)
        for server_id in (1, 2):
            really = provider.charged[server_id], provider.charged.total() / 1000
            for budget, charged in zip(bill(server_id).budgets, really, strict=True):
                sums = [charged, await ledger.reading(db, budget.meter), await gate.spent(budget.meter), budget.limit]
                sums = [round(each, 6) for each in sums]
                assert sums == sorted(sums)


async def test_a_reservation_left_open_counts_as_spent_after_a_restart(tmp_path):
    model, asked = ScriptedModel(), request(1, 3000)
    model.says(slow := Slow())
    async with open_database(tmp_path) as db:
        call = asyncio.create_task(Gate(db, model, CLOCK).call(PROFILE, asked, bill(1)))
        await slow.asked.wait()

    # The database is closed under the call, which therefore gets no chance to tidy up.
    async with open_database(tmp_path) as db:
        gate = Gate(db, model, CLOCK)
        assert await gate.spent(bill(1).budgets[0].meter) == worst_case(PROFILE, asked).uncached_tokens
        with pytest.raises(OverBudget):
            await gate.call(PROFILE, asked, bill(1))
    call.cancel()
