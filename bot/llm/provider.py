"""One attempt at one model call. Retries, fallbacks and budgets belong to the caller."""

import asyncio
import contextlib
import logging
import os
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol

from bot.domain.request import Completion, Message, Request

from . import classifier, exchange, painting
from .diagnosis import diagnose
from .failures import ModelFailure
from .listings import Listing, read_listing
from .profiles import Profile, Profiles

log = logging.getLogger(__name__)

# Without these, litellm reads a .env of its own choosing and downloads price lists, header lists and tokenizers.
_OFFLINE = {
    "LITELLM_MODE": "PRODUCTION",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
}


class Provider(Protocol):
    async def complete(self, profile: Profile, request: Request) -> Completion:
        """Raises ModelFailure."""

    async def paint(self, profile: Profile, prompt: str) -> painting.Painted:
        """Raises ModelFailure."""


class LiteLLM:
    """Making one imports litellm, which takes seconds."""

    def __init__(self) -> None:
        os.environ.update(_OFFLINE)
        import litellm

        litellm.suppress_debug_info = True
        litellm.disable_hf_tokenizer_download = True
        self._litellm: Any = litellm
        # It builds a report of each call for callbacks, of which there are none, and takes a tenth of a turn to do it.
        self._litellm.utils.dispatch_success_logging = lambda *_, **__: None
        _keep_secrets_out_of_logs()

    def describe(self, model: str) -> Listing | None:
        """Reads the bundled list directly: litellm's own look-ups ask Ollama, or start a sign-in, over the network."""
        known = self._litellm.model_cost
        provider, slash, name = model.partition("/")
        if not slash or provider not in self._litellm.provider_list:
            try:
                name, provider, _, _ = self._litellm.get_llm_provider(model)
            except Exception:
                return None
        family = provider.removesuffix("_chat")
        for key in (f"{provider}/{name}", f"{family}/{name}", name):
            # `openai/deepseek-chat` is somebody's own server, to which DeepSeek's prices do not apply.
            if known.get(key, {}).get("litellm_provider", "").startswith(family):
                return read_listing(provider, known[key])
        return Listing(provider=provider)

    async def complete(self, profile: Profile, request: Request) -> Completion:
        arguments = exchange.arguments(profile, request)
        self._introduce(profile)
        try:
            # litellm's timeout is for each read, which a server that drips white space never reaches.
            async with asyncio.timeout(profile.timeout):
                if profile.is_moderation_endpoint:
                    verdict = await self._litellm.amoderation(**exchange.moderation(profile, request))
                    return classifier.from_endpoint(verdict.results)
                response = await self._litellm.acompletion(**arguments)
            return exchange.completion(profile, response)
        except ModelFailure:
            raise
        except Exception as error:
            failure = diagnose(profile, error)
            log.debug("Profile %s: %s became “%s”", profile.name, type(error).__name__, failure.fault)
        # Raised out here so that it carries no trace of the provider's exception, which may quote a key or the story.
        raise failure

    async def paint(self, profile: Profile, prompt: str) -> painting.Painted:
        arguments = painting.arguments(profile, prompt)
        try:
            async with asyncio.timeout(profile.timeout):
                response = await _apart(partial(self._litellm.image_generation, **arguments))
                return await painting.collect(profile, response, arguments.get("api_base"))
        except ModelFailure:
            raise
        except Exception as error:
            failure = painting.explain(profile, error)
        raise failure  # Out here, for the same reason.

    async def warm_up(self, profiles: Profiles) -> None:
        """Has litellm load what it puts off until the first call. Nothing is sent."""
        from litellm.llms.custom_httpx.http_handler import get_ssl_configuration

        get_ssl_configuration()
        request = Request(messages=(Message(role="user", text="Hello"),), max_tokens=16)
        for profile in (each for each in map(profiles.get, profiles.names) if not each.by_courier):
            self._introduce(profile)
            if profile.provider == "ollama_chat":  # Only its answers are always counted here, which takes 40 MB.
                self._litellm.token_counter(text="Hello")
            # A profile that cannot work says why at its first real call.
            with contextlib.suppress(Exception):
                await self._litellm.acompletion(**exchange.arguments(profile, request), mock_response="Hello")

    async def aclose(self) -> None:
        await self._litellm.close_litellm_async_clients()
        self._litellm.in_memory_llm_clients_cache.flush_cache()

    def _introduce(self, profile: Profile) -> None:
        # About a model that is not in its list, litellm questions Ollama, and blocks the event loop meanwhile.
        # For any other, it searches its whole list for a price several times a call.
        if profile.provider == "ollama_chat" or (profile.provider == "openai" and not profile.ceilings):
            self._litellm.model_cost.setdefault(profile.model, {"litellm_provider": profile.provider, "mode": "chat"})


async def _apart(call: Callable[[], Any]) -> Any:
    """On a thread of its own, which a shutdown does not wait for.

    For most providers `aimage_generation` blocks a thread of the loop's small pool, and cannot be cancelled."""
    future = Future[Any]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="picture", daemon=True).start()
    return await asyncio.wrap_future(future)


def _keep_secrets_out_of_logs() -> None:
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy"):
        logging.getLogger(name).disabled = True
    # Below this level they log addresses, headers and whole requests.
    for name in ("openai", "httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.WARNING)
    # These quote the reply that litellm was copying.
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings")
    # And these, about litellm's own types, are only noise.
    warnings.filterwarnings("ignore", message=".*`ReadOnly` qualifier")
