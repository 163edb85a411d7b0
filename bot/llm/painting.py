"""Asking an image model for one picture, and bringing it home."""

import asyncio
import base64
import re
from typing import Any, NamedTuple

from yarl import URL

from bot.domain.request import Usage

from . import fetching
from .destinations import redirections
from .diagnosis import diagnose
from .exchange import access
from .failures import Fault, ModelFailure
from .profiles import Profile

TOKENS = 4000
"""What a picture counts as against a cap on tokens. Most image models count none."""
ASSUMED_USD = 0.25
"""For a model with no known price: about the dearest picture that the large providers sell."""
LARGEST = 25 << 20

_FILTERED = re.compile(r"moderation[_ ]blocked|safety system|nsfw|content[_ ]moderat", re.I)


class Painted(NamedTuple):
    image: bytes
    """As the provider sent it, so not yet known to be a picture."""
    usd: float | None = None
    """What litellm makes of the bill."""


def worst_case(profile: Profile) -> Usage:
    known = (usd for usd in (profile.usd_per_image, profile.listed_usd_per_image) if usd is not None)
    return Usage(prompt_tokens=0, completion_tokens=TOKENS, usd=next(known, ASSUMED_USD))


def cost(profile: Profile, painted: Painted) -> Usage:
    """The operator's own price comes first."""
    worst = worst_case(profile)
    return worst.model_copy(update={"usd": painted.usd}) if painted.usd and profile.usd_per_image is None else worst


def arguments(profile: Profile, prompt: str) -> dict[str, Any]:
    # Given outright, so that the words go where the Host has said, whichever variables litellm reads for images.
    redirected = {"api_base": addresses[-1]} if (addresses := redirections(profile.provider)) else {}
    chosen = profile.model_dump(include={"size", "quality"}, exclude_none=True)
    return redirected | access(profile) | chosen | {"prompt": prompt, "drop_params": True}


async def collect(profile: Profile, response: Any, api_base: str | None) -> Painted:
    if not (first := next((each for each in response.data or () if each.b64_json or each.url), None)):
        raise _declined(profile, billed=True)
    if encoded := first.b64_json or (first.url.startswith("data:") and first.url):
        if len(encoded) > LARGEST * 4 // 3:
            raise _oversized(profile)
        image = await asyncio.to_thread(base64.b64decode, encoded.rpartition(",")[2])
    else:
        image = await _download(profile, URL(first.url), URL(api_base or ""))
    return Painted(image, response._hidden_params.get("response_cost"))


async def _download(profile: Profile, url: URL, own: URL) -> bytes:
    try:
        image = await fetching.fetch(url, own, LARGEST)
    except fetching.OutOfBounds:
        advice = "answered with an address that is neither on its own server nor public and https."
        raise _failure(profile, Fault.SET_UP, f"{advice} The operator should check that server.") from None
    if image is None:
        raise _failure(profile, Fault.BUSY, "made a picture that could not be fetched. Try again.")
    if len(image) > LARGEST:
        raise _oversized(profile)
    return image


def explain(profile: Profile, error: Exception) -> ModelFailure:
    """The advice for a voice does not all fit a picture."""
    # Gemini charges for most answers that hold no picture, which litellm raises as errors of the request.
    if getattr(error, "billed_answer", None) is not None:
        return _declined(profile, billed=True)
    failure = diagnose(profile, error)
    if failure.fault == Fault.REFUSED or (failure.fault != Fault.BUSY and _FILTERED.search(str(error))):
        return _declined(profile, billed=failure.billed)
    if failure.fault in (Fault.REJECTED, Fault.TOO_LONG):
        advice = (
            "would not take the request. The operator should check that it makes images, at that `size` and `quality`."
        )
        return _failure(profile, Fault.REJECTED, advice, billed=False)
    return failure


def _declined(profile: Profile, *, billed: bool) -> ModelFailure:
    return _failure(profile, Fault.REFUSED, "declined to make it. Describe it another way.", billed=billed)


def _oversized(profile: Profile) -> ModelFailure:
    advice = f"sent more than {LARGEST >> 20} MB. The operator should give the profile a smaller `size`."
    return _failure(profile, Fault.REJECTED, advice)


def _failure(profile: Profile, fault: Fault, advice: str, *, billed: bool = True) -> ModelFailure:
    return ModelFailure(fault, f"The model of the profile “{profile.name}” {advice}", billed=billed)
