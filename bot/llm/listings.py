"""What litellm's bundled list says about a model."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from bot.domain.base import Noun

_RATE = re.compile(
    r"(?P<side>input_cost_per_token|cache_creation_input_token_cost|output_cost_per_token|output_cost_per_reasoning_token)"
    r"(_above_(?P<thousands>\d+)k_tokens)?"
)
_PER_IMAGE = re.compile(r"(in|out)put_cost_per_image(_[\d.]+K?)?")
# The most that one picture comes to, where it is billed by the token or the pixel.
_IN_A_PICTURE = {
    "input_cost_per_token": 2000,
    "output_cost_per_token": 2000,
    "output_cost_per_image_token": 8000,
    "input_cost_per_pixel": 2048 * 1024,
    "output_cost_per_pixel": 2048 * 1024,
}


class Ceiling(Noun):
    """The most that a token can cost once the prompt is this long."""

    from_prompt_tokens: int = 0
    input_usd: float = 0
    output_usd: float = 0


class Listing(Noun):
    provider: str
    """litellm's prefix for it."""
    context_tokens: int | None = None
    vision: bool = False
    native_tools: bool = False
    thinks: bool = False
    """It reasons without being asked to."""
    always_thinks: bool = False
    """It reasons even when asked not to."""
    input_usd_per_token: float | None = None
    output_usd_per_token: float | None = None
    ceilings: tuple[Ceiling, ...] = ()
    usd_per_image: float | None = None
    """The most that a picture can cost."""


Describe = Callable[[str], Listing | None]
"""Looks a model up. None means that its name points to no provider."""


def unlisted(model: str) -> Listing:
    provider, slash, _ = model.partition("/")
    return Listing(provider=provider if slash else "")


def read_listing(provider: str, entry: Mapping[str, Any]) -> Listing:
    rates = next(iter(entry.get("tiered_pricing") or ()), entry)
    input_usd, output_usd = rates.get("input_cost_per_token"), rates.get("output_cost_per_token")
    # The list says 0 both for "free" and for "nobody knows".
    priced = bool(input_usd or output_usd)
    return Listing(
        provider=provider,
        context_tokens=entry.get("max_input_tokens") or None,
        vision=bool(entry.get("supports_vision")),
        native_tools=bool(entry.get("supports_function_calling")),
        thinks=_thinks(entry),
        always_thinks=bool(entry.get("thinking_always_on")),
        input_usd_per_token=(input_usd or 0) if priced else None,
        output_usd_per_token=(output_usd or 0) if priced else None,
        ceilings=_ceilings(entry) if priced else (),
        usd_per_image=_usd_per_image(entry) if entry.get("mode") == "image_generation" else None,
    )


def _usd_per_image(entry: Mapping[str, Any]) -> float | None:
    metered = sum((entry.get(key) or 0) * most for key, most in _IN_A_PICTURE.items())
    return max([metered, *(usd or 0 for key, usd in entry.items() if _PER_IMAGE.fullmatch(key))]) or None


def _thinks(entry: Mapping[str, Any]) -> bool:
    if entry.get("thinking_always_on") or entry.get("thinking_on_by_default"):
        return True
    if entry.get("litellm_provider") == "anthropic":
        return False
    return bool(entry.get("supports_reasoning")) and entry.get("default_reasoning_effort") != "none"


def _ceilings(entry: Mapping[str, Any]) -> tuple[Ceiling, ...]:
    # An account that is tied to a region pays a little more, and nothing in a request shows that.
    regional = [value for key, value in entry.items() if key.startswith("regional_") and "multiplier" in key]
    uplift = max(1, (entry.get("provider_specific_entry") or {}).get("us", 1), *regional)
    tiers = [(0, entry), *((int(tier.get("range", [0])[0]), tier) for tier in entry.get("tiered_pricing") or ())]
    return tuple(
        Ceiling(
            from_prompt_tokens=1000 * int(rate["thousands"]) if rate["thousands"] else start,
            input_usd=0 if rate["side"].startswith("output") else usd * uplift,
            output_usd=usd * uplift if rate["side"].startswith("output") else 0,
        )
        for start, tier in tiers
        for key, usd in tier.items()
        if usd and (rate := _RATE.fullmatch(key))
    )
