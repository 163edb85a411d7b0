"""Making one picture: past the table's limits, the Concierge and the gate, and into storage."""

import asyncio

from bot.characters.portraits import downscale
from bot.domain.enclave import Cap
from bot.domain.errors import BrokenFile, SoireeError
from bot.domain.painting import PURPOSE, Genre, Painting
from bot.domain.safety import Concern, Mode, objectionable
from bot.domain.salon import Salon
from bot.domain.words import stems
from bot.llm.failures import ModelFailure
from bot.llm.painting import TOKENS
from bot.llm.profiles import Profile
from bot.storage import enclaves, paintings, runs

from ..house import House
from ..safety import concierge, logbook
from . import composing


def profile(house: House) -> Profile:
    if house.profiles.image is None:
        raise SoireeError(
            "There is no model for pictures. The operator can set SOIREE_IMAGE_MODEL in .env, such as "
            "`openai/gpt-image-1-mini`, and restart Soirée."
        )
    return house.profiles.image


def check_limits(salon: Salon, text: str) -> None:
    """Only for a topic that is named outright. The image model is asked to leave out the rest."""
    named = set(stems(text))
    for each in salon.campaign.boundaries:
        if (topic := set(stems(each.topic))) and topic <= named:
            raise SoireeError("It touches one of the table's lines or veils. `/limits list` shows them.")


async def paint(house: House, salon: Salon, painting: Painting) -> None:
    # Another Salon may be at work on the same portrait.
    async with house.workers.lock(("motif", painting.motif or painting.id)):
        reusable = painting.genre == Genre.PORTRAIT and painting.account_id is None
        jpeg = (reusable and await paintings.image_like(house.db, painting)) or await _make(house, salon, painting)
        if jpeg:
            async with house.db.transaction() as tx:
                await paintings.keep(tx, painting.id, jpeg)


async def _make(house: House, salon: Salon, painting: Painting) -> bytes | None:
    painter = profile(house)
    if painting.begun:
        raise SoireeError("Soirée was stopped while it was being made. It may have been paid for already.")
    await house.delivery.gallery.check(salon.place)
    await _check_run(house, salon)
    if painting.genre == Genre.PICTURE:
        check_limits(salon, painting.subject)
    content = salon.server.masked(await composing.content(house, salon, painting))
    await _screen(house, salon, painting, f"{content}\n{salon.lantern.style}".strip())
    async with house.easels:
        async with house.db.transaction() as tx:
            if not await paintings.begin(tx, painting.id):
                return None
        bill = house.bill(salon, PURPOSE, painting.character_id)
        image = await house.models.paint(painter, f"{content}\n{composing.manner(salon)}", bill)
    try:
        return await asyncio.to_thread(downscale, image, painting.filename)
    except BrokenFile:
        advice = "The operator should check the profile's `model` and `size`."
        raise SoireeError(f"What the image model sent is damaged, too large or no picture. {advice}") from None


async def _check_run(house: House, salon: Salon) -> None:
    """The gate holds a run's dollars, but its tokens are otherwise counted only between turns."""
    if not (salon.unattended and salon.purse):
        return
    async with house.db.transaction() as tx:
        run, terms = await runs.recount(tx, salon.purse.run_id), (await enclaves.get(tx, salon.id)).terms
    if terms.tokens and run.used(Cap.TOKENS, terms) + TOKENS > terms.tokens:
        raise SoireeError(
            f"It counts as {TOKENS:,} tokens, and the run has fewer left. `/enclave edit` can raise that."
        )


async def _screen(house: House, salon: Salon, painting: Painting, text: str) -> None:
    """In every mode, since nobody waits for it, and no classifier reads a picture once it is posted."""
    if house.profiles.concierge is None:
        return
    try:
        found = await concierge.classify(house, salon, text)
    except ModelFailure as failure:
        await concierge.report_outage(house, salon, failure)
        if salon.server.rules.concierge == Mode.HOLD:
            raise
        return
    if concerns := objectionable(found, mature=salon.mature):
        reason = concierge.MINORS if Concern.MINORS in concerns else concierge.listed(concerns)
        whose = f" that <@{painting.account_id}> asked for" if painting.account_id else ""
        report = f"The Concierge stopped a {painting.genre}{whose}: {reason}."
        if Concern.MINORS in concerns or salon.server.rules.log_channel_id:
            async with house.db.transaction() as tx:
                await logbook.alert(house, tx, salon, report)
        raise SoireeError(f"The Concierge stopped it: {reason}.")
