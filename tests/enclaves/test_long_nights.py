"""Twenty rooms on a fake clock, with random caps, turn sizes, pauses, interruptions, restarts and clock changes."""

import asyncio
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from bot.domain.enclave import Ending, Fate
from bot.domain.errors import SoireeError
from bot.domain.people import Server
from bot.domain.request import Completion, Usage
from bot.enclaves import allowance, orders
from bot.llm.gate import worst_case
from bot.scenes import conductor, estate
from bot.storage import enclaves, runs
from tests.support.enclave import PRICED, Enclave, estate_at
from tests.support.model import ScriptedModel
from tests.support.scene import GM, SERVER, Channels, Clock

ROOMS, LIVES, STEPS = 20, 3, 12
TOKYO = ZoneInfo("Asia/Tokyo")
DAILY_TOKENS = 150_000
LONGEST_LAP = 30
"""Seconds: the most that a jump of the clock can be taken for talk."""


class Nights:
    """Keeps its own books of what each run had used when each of its turns began."""

    def __init__(self, seed):
        self.chance, self.rooms, self.terms = Random(seed), [], {}
        self.same = {"model": ScriptedModel(), "channels": Channels(), "clock": Clock(), "profiles": [PRICED]}
        self.same["model"].voice = self.same["model"].staff = self.answer
        self.clock = self.same["clock"]
        self.began = self.ticked = self.clock.now
        self.used, self.turns = defaultdict(Counter), defaultdict(list)
        self.jumps, self.by_hand, self.billed = Counter(), Counter(), 0

    async def answer(self, call):
        worst, chance = worst_case(call.profile, call.request), self.chance
        size = chance.choice((0.05, 0.2, chance.random(), 1))
        prompt, reply = int(worst.prompt_tokens * size), int(worst.completion_tokens * size)
        cached = chance.randint(0, prompt // 2)
        usage = Usage(
            prompt_tokens=prompt, cached_tokens=cached, completion_tokens=reply, usd=PRICED.worst_usd(prompt, reply)
        )
        interrupted = call.speaker and chance.random() < 0.03
        usage = worst if interrupted else usage
        self.billed += usage.usd
        if not call.speaker:
            return Completion(text='{"summary": "Time passed."}', usage=usage)
        room = self.rooms[int(re.search(r"Room (\d+)\.", call.text)[1])]
        run_id = (await room.run()).id
        if not interrupted:
            self.turns[run_id].append(Counter(self.used[run_id]))
        counted = usage.uncached_tokens + usage.cached_tokens * (not self.terms[room.id]["dear_only"])
        self.used[run_id].update(turns=not interrupted, tokens=counted)
        if interrupted:
            raise asyncio.CancelledError
        return Completion(text="Indeed.", usage=usage)

    async def open(self, house):
        await estate.set_zone(house, Server(id=SERVER), "Tokyo")
        await allowance.set_tokens(house, Server(id=SERVER), DAILY_TOKENS)
        for number in range(ROOMS):
            chance = self.chance
            caps = {"turns": chance.randint(1, 9), "tokens": chance.randint(500, 15_000), "minutes": 1}
            caps["usd"] = chance.uniform(0.005, 0.04)
            terms = dict(chance.sample(sorted(caps.items()), chance.randint(1, 3)))
            # Whatever the draw, each cap binds somewhere, and one is passed in a single turn.
            terms = [{"tokens": 10}, {"turns": 2}, {"minutes": 1}, {"usd": 0.01}, terms][min(number, 4)]
            terms |= {"dear_only": chance.random() < 0.5, "gap": chance.choice((2.5, 15))}
            terms["cron"] = f"{chance.randrange(60)} */{chance.choice((3, 8, 12))} * * *"
            room = await Enclave.create(
                house, channel_id=100 + number, parent_id=number // 2 + 1, topic=f"Room {number}.", **terms
            )
            self.rooms.append(room)
            self.terms[room.id] = terms

    async def live(self, house):
        for room in self.rooms:
            room.house = house
        await self.tick(house)
        for _ in range(STEPS):
            for room in self.chance.sample(self.rooms, 3):
                await self.give_order(room)
            jumps = self.chance.random() < 0.12
            seconds = self.chance.uniform(-2, 9) * 3600 if jumps else self.chance.choice((5, 10))
            for room in self.rooms:
                run = (await room.stored()).live_run
                if run and not run.waits_until and (await room.salon()).state == "open":
                    self.jumps[run.id] += jumps
                    self.used[run.id]["minutes"] += 0 if jumps else seconds / 60
            self.clock.now += timedelta(seconds=seconds)
            await self.tick(house)

    async def tick(self, house):
        self.ticked = max(self.ticked, self.clock.now)
        await asyncio.gather(*(house.timetable.tick(self.clock.now) for _ in range(2)))
        for room in self.rooms:
            conductor.wake(house, room.id)
        await house.workers.idle()

    async def give_order(self, room):
        given = ((orders.pause, GM), (orders.resume,), (orders.start, GM), (orders.stop,))
        order, *arguments = self.chance.choices(given, weights=(2, 6, 3, 1))[0]
        try:
            await room.do(order, *arguments)
        except SoireeError:
            return
        self.by_hand[room.id] += order is orders.start

    def slots_of(self, room):
        minute, every = map(int, re.findall(r"\d+", self.terms[room.id]["cron"]))
        hours = (self.began + timedelta(hours=count, minutes=minute) for count in range(24 * 30))
        return [at for at in hours if self.began < at <= self.ticked and at.astimezone(TOKYO).hour % every == 0]


def check_run(nights, run, terms):
    def has_reached(used):
        return any(used[cap] >= terms[cap] + 1e-6 * (cap == "minutes") for cap in used if cap in terms)

    turns, used = nights.turns[run.id], nights.used[run.id]
    assert run.turns == len(turns) <= terms.get("turns", run.turns)
    assert not any(map(has_reached, turns[:-1])), "only the last turn may be a grace turn"
    if run.ending in (Ending.TURNS, Ending.TOKENS):
        assert used[run.ending] >= terms[run.ending]
    if run.ending == Ending.MINUTES:
        assert used["minutes"] + nights.jumps[run.id] * LONGEST_LAP / 60 >= terms["minutes"] - 1e-6
    return bool(turns) and has_reached(turns[-1])


@pytest.mark.parametrize("seed", range(2))
async def test_caps_hold_and_every_slot_meets_one_fate(tmp_path, seed):
    nights = Nights(seed)
    for life in range(LIVES):
        async with estate_at(tmp_path, seed=seed, **nights.same) as house:
            if not life:
                await nights.open(house)
            await nights.live(house)
        nights.clock.now += timedelta(hours=nights.chance.choice((0, 3, 20)))

    async with estate_at(tmp_path, **nights.same) as house:
        ledger, by_day, by_run = await house.db.rows("SELECT * FROM ledger"), Counter(), Counter()
        for entry in ledger:
            by_day[datetime.fromtimestamp(entry["at"], UTC).astimezone(TOKYO).date()] += entry["tokens"]
            by_run[entry["run_id"]] += entry["usd"]
        assert None not in by_run and by_run.total() == pytest.approx(nights.billed)
        assert 0.9 * DAILY_TOKENS < max(by_day.values()) <= DAILY_TOKENS

        endings, graces = set(), 0
        for room in nights.rooms:
            terms, its_runs = nights.terms[room.id], await runs.latest(house.db, room.id, -1)
            graces += sum(check_run(nights, run, terms) for run in its_runs)
            endings |= {run.ending for run in its_runs}
            assert all(by_run[run.id] <= terms.get("usd", 1e9) for run in its_runs)

            slots = (await enclaves.slots(house.db, room.id, -1))[::-1]
            assert [slot.at for slot in slots if slot.at <= nights.ticked] == nights.slots_of(room)
            assert sum(slot.fate == Fate.RAN for slot in slots) + nights.by_hand[room.id] == len(its_runs)
        assert graces and endings >= {Ending.TURNS, Ending.TOKENS, Ending.MINUTES, Ending.USD}
