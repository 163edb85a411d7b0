"""One gentle ping, for a player who asked for it, when a scene has waited for them."""

from contextlib import suppress
from datetime import datetime, timedelta

from bot.domain.errors import SoireeError
from bot.domain.line import TABLE, Kind, Offer
from bot.domain.people import Person
from bot.domain.salon import Pace, Salon, State
from bot.storage import dispatches, players, reminders, salons
from bot.storage.database import Reader
from bot.storage.reminders import Reminder
from bot.turns.floor import awaited

from .. import conductor, cues, host, roles
from ..delivery import Obstacle, Undeliverable
from ..house import House
from ..story import backstory

DEFAULT_HOURS, MOST_HOURS = 24, 14 * 24
LOOKED_BACK = 50


async def ask(house: House, salon: Salon, person: Person, hours: int) -> None:
    cues.check_attended(salon)
    await roles.check_plays(house, person, salon.server, salon)
    first = house.clock() + timedelta(hours=hours)
    async with house.db.transaction() as tx:
        await reminders.ask(tx, salon.server.id, salon.id, person.account_id, hours, first.timestamp())


async def stop(house: House, salon: Salon | None, person: Person) -> None:
    """With no Salon, in all of the server's."""
    async with house.db.transaction() as tx:
        if salon:
            had = await reminders.drop(tx, salon.id, person.account_id)
        else:
            had = await reminders.drop_all(tx, person.server_id, person.account_id)
    if not had:
        raise SoireeError("You get no reminders here. `/reminders on` in a Salon asks for them.")


async def overview(house: House, person: Person) -> list[tuple[Salon, datetime | None, int | None]]:
    """The player's scenes: since when each has waited for them, and after how many hours they are reminded."""
    hours = {
        each.salon_id: each.hours for each in await reminders.of_account(house.db, person.server_id, person.account_id)
    }
    found = {salon.id: salon for salon in await salons.knowing(house.db, person.server_id, person.account_id)}
    found |= {salon_id: await salons.get(house.db, salon_id) for salon_id in hours.keys() - found.keys()}
    return [
        (salon, await _waiting_since(house.db, salon, person.account_id), hours.get(salon.id))
        for salon in found.values()
        if salon.state != State.CLOSED and await _can_read(house, person, salon)
    ]


async def _can_read(house: House, person: Person, salon: Salon) -> bool:
    """A scene may have gone on where they cannot follow. One that the bot cannot view waits for nobody."""
    try:
        return await house.delivery.can_read(person.account_id, salon.place)
    except Undeliverable as error:
        if error.obstacle == Obstacle.PASSING:
            raise
        return False


async def remind(house: House) -> None:
    for salon_id in await reminders.salons_due(house.db, house.clock().timestamp()):
        # While Discord cannot be asked, they stay due.
        with suppress(Undeliverable):
            await _remind_in(house, salon_id)


async def _remind_in(house: House, salon_id: int) -> None:
    now, salon = house.clock(), await salons.get(house.db, salon_id)
    # To mention someone who has left a private thread would bring them back into it.
    readers = {
        each.account_id
        for each in await reminders.due(house.db, salon_id, now.timestamp())
        if (due := await _due_at(house.db, salon, each))
        and due <= now
        and await house.delivery.can_read(each.account_id, salon.place)
    }
    pinged = []
    # The notice and the record of it are saved together, and the outbox posts it once.
    async with house.db.transaction() as tx:
        salon = await salons.get(tx, salon_id)
        for each in await reminders.due(tx, salon_id, now.timestamp()):
            due, later = await _due_at(tx, salon, each), now + timedelta(hours=each.hours)
            if salon.state == State.CLOSED:
                await reminders.drop(tx, salon_id, each.account_id)
            elif due and due <= now and each.account_id in readers:
                pinged.append(each.account_id)
                sent = each._replace(sent_after=await reminders.last_line(tx, salon_id, each.account_id))
                await reminders.put_off(tx, sent, later.timestamp())
            else:
                await reminders.put_off(tx, each, (due if due and due > now else later).timestamp())
        if pinged:
            text = f"{host.mentions(pinged)}, the scene is yours whenever you are ready. There is no hurry."
            await host.notice(house, tx, salon_id, text, Offer(kind="reminder", subject_id=0, ping_ids=tuple(pinged)))
    if pinged:
        conductor.wake(house, salon_id)


async def _due_at(db: Reader, salon: Salon, reminder: Reminder) -> datetime | None:
    """Never again until they have posted."""
    since = await _waiting_since(db, salon, reminder.account_id)
    last = await reminders.last_line(db, salon.id, reminder.account_id)
    if since is None or (reminder.sent_after is not None and last <= reminder.sent_after):
        return None
    plays = (await players.at_table(db, salon.server.id, salon.id, reminder.account_id)).plays
    return since + timedelta(hours=reminder.hours) if plays else None


async def _waiting_since(db: Reader, salon: Salon, account_id: int) -> datetime | None:
    """By round, since the round that awaits them began; otherwise, since someone else had the last word."""
    if salon.state != State.OPEN or salon.floor.under_way:
        return None
    if salon.pending.dispatches and any(each.asked_id is None for each in await dispatches.of_salon(db, salon.id)):
        return None
    said = [line for line in await backstory.latest(db, TABLE, salon, LOOKED_BACK) if not line.is_movement]
    if salon.pace == Pace.ROUND and salon.floor.roster:
        replies = [line for line in said if line.kind == Kind.CHARACTER] or said[:1]
        return replies[-1].said_at if replies and account_id in awaited(salon.floor) else None
    return said[-1].said_at if said and said[-1].account_id != account_id else None
