"""What a table will not have: its rating, its lines and veils, and the X-card."""

from bot.domain.base import name_key
from bot.domain.errors import SoireeError
from bot.domain.line import TABLE, Offer
from bot.domain.people import Person
from bot.domain.prose import is_blank
from bot.domain.salon import Salon, State
from bot.prompting.transcript import harmless
from bot.storage import campaigns, salons, views
from bot.storage.database import Transaction

from .. import conductor, cues, host, revisions, roles, running
from ..house import House
from . import logbook

MOST_BOUNDARIES = 50
LONGEST_TOPIC = 80


async def rate(house: House, salon: Salon, *, mature: bool, age_restricted: bool) -> None:
    if mature and not (age_restricted and salon.campaign.age_restricted):
        raise SoireeError(
            "A mature Salon needs an age-restricted channel, and so do its campaign's others. Turn on Age-Restricted "
            "Channel in the channel's settings, and try again."
        )
    if mature == salon.mature:
        return
    async with house.overruling(salon.id) as tx:
        await salons.change(tx, salon.id, mature=mature)
        text = "This Salon is now all-ages."
        if mature:
            await campaigns.mark_mature(tx, salon.campaign.id)
            text = "This Salon is now **mature**. Nothing from its campaign goes by DM: use `/whisper` and `/inbox`."
        await host.notice(house, tx, salon.id, text)
        told = await host.disclose(house, tx, salon.campaign.id)
    await conductor.proceed(house, *{salon.id, *told})


def _topic(typed: str) -> str:
    """A few plain words, since anyone can put them into every prompt."""
    return "" if is_blank(typed) else harmless(typed.translate(dict.fromkeys(map(ord, '()“”"'), " ")))[:LONGEST_TOPIC]


async def add(house: House, salon: Salon, person: Person, typed: str, *, is_veil: bool) -> None:
    if not (topic := _topic(typed)):
        raise SoireeError("Name the topic in a few words, such as “spiders”.")
    cues.claim_request(house, person)
    async with house.overruling(salon.id) as tx:
        if not await _keep(tx, salon, person, topic, is_veil=is_veil):
            raise SoireeError(f"A campaign holds {MOST_BOUNDARIES} lines and veils. Ask a game master to remove one.")
        what = "a veil, to stay off the page" if is_veil else "a line, to stay out of the story"
        text = f"Someone has added {what}: **{host.plain(salon.server.masked(topic))}**."
        await host.notice(house, tx, salon.id, text, quoting=person.account_id)
    await conductor.proceed(house, salon.id)


async def _keep(tx: Transaction, salon: Salon, person: Person, topic: str, *, is_veil: bool) -> bool:
    """A veil never weakens a line of the same topic."""
    kept = (await salons.get(tx, salon.id)).campaign.boundaries
    if any(name_key(each.topic) == name_key(topic) and each.is_veil <= is_veil for each in kept):
        return True
    if len(kept) < MOST_BOUNDARIES:
        await campaigns.add_boundary(tx, salon.server.id, salon.campaign.id, person.account_id, topic, is_veil=is_veil)
    return len(kept) < MOST_BOUNDARIES


async def remove(house: House, salon: Salon, topic: str) -> None:
    found = [each for each in salon.campaign.boundaries if name_key(each.topic) == name_key(topic)]
    if not found:
        raise SoireeError("The campaign has no such line or veil. Pick one from the list.")
    async with house.db.transaction() as tx:
        authors = [await campaigns.remove_boundary(tx, each.id) for each in found]
        text = f"A game master has lifted the limit on **{host.plain(salon.server.masked(found[0].topic))}**."
        await host.notice(house, tx, salon.id, text, quoting=authors[0])
    await conductor.proceed(house, salon.id)


async def x_card(house: House, salon: Salon, person: Person, typed: str) -> None:
    """Nothing that anyone is shown says who played it."""
    if wait := house.x_cards.claim(salon.server.id, person.account_id, house.clock()):
        raise SoireeError(f"You can play it again in {wait / 60 + 0.5:.0f} min. Meanwhile, use `/report`.")
    topic, gm_ids = _topic(typed), salon.campaign.gm_ids
    async with house.overruling(salon.id) as tx:
        salon = await running.unless_closed(tx, salon)
        if salon.state == State.OPEN:
            await running.halt(house, tx, salon)
        if topic:
            await _keep(tx, salon, person, topic, is_veil=False)
        about = f" The topic to avoid: **{host.plain(salon.server.masked(topic))}**." if topic else ""
        text = f"**The X-card is on the table.**{about} The Salon is paused until {roles.resumers(salon)} lifts it."
        said = [each for each in await views.latest(tx, TABLE, salon.id, 25) if not each.is_movement]
        offer = Offer(kind="strike", subject_id=said[-1].id if said else 0, ping_ids=gm_ids)
        called = f" {host.mentions(gm_ids)}" if gm_ids else ""
        await host.notice(house, tx, salon.id, text + called, offer, quoting=person.account_id if topic else None)
        if not gm_ids or salon.server.rules.log_channel_id:
            await logbook.alert(house, tx, salon, "Someone has played the X-card. `/salon resume` there lifts it.")
    await running.show(house, salon)


async def strike_last(house: House, salon: Salon, line_id: int) -> bool:
    """The line that was last when the card was played. Gives whether its messages could be removed too."""
    if line := await views.line(house.db, TABLE, salon.id, line_id):
        return await revisions.strike(house, salon, line)
    raise SoireeError("That line is already gone. `/line strike` takes out any other.")
