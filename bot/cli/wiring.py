"""Putting the house together."""

import gc
import logging
import os
from contextlib import AbstractAsyncContextManager, aclosing, nullcontext
from random import Random

import aiohttp
import discord

from bot.discord_io.client import Soiree
from bot.domain.errors import SoireeError
from bot.domain.request import Message, Request
from bot.domain.spending import Bill
from bot.llm.gate import Gate
from bot.llm.profiles import Profile
from bot.llm.provider import LiteLLM, Provider
from bot.memory.recall import LocalModel
from bot.prompting.wording import render
from bot.scenes.house import House
from bot.storage.journal import Journal

from . import chores
from .invitation import PERMISSIONS
from .lifetime import run_until_stopped, start_log, unfailingly_stoppable
from .safekeeping import keeper_of, open_house
from .settings import Settings, prepare_home

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    os.umask(0o077)
    prepare_home(settings)
    start_log(settings.log_level, as_json=settings.log_format == "json")
    run_until_stopped(_serve(settings))


async def _serve(settings: Settings) -> None:
    async with open_house(settings) as db, aclosing(LiteLLM()) as provider:
        profiles = settings.profiles(provider.describe)
        if profiles.default.by_courier:
            log.info("There is no default model, so replies go by Courier. SOIREE_MODEL names one.")
        await provider.warm_up(profiles)
        embedder = _start_embedder(settings)
        house = House(db, settings.home, profiles, provider, settings.caps, discord.utils.utcnow, Random(), embedder)
        house.journal = Journal(settings.home, settings.backups)
        async with Soiree(house, settings.servers, settings.proxy_bots) as client, _health(client, settings):
            with chores.on_schedule(house, keeper_of(settings)):
                await _connect(client, settings)


def _health(client: Soiree, settings: Settings) -> AbstractAsyncContextManager[None]:
    if not settings.health_port:
        return nullcontext()
    from .health import serving

    return serving(client, settings.home, settings.health_port)


def _start_embedder(settings: Settings) -> LocalModel | None:
    if settings.embedding_model.lower() == "none":
        return None
    embedder = LocalModel(settings.embedding_model, settings.home / "models")
    embedder.start()
    return embedder


async def _connect(client: Soiree, settings: Settings) -> None:
    assert settings.token, "the first run has seen to it"
    try:
        await client.login(settings.token.get_secret_value())
        # What start-up made lives for ever, and the collector would walk all of it again and again.
        gc.freeze()
        # A full collection stops every Salon for a tenth of a second, and by default a busy house has one in seconds.
        gc.set_threshold(10_000, 10, 100)
        log.info("Invite link: %s", discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS))
        await unfailingly_stoppable(client.connect())
    except discord.LoginFailure:
        raise SoireeError(
            f"Discord does not know DISCORD_TOKEN. Reset it on the application's Bot page, and put the new one in "
            f"{settings.env_file} or wherever you set it."
        ) from None
    except discord.PrivilegedIntentsRequired:
        raise SoireeError(
            "Turn on Message Content Intent, under Privileged Gateway Intents at "
            f"https://discord.com/developers/applications/{client.application_id}/bot, and start again."
        ) from None
    except (aiohttp.ClientError, OSError, discord.DiscordServerError, discord.GatewayNotFound):
        raise SoireeError("Discord could not be reached. Check this machine's connection, and start again.") from None
    except discord.HTTPException as error:
        if error.status != 429:
            raise
        raise SoireeError("Discord is turning this machine away for now (HTTP 429). Start again later.") from None


async def try_profile(settings: Settings, provider: Provider, profile: Profile) -> None:
    """One small call, through the gate like any other. Raises ModelFailure."""
    request = Request(messages=(Message(role="user", text=render("trial")),), max_tokens=16 + profile.reasoning_tokens)
    bill = Bill(purpose="trial", budgets=settings.caps.budgets(None, discord.utils.utcnow()))
    async with open_house(settings) as db:
        await Gate(db, provider, discord.utils.utcnow).call(profile, request, bill)
