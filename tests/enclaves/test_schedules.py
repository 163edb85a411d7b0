import asyncio
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.enclave import Fate
from bot.domain.errors import SoireeError
from bot.enclaves import cron, founding, orders, timetable
from bot.scenes import estate
from tests.support.enclave import Enclave
from tests.support.scene import GM, SERVER

NOW = datetime(2027, 3, 1, 20, tzinfo=UTC)
NEW_YORK = ZoneInfo("America/New_York")


async def upcoming(room):
    times = await timetable.upcoming(room.house.db, await room.salon(), await room.stored(), 3)
    return [f"{at:%d %H:%M}" for at in times]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("  0  20 * * MON-FRI ", "0 20 * * mon-fri"),
        ("`0 4 * * *`", "0 4 * * *"),
        ("every HOUR", "0 * * * *"),
        ("@daily", "0 0 * * *"),
        ("Off", ""),
    ],
)
def test_a_schedule_as_people_type_it(typed, read):
    assert cron.checked(typed, NOW) == read


@pytest.mark.parametrize("typed", ["61 4 * * *", "0 9 30 2 *", "* * * * * *", "tonight", "*/0 * * * *", "0 4 * *"])
def test_a_bad_schedule_is_refused_with_an_example(typed):
    with pytest.raises(SoireeError, match=r"`0 20 \* \* 1-5`"):
        cron.checked(typed, NOW)


@given(st.lists(st.text("0123*/,-L#Wmon²٣", min_size=1, max_size=4) | st.just("*"), min_size=5, max_size=5))
def test_any_five_fields_are_refused_or_have_a_next_time(fields):
    try:
        read = cron.checked(" ".join(fields), NOW)
    except SoireeError:
        return
    assert next(cron.times(read, NEW_YORK, NOW)) > NOW


@pytest.mark.parametrize("change", [datetime(2027, 3, 13, tzinfo=UTC), datetime(2027, 11, 6, tzinfo=UTC)])
@pytest.mark.parametrize(("schedule", "count"), [("30 1 * * *", 3), ("30 2 * * *", 3), ("30 * * * *", 72)])
def test_summer_time_neither_drops_nor_doubles_a_slot(change, schedule, count):
    slots = [change]
    while slots[-1] < change + timedelta(days=3):
        slots.append(next(cron.times(schedule, NEW_YORK, slots[-1])))

    assert len(slots[1:-1]) == count
    assert slots[1:] == list(islice(cron.times(schedule, NEW_YORK, change), count + 1))


def test_the_trigger_counts_weekdays_from_sunday():
    assert f"{cron.Trigger('0 9 * * 0', UTC).get_next_fire_time(None, NOW):%A}" == "Sunday"


async def test_the_scheduler_calls_tick(house, monkeypatch):
    room = await Enclave.create(house, cron="0 4 * * *")
    house.clock.now += timedelta(hours=8)
    asked = asyncio.Event()
    house.model.voice = lambda call: asked.set() or "On time."
    monkeypatch.setattr(cron.Trigger, "get_next_fire_time", lambda self, last, now: None if last else now)

    await house.timetable.wind()
    await asked.wait()
    await room.settle()
    house.timetable.stop()

    assert room.texts == ["On time."]


async def test_a_slot_runs_once_even_if_the_clock_goes_back(house):
    room = await Enclave.create(house, cron="0 4 * * *", turns=1)
    await room.tick(hours=7, minutes=59)
    assert not room.lines

    for minutes in (1, 0, -30, 30):
        await room.tick(minutes=minutes)
    assert len(room.lines) == 1 and await room.fates() == [Fate.RAN]


@pytest.mark.parametrize(("hours_late", "fate"), [(12, Fate.RAN), (13, Fate.MISSED)])
async def test_only_the_latest_missed_slot_runs_and_only_while_it_is_fresh(house, hours_late, fate):
    room = await Enclave.create(house, cron="0 4 * * *", turns=1)
    await room.tick(days=2, hours=8 + hours_late)

    assert await room.fates() == [Fate.MISSED, Fate.MISSED, fate]
    assert len(room.lines) == (fate == Fate.RAN)


async def test_a_long_absence_is_recorded_over_several_ticks(house, monkeypatch):
    monkeypatch.setattr(timetable, "SLOTS_AT_ONCE", 10)
    room = await Enclave.create(house, cron="* * * * *", turns=1)
    for minutes in (30, 0, 0):
        await room.tick(minutes=minutes)

    assert await room.fates() == [Fate.MISSED] * 29 + [Fate.RAN]


async def test_a_start_by_hand_consumes_one_near_slot_however_often_it_is_used(house):
    room = await Enclave.create(house, cron="0 */6 * * *", turns=1)
    assert await room.do(orders.start, GM) == datetime(2027, 3, 2, tzinfo=UTC)
    assert await room.do(orders.start, GM) is None
    assert await upcoming(room) == ["02 06:00", "02 12:00", "02 18:00"]

    await room.tick(hours=4)
    await room.tick(hours=6)
    assert await room.fates() == [Fate.CONSUMED, Fate.RAN] and len(room.lines) == 3


async def test_a_start_by_hand_leaves_a_far_slot(house):
    room = await Enclave.create(house, cron="0 12 * * *", turns=1)

    assert await room.do(orders.start, GM) is None


async def test_a_slot_is_skipped_while_the_room_is_busy_or_paused(house):
    room = await Enclave.create(house, cron="0 * * * *")
    await room.tick(hours=1)
    await room.tick(hours=1)
    await room.do(orders.pause, GM)
    await room.tick(hours=1)
    await room.do(orders.stop)
    await room.tick(hours=1)

    assert await room.fates() == [Fate.RAN, Fate.BUSY, Fate.PAUSED, Fate.RAN]


async def test_slots_follow_the_servers_zone_and_a_new_schedule(house):
    room = await Enclave.create(house, cron="0 4 * * *")
    await estate.set_zone(house, (await room.salon()).server, "New York")
    await timetable.replan(house, SERVER)
    assert await upcoming(room) == ["02 09:00", "03 09:00", "04 09:00"]

    await room.do(founding.amend, cron="off")
    await room.tick(days=1)
    assert await upcoming(room) == [] and not room.lines
