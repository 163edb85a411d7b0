"""The first run: asks for what is missing, tries each answer, and saves it."""

import asyncio
import os
import sys
from collections.abc import Callable, Coroutine
from dataclasses import dataclass

import typer
from dotenv import set_key
from pydantic import SecretStr

from bot.domain.errors import BrokenFile, SoireeError
from bot.llm.profiles import CONCIERGE, DEFAULT, UTILITY, Profile, names_model
from bot.llm.provider import LiteLLM, Provider

from .invitation import Application, look_up_application
from .offers import MODERATION_ENDPOINT, OFFERS, Offer
from .questions import ask, ask_access, ask_model, ask_secret, choose_classifier, choose_offer
from .settings import NO_MODEL, Settings, prepare_home

TryProfile = Callable[[Settings, Provider, Profile], Coroutine[None, None, None]]
LookUp = Callable[[str], Coroutine[None, None, Application]]


async def _through_the_gate(settings: Settings, provider: Provider, profile: Profile) -> None:
    # The wiring imports the whole bot, this module's caller included.
    from .wiring import try_profile

    await try_profile(settings, provider, profile)


def wants_demo(settings: Settings) -> bool:
    """Offers it to someone at a terminal who has no token yet."""
    if settings.token or not _at_terminal():
        return False
    typer.echo("There is no Discord token yet. The demo needs none: it plays a ready scene in your browser.")
    return typer.confirm("Try the demo first? (No sets up the bot.)", default=True)


def complete_settings(
    settings: Settings, *, try_profile: TryProfile = _through_the_gate, look_up: LookUp = look_up_application
) -> Settings:
    """Returns settings with a token. It runs an event loop of its own, so call it outside any other."""
    has_voice = settings.chose_voice or names_model(settings.profiles_file, DEFAULT)
    # With nobody to ask, no model means the Courier.
    if settings.token and (has_voice or not _at_terminal()):
        return settings
    if not _at_terminal():
        raise SoireeError(
            "Soirée cannot start without DISCORD_TOKEN, the token from your application's Bot page in Discord's "
            f"developer portal. Write DISCORD_TOKEN=... in {settings.env_file}, or set it in the environment. "
            "Or start `soiree run` at a terminal, and it will ask.\n"
            "To try Soirée with no token, use `soiree demo`."
        )

    prepare_home(settings)
    typer.echo(f"Welcome to Soirée. Your answers are tried, then saved in {settings.env_file}. Ctrl+C stops.")
    with asyncio.Runner() as runner:
        interview = _Interview(settings, runner, try_profile, look_up, dict(os.environ))
        application = interview.settle_token()
        if not has_voice:
            interview.settle_models()
    typer.echo(f"\nInvite {application.name} to your server:\n  {application.invite_link}")
    state = "is on" if application.reads_messages else "is OFF, and Soirée cannot connect without it"
    typer.echo(
        f"The Message Content Intent switch {state}. It is under Privileged Gateway Intents:\n  {application.bot_page}"
    )
    if not application.reads_messages:
        ask("Turn it on, save the change, then press Enter", default="")
    return interview.settings


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


@dataclass
class _Interview:
    settings: Settings
    runner: asyncio.Runner
    try_profile: TryProfile
    look_up: LookUp
    environment: dict[str, str]
    """As it was before any answer."""

    def settle_token(self) -> Application:
        token = self.settings.token.get_secret_value() if self.settings.token else None
        while True:
            if token is None:
                typer.echo("\nCreate an application at https://discord.com/developers/applications, then open Bot.")
                token = ask_secret("Bot token")
            try:
                application = self.runner.run(self.look_up(token))
            except SoireeError as error:
                typer.echo(str(error))
                token = None
                continue
            self._save({"DISCORD_TOKEN": token})
            self.settings = self.settings.model_copy(update={"token": SecretStr(token)})
            typer.echo(f"That is the token of {application.name}.")
            return application

    def settle_models(self) -> None:
        if offer := choose_offer(OFFERS[0]):
            typer.echo("\nLoading the list of models, which takes a few seconds.")
            provider = LiteLLM()
            try:
                offer = self._settle_voice(provider, offer)
                if offer and not self.settings.utility_model and not names_model(self.settings.profiles_file, UTILITY):
                    self._settle_staff(provider, offer)
                if (
                    offer
                    and not self.settings.concierge_model
                    and not names_model(self.settings.profiles_file, CONCIERGE)
                ):
                    self._settle_concierge(provider)
            finally:
                self.runner.run(provider.aclose())
        if offer is None:
            self._save({"SOIREE_MODEL": NO_MODEL})
            self.settings = self.settings.model_copy(update={"model": None})
            typer.echo(f"The Courier it is. To be asked again, remove SOIREE_MODEL from {self.settings.env_file}.")

    def _settle_voice(self, provider: LiteLLM, offer: Offer) -> Offer | None:
        """None if, after a failure, the operator turns to the Courier."""
        access = dict[str, str]()
        while True:
            access = ask_access(offer, access, self.environment)
            model = ask_model("Model that voices the characters", offer, offer.voice)
            os.environ.update(access)
            if self._works(provider, DEFAULT, self.settings.model_copy(update={"model": model})):
                self._save(access | {"SOIREE_MODEL": model})
                return offer
            # An address left behind would redirect the next provider's key.
            for name in access:
                del os.environ[name]
            os.environ.update({name: self.environment[name] for name in access if name in self.environment})
            if (following := choose_offer(offer)) is None:
                return None
            if following is not offer:
                offer, access = following, {}

    def _settle_staff(self, provider: LiteLLM, offer: Offer) -> None:
        voice = self.settings.model
        suggestion = offer.staff or voice
        while True:
            model = ask_model("Cheap model for the staff (summaries and memories)", offer, suggestion)
            if model == voice:
                return
            if self._works(provider, UTILITY, self.settings.model_copy(update={"utility_model": model})):
                self._save({"SOIREE_UTILITY_MODEL": model})
                return
            suggestion = voice

    def _settle_concierge(self, provider: LiteLLM) -> None:
        staff = self.settings.profiles(provider.describe).utility
        while model := choose_classifier(staff.model if staff else None):
            access = {}
            if model == MODERATION_ENDPOINT and not os.environ.get("OPENAI_API_KEY"):
                os.environ.update(access := {"OPENAI_API_KEY": ask_secret("OpenAI API key")})
            if self._works(provider, CONCIERGE, self.settings.model_copy(update={"concierge_model": model})):
                self._save(access | {"SOIREE_CONCIERGE_MODEL": model})
                return
            for name in access:
                del os.environ[name]

    def _works(self, provider: LiteLLM, name: str, candidate: Settings) -> bool:
        """Makes one short call, and adopts the candidate if it is answered."""
        profiles = candidate.profiles(provider.describe)
        profile = profiles.get(name)
        typer.echo(f"Trying {profile.model}; words go to {profile.destination}.")
        try:
            self.runner.run(self.try_profile(candidate, provider, profile))
        except SoireeError as error:
            typer.echo(str(error))
            return False
        typer.echo("It answers.")
        self.settings = candidate
        return True

    def _save(self, answers: dict[str, str]) -> None:
        path = self.settings.env_file
        for name, value in answers.items():
            if self.environment.get(name) == value:
                continue
            try:
                path.touch(mode=0o600)
                path.chmod(0o600)
                set_key(path.resolve(), name, value)
            except OSError as error:
                raise BrokenFile(str(path), f"it cannot be saved ({error.strerror}). Make it writable.") from None
            os.environ[name] = value
            if self.environment.get(name):
                typer.echo(f"If {name} is also set in your shell or in ./.env, remove it there: that one would win.")
