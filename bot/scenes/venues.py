"""Characters remember from one Salon of a campaign to the next, so it matters when their readers come to differ."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import inf
from typing import NamedTuple

from bot.domain.errors import SoireeError
from bot.domain.salon import Salon, State
from bot.storage import salons, venues

from . import conductor, host
from .house import House


class Venue(NamedTuple):
    age_restricted: bool
    readers: Hashable
    """Equal for channels that the same people can read."""


def check_age(salon: Salon, *, age_restricted: bool) -> None:
    if age_restricted != salon.campaign.age_restricted:
        change = "now age-restricted, and its campaign is not" if age_restricted else "no longer age-restricted"
        raise SoireeError(
            f"This channel is {change}. Change that back and use `/salon resume`, or use `/salon close` and "
            "`/salon open` to go on in another campaign."
        )


async def review(house: House, server_id: int, now: Callable[[int], Venue | None], channel_id: int | None) -> None:
    """The campaigns that are played in a channel, or else all. `now` gives how a channel stands."""
    async with house.workers.lock(("venues", server_id)):
        for campaign_id, played in (await venues.of_server(house.db, server_id)).items():
            if channel_id in (None, *played.values()) and (running := await salons.of_campaign(house.db, campaign_id)):
                used = {each: venue for each in played.values() if (venue := now(each))}
                await _review_age(house, running, used)
                await _review_readers(house, min(played), used)


async def _review_age(house: House, running: list[Salon], used: Mapping[int, Venue]) -> None:
    campaign = running[0].campaign
    if used and not campaign.age_restricted and all(venue.age_restricted for venue in used.values()):
        async with house.db.transaction() as tx:
            await venues.restrict(tx, campaign.id)
        return
    for salon in running:
        venue = used.get(salon.place.parent_id or salon.place.channel_id)
        try:
            if venue and salon.state == State.OPEN:
                check_age(salon, age_restricted=venue.age_restricted)
        except SoireeError as cause:
            async with house.overruling(salon.id) as tx:
                if (await salons.get(tx, salon.id)).state == State.OPEN:
                    await salons.change(tx, salon.id, state=State.PAUSED)
                    await host.notice(house, tx, salon.id, f"The Salon is paused. {cause}")
            await conductor.proceed(house, salon.id)
            # Nothing of a mature campaign can be posted there now, not even that notice.
            for account_id in campaign.gm_ids if campaign.mature else ():
                await house.delivery.tell(account_id, f"The Salon in <#{salon.place.channel_id}> is paused. {cause}")


async def _review_readers(house: House, first_salon_id: int, used: Mapping[int, Venue]) -> None:
    """By DM, since the Host would otherwise name a private channel in a public one."""
    alike: defaultdict[Hashable, list[str]] = defaultdict(list)
    for channel_id, venue in used.items():
        alike[venue.readers].append(f"<#{channel_id}>")
    if len(alike) < 2:
        return
    groups = "; ".join(host.listed(group) for group in alike.values())
    async with house.db.transaction() as tx:
        salon = await salons.get(tx, first_salon_id)
        is_news = await salons.first_mention(tx, salon, f"readers of {groups}", house.clock().timestamp(), inf)
    text = (
        f"The channels of the campaign **{host.plain(salon.campaign.name)}** do not all have the same readers. Its "
        "characters remember from one to the next, and may repeat what they heard. To keep a channel apart, use "
        f"`/salon close` there, then `/salon open` with a new campaign's name. The channels: {groups}"
    )
    for account_id in salon.campaign.gm_ids if is_news else ():
        await house.delivery.tell(account_id, text[:2000])
