"""The demo's provider."""

from bot.domain.request import Completion, Request
from bot.llm.listings import Listing
from bot.llm.painting import Painted
from bot.llm.profiles import Profile
from bot.llm.provider import LiteLLM


class OnDemand:
    """Imports litellm, which takes seconds, only if some profile names a model."""

    def __init__(self) -> None:
        self._loaded: LiteLLM | None = None

    @property
    def _provider(self) -> LiteLLM:
        self._loaded = self._loaded or LiteLLM()
        return self._loaded

    def describe(self, model: str) -> Listing | None:
        return self._provider.describe(model)

    async def complete(self, profile: Profile, request: Request) -> Completion:
        return await self._provider.complete(profile, request)

    async def paint(self, profile: Profile, prompt: str) -> Painted:
        return await self._provider.paint(profile, prompt)

    async def aclose(self) -> None:
        if self._loaded:
            await self._loaded.aclose()
