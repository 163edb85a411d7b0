"""Turns a request into litellm's arguments, and litellm's response into a completion."""

import base64
import json
import os
from typing import Any

from bot.domain.request import Completion, Message, Request, ToolCall, Usage

from .destinations import redirections
from .diagnosis import garbled, refused
from .failures import Fault, ModelFailure
from .profiles import CLAUDE_CACHE_WRITE, Profile
from .written_calls import read_arguments

NO_KEY = "no-key"
"""Clients insist on a key even for servers that want none."""
_MOST_CACHE_MARKS = 4
_OPEN_MODEL_SAMPLERS = {"min_p", "repetition_penalty", "repeat_penalty"}
# An address is part of the ordinary set-up of these, and their credentials are not one plain key.
_CLOUDS = {"azure", "azure_ai", "bedrock", "vertex_ai"}
# Where providers put the reasoning that they want back with a call: on the message, and on the call itself.
_THOUGHTS = {"thinking_blocks", "reasoning_content", "reasoning_details", "reasoning_items"}
_SIGNATURES = {"provider_specific_fields", "extra_content"}


def access(profile: Profile) -> dict[str, Any]:
    """What any kind of call needs to reach the model."""
    call: dict[str, Any] = {"model": profile.model, "timeout": profile.timeout, "max_retries": 0}
    if profile.api_base:
        call["api_base"] = profile.api_base
    if key := _key(profile):
        call["api_key"] = key
    return call


def moderation(profile: Profile, request: Request) -> dict[str, Any]:
    # For this kind of call litellm ignores its own variable, and would send the words to OpenAI after all.
    redirected = {"api_base": addresses[-1]} if (addresses := redirections(profile.provider)) else {}
    return redirected | access(profile) | {"input": request.messages[-1].text}


def arguments(profile: Profile, request: Request) -> dict[str, Any]:
    steady = [place for place, message in enumerate(request.messages) if message.ends_steady_part and message.text]
    marked = steady[-_MOST_CACHE_MARKS:] if profile.is_claude else []
    call: dict[str, Any] = {
        **access(profile),
        "messages": [_message(profile, message, place in marked) for place, message in enumerate(request.messages)],
        "max_tokens": request.max_tokens,
        "drop_params": True,
        **_sampling(profile),
    }
    if profile.provider == "ollama_chat":
        # Without it Ollama assumes a few thousand tokens, and silently drops the oldest messages.
        call["num_ctx"] = profile.context_tokens
    if profile.provider == "openai" and profile.sampling.reasoning_effort and not profile.ceilings:
        # litellm would drop it for a model that it does not list.
        call["allowed_openai_params"] = ["reasoning_effort"]
    if request.tools:
        call["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in request.tools]
        if not profile.ceilings:
            call.setdefault("allowed_openai_params", []).append("tools")
    if request.json_schema is not None:
        schema = {"name": "answer", "schema": request.json_schema}
        call["response_format"] = {"type": "json_schema", "json_schema": schema}
    return call


def _sampling(profile: Profile) -> dict[str, Any]:
    # `drop_params` covers only OpenAI's own settings. Others are passed on, and these three providers refuse them.
    lacking = set()
    if profile.provider in ("anthropic", "gemini"):
        lacking = _OPEN_MODEL_SAMPLERS
    elif profile.provider == "openai" and profile.ceilings:
        lacking = _OPEN_MODEL_SAMPLERS | {"top_k"}
    return profile.sampling.model_dump(exclude_none=True, exclude=lacking)


def _message(profile: Profile, message: Message, marked: bool) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": _content(message, profile.vision, marked)}
    if message.tool_call_id is not None:
        sent["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        # A fallback would refuse another model's signatures.
        thoughts = message.thoughts if message.thoughts and message.thoughts["model"] == profile.model else {}
        sent |= thoughts.get("message", {})
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments or {}, ensure_ascii=False)},
                **thoughts.get("calls", {}).get(call.id, {}),
            }
            for call in message.tool_calls
        ]
    return sent


def _content(message: Message, vision: bool, marked: bool) -> str | list[dict[str, Any]]:
    images = message.images if vision else ()
    if not images and not marked:
        return message.text
    parts: list[dict[str, Any]] = [
        {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(image).decode()}"}}
        for image in images
    ]
    if message.text:
        parts.append({"type": "text", "text": message.text})
    if marked:
        parts[-1]["cache_control"] = {"type": "ephemeral"}
    return parts


def _key(profile: Profile) -> str | None:
    """None leaves it to litellm's own variables."""
    if profile.api_key_env:
        if key := os.environ.get(profile.api_key_env):
            return key
        raise ModelFailure(
            Fault.SET_UP,
            f"The profile “{profile.name}” takes its key from {profile.api_key_env}, which is not set. "
            "The operator should add it to .env and restart Soirée.",
        )
    if profile.api_base and profile.provider not in _CLOUDS:
        # Otherwise litellm would hand the key for OpenAI, say, to somebody else's server.
        return NO_KEY
    if profile.provider == "openai" and not os.environ.get("OPENAI_API_KEY") and redirections("openai"):
        return NO_KEY
    return None


def completion(profile: Profile, response: Any) -> Completion:
    if not response.choices:
        raise garbled(profile)
    choice = response.choices[0]
    message = choice.message
    refusal = getattr(message, "refusal", None) or (message.provider_specific_fields or {}).get("refusal")
    if refusal or choice.finish_reason == "content_filter":
        raise refused(profile, billed=True)
    calls = _calls(message)
    return Completion(
        text=message.content or "",
        cut_off=choice.finish_reason == "length",
        usage=_usage(profile, response),
        tool_calls=tuple(
            ToolCall(id=key, name=call.function.name or "", arguments=read_arguments(call.function.arguments or "{}"))
            for key, call in calls.items()
        ),
        thoughts=_thoughts(profile, message, calls) if calls else None,
    )


def _calls(message: Any) -> dict[str, Any]:
    """By an id of its own for each, which small servers do not always give."""
    calls: dict[str, Any] = {}
    for call in message.tool_calls or ():
        # litellm appends Gemini's signature, which the call's own fields hold too.
        key = (call.id or "").partition("__thought__")[0]
        calls[key if key and key not in calls else f"{key}call{len(calls)}"] = call
    return calls


def _thoughts(profile: Profile, message: Any, calls: dict[str, Any]) -> dict[str, Any] | None:
    fields = (message.provider_specific_fields or {}) | message.model_dump(exclude_none=True)
    reasoning = {name: value for name, value in fields.items() if name in _THOUGHTS and value}
    if "thinking_blocks" in reasoning:
        reasoning.pop("reasoning_content", None)  # The same words, unsigned.
    signatures = {key: call.model_dump(include=_SIGNATURES, exclude_none=True) for key, call in calls.items()}
    if not reasoning and not any(signatures.values()):
        return None
    return {"model": profile.model, "message": reasoning, "calls": signatures}


def _usage(profile: Profile, response: Any) -> Usage | None:
    usage = getattr(response, "usage", None)
    # litellm fills in zeros when the server says nothing, and no real prompt is empty.
    if usage is None or (usage.prompt_tokens or 0) <= 0:
        return None
    prompt, said = usage.prompt_tokens, max(usage.completion_tokens or 0, 0)
    cached = getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0
    # litellm's figure knows about cache discounts and OpenRouter's own bill. Its 0 means "unknown".
    usd = response._hidden_params.get("response_cost") or None
    input_usd, output_usd = profile.input_usd_per_token, profile.output_usd_per_token
    if input_usd is not None and output_usd is not None and (usd is None or not profile.ceilings):
        written = getattr(usage, "cache_creation_input_tokens", None) or 0
        usd = (prompt + written * (CLAUDE_CACHE_WRITE - 1)) * input_usd + said * output_usd
    return Usage(prompt_tokens=prompt, cached_tokens=min(max(cached, 0), prompt), completion_tokens=said, usd=usd)
