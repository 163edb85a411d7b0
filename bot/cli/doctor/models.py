"""Each profile, and the embedding model."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.domain.errors import SoireeError
from bot.domain.salon import Salon
from bot.llm.exchange import access
from bot.llm.profiles import Profile, Profiles
from bot.llm.provider import LiteLLM, Provider
from bot.memory.recall import LocalModel

from ..offers import OFFERS
from ..settings import NO_MODEL, Settings
from ..wiring import try_profile
from .findings import Finding, Grade


async def check(settings: Settings, running: Sequence[Salon], *, calls: bool) -> AsyncIterator[Finding]:
    async with aclosing(LiteLLM()) as provider:
        try:
            profiles = settings.profiles(provider.describe)
        except SoireeError as error:
            yield Finding(Grade.FAIL, "Profiles", str(error))
            return
        for finding in await each_profile(settings, profiles, provider if calls else None) + seats(profiles, running):
            yield finding


async def each_profile(settings: Settings, profiles: Profiles, provider: Provider | None) -> list[Finding]:
    """With no provider, none is tried."""
    every = filter(None, (*map(profiles.get, profiles.names), profiles.concierge))
    found = await asyncio.gather(*(_profile(settings, each, provider) for each in every if not each.by_courier))
    if profiles.image:
        found.append(_painter(profiles.image))
    if profiles.default.by_courier:
        found.append(Finding(Grade.OK, "Voices", "They go by Courier. SOIREE_MODEL would name a model."))
    if profiles.utility is None:
        found.append(Finding(Grade.WARN, "Staff", "No summaries or memories are written. Set SOIREE_UTILITY_MODEL."))
    return found


async def _profile(settings: Settings, profile: Profile, provider: Provider | None) -> Finding:
    subject = f"Profile {profile.name}"
    if provider:
        try:
            # On a ledger of its own, since a running bot holds the house's.
            with TemporaryDirectory(prefix="soiree-doctor-") as books:
                await try_profile(settings.model_copy(update={"home": Path(books)}), provider, profile)
        except SoireeError as error:
            return Finding(Grade.FAIL, subject, str(error))
    elif lack := _keyless(profile):
        return lack
    text = f"{profile.model} {'answers' if provider else 'was not tried'}. Words go to {profile.destination}."
    if settings.daily_usd and profile.worst_usd(1, 1) is None:
        text += " Its price is unknown, so SOIREE_DAILY_USD may not hold it."
    return Finding(Grade.OK, subject, text)


def _painter(profile: Profile) -> Finding:
    text = f"{profile.model} was not tried, since a picture costs too much."
    return _keyless(profile) or Finding(Grade.OK, f"Profile {profile.name}", text)


def _keyless(profile: Profile) -> Finding | None:
    """As far as can be told without a call."""
    subject = f"Profile {profile.name}"
    try:
        has_key = "api_key" in access(profile)
    except SoireeError as error:
        return Finding(Grade.FAIL, subject, str(error))
    variable = next((each.key_variable for each in OFFERS if each.prefix == profile.provider), None)
    if variable and not (has_key or os.environ.get(variable)):
        return Finding(Grade.WARN, subject, f"{profile.model} seems to have no key. Set {variable} in .env.")
    return None


def seats(profiles: Profiles, running: Sequence[Salon]) -> list[Finding]:
    """Those whose profile has since been taken out of the file."""
    found = []
    for salon in running:
        for seat in salon.cast:
            try:
                profiles.get(seat.profile)
            except SoireeError as error:
                text = f"{error} Put it back in profiles.toml, or have a GM use `/salon seat` with another."
                found.append(Finding(Grade.FAIL, f"A seat in Salon {salon.place.channel_id}", text))
    return found


def recall(settings: Settings) -> Finding:
    name = settings.embedding_model
    if name.lower() == NO_MODEL:
        return Finding(Grade.OK, "Recall", "It goes by words alone, since SOIREE_EMBEDDING_MODEL is none.")
    if LocalModel(name, settings.home / "models").is_at_hand():
        return Finding(Grade.OK, "Recall", f"It goes by words and by meaning, with {name}.")
    text = (
        f"It goes by words alone, since {name} is not downloaded or does not load. The bot fetches it while it runs. "
        "If this lasts, check SOIREE_EMBEDDING_MODEL, and that this machine reaches huggingface.co."
    )
    return Finding(Grade.WARN, "Recall", text)
