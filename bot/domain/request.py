"""What a model is asked, and what it answers."""

from typing import Any, Literal

from .base import Noun

PASS = "[NOTHING TO ADD]"


class Message(Noun):
    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[bytes, ...] = ()
    """JPEG files."""
    ends_steady_part: bool = False
    """Everything up to here will open the next request too, so a provider may cache it."""


class Request(Noun):
    messages: tuple[Message, ...]
    max_tokens: int
    json_schema: dict[str, Any] | None = None
    """Asks for structured output."""


class Usage(Noun):
    prompt_tokens: int
    """Cached tokens included."""
    cached_tokens: int = 0
    completion_tokens: int
    usd: float | None = None
    """None when the price is unknown."""

    @property
    def uncached_tokens(self) -> int:
        return self.prompt_tokens - self.cached_tokens + self.completion_tokens


class Completion(Noun):
    text: str
    cut_off: bool = False
    usage: Usage | None = None
    """None when the provider reported none."""
