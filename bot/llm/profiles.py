"""Connection profiles: a model, the way to reach it, and what it costs."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from bot.domain.base import Noun, name_key
from bot.domain.errors import BrokenFile, SoireeError

from .destinations import destination
from .listings import Ceiling, Describe, Listing, unlisted
from .profile_tables import COURIER, IMAGE, Sampling, Table, read_tables

DEFAULT, UTILITY, CONCIERGE = "default", "utility", "concierge"
ASSUMED_CONTEXT_TOKENS = 16_000
COURIER_CONTEXT_TOKENS = 64_000
CLAUDE_CACHE_WRITE = 1.25
"""What Claude charges for a token that it caches, as a multiple of the input price."""

_VARIABLES = {
    DEFAULT: "SOIREE_MODEL",
    UTILITY: "SOIREE_UTILITY_MODEL",
    CONCIERGE: "SOIREE_CONCIERGE_MODEL",
    IMAGE: "SOIREE_IMAGE_MODEL",
}
_REASONING_TOKENS = {"none": 0, "minimal": 2048, "low": 2048, "medium": 4096, "high": 16_384}


class Profile(Noun):
    name: str
    model: str
    """As litellm names it, provider first."""
    api_base: str | None = Field(default=None, repr=False)
    """Kept out of the repr, since an address can hold a password."""
    api_key_env: str | None = None
    """The name of the variable that holds the key."""
    context_tokens: int = ASSUMED_CONTEXT_TOKENS
    max_reply_tokens: int | None = None
    """None: the Salon's reply length decides."""
    reasoning_tokens: int = 0
    """The output allowance that a thinking model needs on top of its reply."""
    sampling: Sampling = Sampling()
    timeout: float = 120
    vision: bool = False
    native_tools: bool = False
    """Whether it calls tools through its provider's API, rather than by writing the calls out."""
    input_usd_per_token: float | None = None
    output_usd_per_token: float | None = None
    ceilings: tuple[Ceiling, ...] = Field(default=(), repr=False)
    """Surcharges and long-context tiers. Only prices from litellm's list have them."""
    fallback: str | None = None
    mature: bool = False
    """The Concierge may route mature scenes to it."""
    by_courier: bool = False
    """A person carries each request to a model of their choice, so it cannot be called."""
    size: str | None = None
    quality: str | None = None
    usd_per_image: float | None = None
    """The operator's word."""
    listed_usd_per_image: float | None = None
    """The most that litellm's list allows for."""

    @property
    def provider(self) -> str:
        provider, slash, _ = self.model.partition("/")
        return provider if slash else ""

    @property
    def is_claude(self) -> bool:
        return "claude" in self.model.lower()

    @property
    def is_moderation_endpoint(self) -> bool:
        return self.provider == "openai" and "moderation" in self.model

    @property
    def destination(self) -> str:
        """Where words go, fit to follow "are sent to" in a consent notice."""
        if self.by_courier:
            return "whichever model a courier carries it to"
        return destination(self.provider, self.model, self.api_base)

    def worst_usd(self, prompt_tokens: int, completion_tokens: int) -> float | None:
        """The most that such a call can cost; None when the price is unknown."""
        if self.input_usd_per_token is None or self.output_usd_per_token is None:
            return None
        input_usd = self.input_usd_per_token * (CLAUDE_CACHE_WRITE if self.is_claude else 1)
        output_usd = self.output_usd_per_token
        for ceiling in self.ceilings:
            if prompt_tokens >= ceiling.from_prompt_tokens:
                input_usd, output_usd = max(input_usd, ceiling.input_usd), max(output_usd, ceiling.output_usd)
        return prompt_tokens * input_usd + completion_tokens * output_usd


def _carried(name: str, context_tokens: int | None = None) -> Profile:
    return Profile(name=name, model=COURIER, by_courier=True, context_tokens=context_tokens or COURIER_CONTEXT_TOKENS)


class Profiles:
    def __init__(self, profiles: Iterable[Profile]) -> None:
        self._by_key = {name_key(profile.name): profile for profile in profiles}
        self.image = self._by_key.pop(IMAGE, None)
        """It makes pictures, and can be neither a voice nor a fallback."""
        self.courier = self._by_key.setdefault(COURIER, _carried(COURIER))
        self.concierge = self._by_key.get(CONCIERGE)
        voices = [profile for profile in self._by_key.values() if profile is not self.concierge]
        self.names = [profile.name for profile in voices]
        """Those that a seat can have."""
        self.mature = next((profile for profile in voices if profile.mature), None)
        self.default = self._by_key.get(DEFAULT, self.courier)
        self.utility = self._by_key.get(UTILITY, None if self.default.by_courier else self.default)
        self._chains = {key: self._follow(profile) for key, profile in self._by_key.items()}

    def get(self, name: str | None) -> Profile:
        """The profile of that name, in any letter case; None is the default."""
        if profile := self._find(name):
            return profile
        raise SoireeError(f"There is no profile called “{name or '':.100}”. The profiles are: {', '.join(self.names)}.")

    def is_courier(self, name: str | None) -> bool:
        return bool((profile := self._find(name)) and profile.by_courier)

    def _find(self, name: str | None) -> Profile | None:
        return self.default if name is None or name_key(name) == DEFAULT else self._by_key.get(name_key(name))

    def chain(self, name: str | None) -> list[Profile]:
        """The profile, then its fallbacks in the order in which to try them."""
        return list(self._chains[name_key(self.get(name).name)])

    def _follow(self, first: Profile) -> list[Profile]:
        chain = [first]
        while (name := chain[-1].fallback) is not None:
            following = self._by_key.get(name_key(name))
            if following is None:
                raise SoireeError(
                    f"in [{chain[-1].name}], `fallback` names no profile. Use one of: {', '.join(self.names)}."
                )
            if following.by_courier:  # A GM picks that one, on the failure's notice.
                break
            if following in chain:
                loop = " → ".join(profile.name for profile in (*chain, following))
                raise SoireeError(f"the fallbacks go round in a loop ({loop}). Remove one `fallback`.")
            chain.append(following)
        return chain


def load_profiles(
    path: Path,
    model: str | None,
    utility_model: str | None,
    describe: Describe = unlisted,
    *,
    concierge_model: str | None = None,
    image_model: str | None = None,
) -> Profiles:
    """The profiles of the file, if there is one, together with those that the variables name."""
    tables = {name_key(name) if name_key(name) in _VARIABLES else name: t for name, t in read_tables(path).items()}
    from_variables = set()
    for name, named in ((IMAGE, image_model), (CONCIERGE, concierge_model), (UTILITY, utility_model), (DEFAULT, model)):
        table = tables.pop(name, None)
        if named and not (table and (table.model or table.transport == COURIER)):
            table = (table or Table()).model_copy(update={"model": named})
            from_variables.add(name)
        if table:
            tables = {name: table} | tables
    for name in (UTILITY, CONCIERGE):
        if name in tables and tables[name].transport == COURIER:
            raise BrokenFile(str(path), f"[{name}] cannot go by Courier. Give it a model, or remove it.")
    if UTILITY in tables and DEFAULT in tables and tables[DEFAULT].model and not tables[UTILITY].model:
        # The staff then use the voice, so they need its address and key too.
        changes = {key: value for key, value in tables[UTILITY] if value is not None}
        tables[UTILITY] = tables[DEFAULT].model_copy(update={"fallback": None} | changes)

    profiles = []
    for name, table in tables.items():
        if table.transport == COURIER:
            profiles.append(_carried(name, table.context_tokens))
            continue
        if not table.model:
            otherwise = f", or set {_VARIABLES[name]}" if name in _VARIABLES else ""
            raise BrokenFile(str(path), f'[{name}] names no model. Add a line like model = "provider/name"{otherwise}.')
        if (listing := describe(table.model)) is None:
            cause = (
                "names no provider that litellm knows. Put the provider first, as in anthropic/NAME, "
                "ollama/NAME, or openai/NAME for any OpenAI-compatible server."
            )
            if name in from_variables:
                raise SoireeError(f"{_VARIABLES[name]} {cause}")
            raise BrokenFile(str(path), f"in [{name}], `model` {cause}")
        profile = _profile(name, table, _full_name(table.model, listing.provider), listing)
        if (profile.max_reply_tokens or 0) + profile.reasoning_tokens >= profile.context_tokens:
            raise BrokenFile(
                str(path),
                f"in [{name}], `max_reply_tokens` and `reasoning_tokens` leave no room for the story in a context "
                f"of {profile.context_tokens} tokens. Lower them, or raise `context_tokens`.",
            )
        profiles.append(profile)
    try:
        return Profiles(profiles)
    except SoireeError as error:
        raise BrokenFile(str(path), str(error)) from None


def names_model(path: Path, profile: str) -> bool:
    """Whether the file itself gives that profile a model, or the Courier."""
    tables = read_tables(path).items()
    return any(name_key(name) == profile and (table.model or table.transport == COURIER) for name, table in tables)


def _full_name(model: str, provider: str) -> str:
    if provider and not model.startswith(f"{provider}/"):
        model = f"{provider}/{model}"
    # litellm's `ollama/` flattens the conversation into one prompt.
    return model.replace("ollama/", "ollama_chat/", 1) if model.startswith("ollama/") else model


def _profile(name: str, table: Table, model: str, listing: Listing) -> Profile:
    context_tokens = listing.context_tokens or ASSUMED_CONTEXT_TOKENS
    if model.startswith("ollama_chat/"):
        # Ollama sets memory aside for the whole context, and a model's full length rarely fits.
        context_tokens = min(context_tokens, ASSUMED_CONTEXT_TOKENS)
    context_tokens = table.context_tokens or context_tokens

    effort = table.reasoning_effort or ("medium" if listing.thinks else "none")
    reasoning_tokens = _REASONING_TOKENS["low" if effort == "none" and listing.always_thinks else effort]
    profile = Profile(
        name=name,
        model=model,
        api_base=str(table.api_base).rstrip("/") if table.api_base else None,
        context_tokens=context_tokens,
        reasoning_tokens=min(reasoning_tokens, context_tokens // 4),
        sampling=Sampling(**table.model_dump(include=set(Sampling.model_fields))),
        vision=listing.vision,
        native_tools=listing.native_tools,
        input_usd_per_token=listing.input_usd_per_token,
        output_usd_per_token=listing.output_usd_per_token,
        ceilings=listing.ceilings,
        listed_usd_per_image=listing.usd_per_image,
    )
    written = table.model_dump(
        include={
            "api_key_env",
            "max_reply_tokens",
            "reasoning_tokens",
            "timeout",
            "vision",
            "native_tools",
            "fallback",
            "mature",
            "size",
            "quality",
            "usd_per_image",
        },
        exclude_none=True,
    )
    if table.input_usd_per_million is not None and table.output_usd_per_million is not None:
        written |= {
            "input_usd_per_token": table.input_usd_per_million / 1e6,
            "output_usd_per_token": table.output_usd_per_million / 1e6,
            "ceilings": (),
        }
    return profile.model_copy(update=written)
