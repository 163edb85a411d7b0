"""What a model is asked, and what it answers."""

import json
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


class Tool(Noun):
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON schema."""


class ToolCall(Noun):
    id: str
    name: str
    """As the model wrote it; empty when a written call names no tool."""
    arguments: dict[str, Any] | None
    """None when they could not be read as a JSON object."""


class Message(Noun):
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    images: tuple[bytes, ...] = ()
    """JPEG files."""
    ends_steady_part: bool = False
    """Everything up to here will open the next request too, so a provider may cache it."""
    tool_calls: tuple[ToolCall, ...] = ()
    """An assistant's. A message with the role "tool" must follow for each."""
    tool_call_id: str | None = None
    """The call that a tool's message answers."""
    thoughts: dict[str, Any] | None = None
    """Opaque: the signed reasoning that a provider wants back with its calls."""


class Request(Noun):
    messages: tuple[Message, ...]
    max_tokens: int
    json_schema: dict[str, Any] | None = None
    """Asks for structured output."""
    tools: tuple[Tool, ...] = ()

    @property
    def extra_bytes(self) -> int:
        """The size of all that is sent besides the messages' text and images."""
        extras: list[Any] = [self.json_schema, *(tool.model_dump() for tool in self.tools)]
        for message in self.messages:
            extras += [message.tool_call_id, message.thoughts, *(call.model_dump() for call in message.tool_calls)]
        return sum(len(json.dumps(extra)) for extra in extras if extra)

    @property
    def estimated_tokens(self) -> int:
        """The reply included."""
        messages = sum(estimate_tokens(m.text) + PICTURE_TOKENS * len(m.images) for m in self.messages)
        return self.max_tokens + messages + self.extra_bytes // 3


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
    tool_calls: tuple[ToolCall, ...] = ()
    thoughts: dict[str, Any] | None = None

    def as_message(self) -> Message:
        """What to send back, ahead of the tools' results."""
        return Message(role="assistant", text=self.text, tool_calls=self.tool_calls, thoughts=self.thoughts)
