"""Works out from an exception why a model call failed, and says it in Soirée's own words.

litellm's own classes mislead (a refused connection and a garbled answer are both "internal server errors"),
so this reads the exceptions behind them.
"""

import math
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from .failures import Fault, ModelFailure
from .profiles import Profile

_FILTERED = re.compile(r"content[_ ](management )?(filter|policy)|requires moderation|flagged (for|as)", re.I)
_TOO_LONG = re.compile(
    r"context[_ ](length|size|window|limit|overflow)|maximum (model|prompt|input) length|(prompt|input) (is )?too long"
    r"|request too large",
    re.I,
)
_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credits|balance|funds)|credit balance|billing_(hard_limit|not_active)|API usage limits"
    r"|spend(ing)?[_ ]limit|key limit exceeded|per[- ]?day",
    re.I,
)
_BAD_KEY = re.compile(r"api[_ ]key not valid|api_key_invalid|(incorrect|invalid|missing)( \w+)? api[_ ]key", re.I)
_NO_MODEL = re.compile(r"model_not_found|not a valid model|invalid[_ ]model|model not exist", re.I)
_NO_TOOLS = re.compile(
    r"(not|that) support (tool|function)|(tools?|tool use|(tool|function) calling) (is |are )?not supported"
    r"|enable-auto-tool-choice|tools param requires",
    re.I,
)
_NO_MEMORY = re.compile(r"requires more system memory", re.I)


def garbled(profile: Profile) -> ModelFailure:
    return _failure(
        profile,
        Fault.BUSY,
        "sent an answer that could not be read. Try again; if it keeps happening, the operator should check the "
        "server's address.",
        billed=True,
    )


def refused(profile: Profile, *, billed: bool) -> ModelFailure:
    return _failure(
        profile,
        Fault.REFUSED,
        "declined to write this. Reword or delete the last lines, or seat the character with another profile.",
        billed=billed,
    )


def diagnose(profile: Profile, error: Exception) -> ModelFailure:
    causes = _causes(error)
    # By name, since the HTTP libraries are litellm's choice.
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    response = next((getattr(c, "response", None) for c in causes if "HTTPStatusError" in type(c).__name__), None)
    status = response.status_code if response is not None else getattr(error, "status_code", None) or 500
    said = " ".join(f"{getattr(cause, 'message', cause)} {getattr(cause, 'code', '')}" for cause in causes)

    if kinds & {"ConnectError", "ConnectTimeout", "ProxyError"}:
        advice = "could not be reached. Try again; if it lasts, the operator should check that its server is running."
        return _failure(profile, Fault.BUSY, advice)
    if kinds & {"InvalidURL", "UnsupportedProtocol"}:
        advice = (
            "has an address that cannot be used. The operator should write it in full, starting with http or https."
        )
        return _failure(profile, Fault.SET_UP, advice)
    if kinds & {"TimeoutError", "TimeoutException"} or status in (408, 504, 524):
        advice = "took too long to answer. Try again; if it is always this slow, the operator can raise its `timeout`."
        return _failure(profile, Fault.TIMEOUT, advice, billed=True)
    if "TransportError" in kinds:
        return _failure(profile, Fault.BUSY, "hung up before it had answered. Try again.", billed=True)
    if "ImportError" in kinds:
        advice = "needs a package that is not installed. The operator will find it on litellm's page for the provider."
        return _failure(profile, Fault.SET_UP, advice)

    if "ContentPolicyViolationError" in kinds or (status in (400, 403) and _FILTERED.search(said)):
        return refused(profile, billed=False)
    if status == 402 or _out_of_credit(said):
        advice = "has used up its credit or quota. The operator should top it up, or wait until the provider renews it."
        return _failure(profile, Fault.SET_UP, advice)
    if status in (401, 403) or "AuthenticationError" in kinds or _BAD_KEY.search(said):
        advice = f"has no key that the provider accepts. The operator should check {_key_place(profile)}."
        return _failure(profile, Fault.SET_UP, advice)
    if status == 413 or "ContextWindowExceededError" in kinds or _TOO_LONG.search(said):
        advice = (
            "cannot read this much at once. The operator should lower its `context_tokens` to what it really takes."
        )
        return _failure(profile, Fault.TOO_LONG, advice)
    if _NO_TOOLS.search(said):
        advice = "cannot call tools through its server. The operator should set its `native_tools` to false."
        return _failure(profile, Fault.SET_UP, advice)
    if status in (404, 405) or 300 <= status < 400 or _NO_MODEL.search(said):
        advice = "was not found. The operator should check its name and its server's address (most end in /v1)."
        return _failure(profile, Fault.SET_UP, advice)
    if _NO_MEMORY.search(said):
        advice = "does not fit in its server's memory. The operator should lower `context_tokens` or use a smaller one."
        return _failure(profile, Fault.SET_UP, advice)
    if status in (409, 429) or (status >= 500 and response is not None) or status > 500:
        advice = f"is busy or out of order (HTTP {status}). Try again in a moment."
        # With no failed response, the error came inside a successful one: the model broke off partway.
        billed = response is None and status > 500
        return _failure(profile, Fault.BUSY, advice, retry_after=_retry_after(response), billed=billed)
    if 400 <= status < 500:
        advice = f"would not take this request (HTTP {status}). The operator should check its sampling and `vision`."
        return _failure(profile, Fault.REJECTED, advice)
    return garbled(profile)


def _failure(
    profile: Profile, fault: Fault, advice: str, *, retry_after: float | None = None, billed: bool = False
) -> ModelFailure:
    text = f"The model of the profile “{profile.name}” {advice}"
    return ModelFailure(fault, text, retry_after=retry_after, billed=billed)


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while (behind := causes[-1].__cause__ or causes[-1].__context__) is not None and behind not in causes:
        causes.append(behind)
    return causes


def _out_of_credit(said: str) -> bool:
    # Gemini words its limit per minute exactly as OpenAI words an empty account.
    return bool(_NO_CREDIT.search(said)) or ("exceeded your current quota" in said and "PerMinute" not in said)


def _key_place(profile: Profile) -> str:
    if profile.api_key_env:
        return profile.api_key_env
    return "its `api_key_env`, which a profile with its own address needs" if profile.api_base else "the key in .env"


def _retry_after(response: Any) -> float | None:
    header = "" if response is None else response.headers.get("retry-after", "")
    try:
        seconds = float(header)
    except ValueError:
        try:
            moment = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return None
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return max(seconds, 0) if math.isfinite(seconds) else None
