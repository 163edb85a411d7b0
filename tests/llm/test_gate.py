"""Reserving, calling and settling."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from bot.domain.people import Server
from bot.domain.request import Completion, Message, Request, Usage
from bot.domain.spending import Bill
from bot.llm.budgets import Caps, today
from bot.llm.failures import Fault, ModelFailure
from bot.llm.gate import Gate, OverBudget, worst_case
from bot.llm.profiles import Profile
from bot.storage import ledger
from bot.storage.database import open_database
from tests.support.model import ScriptedModel, Slow
from tests.support.scene import Clock

UNPRICED = Profile(name="local", model="scripted")
PRICED = Profile(name="dear", model="scripted", input_usd_per_token=0.001, output_usd_per_token=0.001)
REQUEST = Request(messages=(Message(role="user", text="x" * 836),), max_tokens=100)
WORST = worst_case(UNPRICED, REQUEST).uncached_tokens
HOME = Server(id=1)


def using(tokens, **details):
    return Completion(text="Yes.", usage=Usage(prompt_tokens=tokens, completion_tokens=0, **details))


class Till:
    def __init__(self, db):
        self.db, self.model, self.clock, self.caps = db, ScriptedModel(), Clock(), Caps()
        self.gate = Gate(db, self.model, self.clock)

    def bill(self, server=HOME):
        return Bill(purpose="voice", budgets=self.caps.budgets(server, self.clock()), server_id=server.id)

    async def call(self, reply, profile=UNPRICED, server=HOME, bill=None):
        self.model.voice = reply
        return await self.gate.call(profile, REQUEST, bill or self.bill(server))

    async def spent(self, server=HOME):
        """Tokens and dollars, on which the gate and the ledger must agree."""
        meters = [budget.meter for budget in self.bill(server).budgets]
        spent = [await self.gate.spent(meter) for meter in meters]
        assert spent == pytest.approx([await ledger.reading(self.db, meter) for meter in meters])
        return pytest.approx(spent)


@pytest.fixture
async def till(tmp_path):
    async with open_database(tmp_path) as db:
        yield Till(db)


async def test_a_call_is_settled_at_what_it_used_and_cached_tokens_are_free(till):
    await till.call(using(300, cached_tokens=200, usd=0.25), PRICED)

    assert await till.spent() == [100, 0.25]


async def test_a_call_whose_worst_case_does_not_fit_is_never_made(till):
    till.caps = Caps(daily_tokens=WORST + 99)
    await till.call(using(100))

    with pytest.raises(OverBudget, match="this server's daily allowance"):
        await till.call(using(1))
    assert len(till.model.calls) == 1


async def test_tokens_are_capped_by_server_and_dollars_for_the_house(till):
    till.caps = Caps(daily_tokens=WORST, daily_usd=1.5)
    await till.call(using(500, usd=0.4), PRICED)
    await till.call(using(500, usd=0.4), PRICED, Server(id=2))

    with pytest.raises(OverBudget, match=r"the house's daily allowance of \$1.50"):
        await till.call(using(500), PRICED, Server(id=3))
    await till.call(using(500), UNPRICED, Server(id=3))
    assert await till.spent(Server(id=3)) == [500, 0.8]


async def test_a_servers_day_ends_at_its_own_midnight(till):
    tokyo = Server(id=1, zone_name="Asia/Tokyo")
    till.caps, till.clock.now = Caps(daily_tokens=WORST), datetime(2027, 3, 1, 14, 59, tzinfo=UTC)
    await till.call(using(500), server=tokyo)
    with pytest.raises(OverBudget):
        await till.call(using(500), server=tokyo)

    till.clock.now += timedelta(minutes=1)

    await till.call(using(200), server=tokyo)
    assert await till.spent(tokyo) == [200, 0]


def test_a_day_on_which_the_clocks_change_has_its_true_length():
    since, until = today(datetime(2027, 3, 28, 12, tzinfo=UTC), Server(id=1, zone_name="Europe/Paris").zone)

    assert until - since == timedelta(hours=23)


async def test_changing_the_zone_back_and_forth_gains_nothing(till):
    till.caps = Caps(daily_tokens=2 * WORST)
    await till.call(using(1))
    await till.call(using(WORST), server=Server(id=1, zone_name="Europe/Paris"))

    with pytest.raises(OverBudget):
        await till.call(using(1))


async def test_a_retry_after_midnight_counts_on_the_day_that_allowed_it(till):
    yesterday = till.bill()
    till.clock.now += timedelta(hours=5)
    assert await till.spent() == [0, 0]

    await till.call(using(500), bill=yesterday)

    assert await till.spent() == [0, 0]
    assert await ledger.reading(till.db, yesterday.budgets[0].meter) == 500


async def test_a_provider_that_reports_no_usage_is_charged_an_estimate(till):
    await till.call(Completion(text="Yes."), PRICED)

    assert await till.spent() == [302, 0.302]


async def test_dollars_that_a_provider_reports_for_an_unlisted_model_meet_the_cap(till):
    till.caps = Caps(daily_usd=2)

    with pytest.raises(OverBudget):
        for _ in range(10):
            await till.call(using(500, usd=0.5))

    assert await till.spent() == [1500, 1.5]


@pytest.mark.parametrize(("billed", "spent"), [(False, 0), (True, WORST)])
async def test_a_failure_is_free_unless_the_provider_may_have_done_the_work(till, billed, spent):
    with pytest.raises(ModelFailure):
        await till.call(ModelFailure(Fault.BUSY, "No.", billed=billed))

    assert await till.spent() == [spent, 0]


async def test_a_call_waits_when_only_anothers_reservation_is_in_its_way(till):
    till.caps = Caps(daily_tokens=WORST + 100)
    first = asyncio.create_task(till.call(slow := Slow(using(50))))
    await slow.asked.wait()
    second = asyncio.create_task(till.call(using(30)))
    await till.db.rows("SELECT 1")
    assert len(till.model.calls) == 1

    slow.finish()
    await asyncio.gather(first, second)

    assert await till.spent() == [80, 0]
