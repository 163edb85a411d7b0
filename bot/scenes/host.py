"""The Host, who speaks for the house and needs no model."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime

from bot.domain.line import HOST, Kind, Offer
from bot.domain.salon import Salon
from bot.llm.budgets import amount, describe
from bot.storage import campaigns, lines, salons
from bot.storage.database import Transaction

from .house import House

WARN_AT = 0.8


def plain(text: str) -> str:
    """Someone's words, made to show as typed inside the Host's own."""
    return re.sub(r"[\\*_~|`\[\]<>#]", r"\\\g<0>", text)


def listed(names: Iterable[str]) -> str:
    *most, last = list(names) or ["nobody"]
    return f"{', '.join(most)} and {last}" if most else last


def mentions(account_ids: Iterable[int]) -> str:
    return listed(f"<@{account_id}>" for account_id in account_ids)


async def announce(house: House, tx: Transaction, salon_id: int, text: str, *, quoting: int | None = None) -> None:
    """An event in the story, which the characters present read too."""
    await lines.add(tx, salon_id, Kind.HOST, HOST, text, house.clock(), account_id=quoting)


async def notice(
    house: House,
    tx: Transaction,
    salon_id: int,
    text: str,
    offer: Offer | None = None,
    *,
    quoting: int | None = None,
    repeats: int | None = None,
) -> int | None:
    """For the people at the table only. The account whose words it is `quoting` is not shown, and can erase it.

    One that `repeats` the line saved just before it is struck with that line."""
    details = {"offer": offer and offer.model_dump_json(), "account_id": quoting, "answers": repeats}
    return await lines.add(tx, salon_id, Kind.NOTICE, HOST, text, house.clock(), **details)


async def notice_once(
    house: House, tx: Transaction, salon: Salon, topic: str, until: datetime, text: str, offer: Offer | None = None
) -> None:
    if await salons.first_mention(tx, salon, topic, house.clock().timestamp(), until.timestamp()):
        await notice(house, tx, salon.id, text, offer)


async def warn_of_spending(house: House, tx: Transaction, salon: Salon) -> None:
    for budget in house.caps.budgets(salon.server, house.clock()):
        if budget.limit and (spent := await house.models.gate.spent(budget.meter)) >= WARN_AT * budget.limit:
            text = (
                f"A word for {mentions(salon.campaign.gm_ids)}: {amount(budget.meter.unit, spent)} of "
                f"{describe(budget)} are spent. It renews <t:{budget.meter.until.timestamp():.0f}:R>."
            )
            await notice_once(house, tx, salon, f"nearly out of {budget.meter.unit}", budget.meter.until, text)


def destinations(house: House, seated: Collection[str]) -> set[str]:
    """Where words go, by way of these profiles and those that every Salon may use."""
    profiles = house.profiles
    names = {name for name in seated if name in profiles.names}
    names |= {profile.name for profile in (profiles.default, profiles.utility, profiles.concierge) if profile}
    return {profile.destination for name in names for profile in profiles.chain(name)}


def _narrators(salon: Salon, running: Iterable[Salon]) -> str:
    if names := [plain(seat.character.name) for seat in salon.cast if seat.narrates]:
        return f"So can the narrator ({listed(names)}), earlier ones too. "
    elsewhere = any(seat.narrates for each in running for seat in each.cast)
    return "A letter that is read in a Salon with a narrator is read by the narrator too. " * elsewhere


async def disclose(house: House, tx: Transaction, campaign_id: int) -> list[int]:
    """Tell each of a campaign's Salons where its words go, if that has changed. Gives the Salons that were told."""
    profiles = house.profiles
    names = await campaigns.profiles_in_use(tx, campaign_id)
    running, told = await salons.of_campaign(tx, campaign_id), []
    routed = profiles.mature if any(salon.mature for salon in running) else None
    receivers = destinations(house, {*names, *([routed.name] if routed else ())})
    carriers = sorted({seat.courier_id for salon in running for seat in salon.cast if seat.courier_id})
    carried = f"Couriers ({mentions(carriers)}) can read all that their characters know. " * bool(carriers)
    painter = profiles.image and profiles.image.destination
    painted = f"To make pictures, descriptions of the scene and of those in it go to {painter}. " * bool(painter)
    for salon in running:
        gm_ids = salon.campaign.gm_ids
        readers = f"The game masters ({mentions(gm_ids)})" if gm_ids else "A manager who joins as game master"
        text = (
            f"What is said in character here is stored by this bot's operator and sent to "
            f"{listed(sorted(receivers))}. {readers} can read "
            f"every whisper and letter{', which are also copied to a staff channel' * bool(salon.feed_channel_id)}. "
            f"{_narrators(salon, running)}"
            f"{carried}{painted}To watch without your words being stored or sent, use `/privacy`."
        )
        if text != salon.disclosure:
            await salons.change(tx, salon.id, disclosure=text)
            await notice(house, tx, salon.id, text)
            told.append(salon.id)
    return told
