"""What a model is asked, and what it answers."""

from typing import Any, Literal

from .base import Noun

PASS = "[NOTHING TO ADD]"
PICTURE_TOKENS = 1200


def estimate_tokens(text: str) -> int:
    """Three bytes to the token: a little high for English, about right for Chinese."""
    return len(text.encode()) // 3 + 4


def clip(text: str, tokens: int) -> str:
    """As much of the start as is estimated to fit."""
    encoded = text.encode()
    return text if len(encoded) <= 3 * tokens else encoded[: max(3 * tokens - 3, 0)].decode(errors="ignore") + "…"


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

    @property
    def estimated_tokens(self) -> int:
        """The reply included."""
        return self.max_tokens + sum(estimate_tokens(m.text) + PICTURE_TOKENS * len(m.images) for m in self.messages)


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
