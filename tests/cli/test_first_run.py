import io
import os
import stat
import sys

import discord
import pytest
import typer
from aiohttp import web
from aiohttp.test_utils import TestServer as Loopback
from dotenv import dotenv_values

from bot.cli.first_run import complete_settings, wants_demo
from bot.cli.invitation import Application, look_up_application
from bot.cli.offers import OFFERS
from bot.cli.settings import load_settings
from bot.domain.errors import SoireeError
from bot.llm.failures import Fault, ModelFailure
from bot.llm.provider import LiteLLM

ENTER = ""


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Operator:
    """Sits at a terminal. Discord knows only `good.token`; providers refuse `bad-key` and any model called `typo`."""

    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch
        self.tried = []
        self.switch_is_on = True

    async def look_up(self, token):
        if token != "good.token":
            raise SoireeError("Discord does not know this token.")
        return Application(id=42, name="Salonnière", reads_messages=self.switch_is_on)

    async def try_profile(self, settings, provider, profile):
        self.tried.append((profile.model, profile.destination))
        if "bad-key" in os.environ.values() or profile.model.endswith("typo"):
            raise ModelFailure(Fault.SET_UP, "The provider said no.")

    def types(self, *answers):
        terminal = Terminal("".join(f"{answer}\n" for answer in answers))
        self.monkeypatch.setattr(sys, "stdin", terminal)
        self.monkeypatch.setattr("getpass.getpass", input)
        settings = complete_settings(load_settings(), try_profile=self.try_profile, look_up=self.look_up)
        assert terminal.read() == "", "answers were left over"
        return settings


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"SOIREE_HOME": str(tmp_path / "home")})
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def operator(home, monkeypatch):
    return Operator(monkeypatch)


def test_a_first_run_with_the_suggested_models(operator, home, capsys):
    settings = operator.types("good.token", "1", " sk-secret ", ENTER, ENTER, ENTER)

    voice, staff = f"anthropic/{OFFERS[0].voice}", f"anthropic/{OFFERS[0].staff}"
    assert operator.tried == [(voice, "Anthropic"), (staff, "Anthropic")]
    assert dotenv_values(home / ".env") == {
        "DISCORD_TOKEN": "good.token",
        "ANTHROPIC_API_KEY": "sk-secret",
        "SOIREE_MODEL": voice,
        "SOIREE_UTILITY_MODEL": staff,
    }
    assert os.name == "nt" or stat.S_IMODE((home / ".env").stat().st_mode) == 0o600
    shown = capsys.readouterr().out
    assert "oauth2/authorize?client_id=42" in shown
    assert "Message Content Intent switch is on" in shown
    assert "sk-secret" not in shown
    assert "good.token" not in shown
    assert operator.types() == settings


def test_each_failure_gives_its_cause_and_asks_again(operator, home, capsys):
    token = ("wrong.token", "Bot good.token", "good.token")
    voice = ("9", "2", "bad-key", ENTER, ENTER, "sk-good", "typo", ENTER, ENTER, "openai/bard")
    settings = operator.types(*token, *voice, "typo", ENTER, ENTER)

    assert (settings.model, settings.utility_model) == ("openai/bard", None)
    assert dotenv_values(home / ".env")["OPENAI_API_KEY"] == "sk-good"
    shown = capsys.readouterr().out
    assert (shown.count("does not know this token"), shown.count("The provider said no.")) == (1, 3)
    assert "sk-good" not in shown


def test_the_concierges_classifier_is_offered_and_tried(operator, home):
    operator.types("good.token", "1", "sk-secret", ENTER, ENTER, "4", "2", "bad-key", "2", "sk-other")

    saved = dotenv_values(home / ".env")
    assert (saved["SOIREE_CONCIERGE_MODEL"], saved["OPENAI_API_KEY"]) == ("openai/omni-moderation-latest", "sk-other")
    assert operator.tried[-1] == ("openai/omni-moderation-latest", "OpenAI")


def test_ollama_needs_an_address_and_no_key(operator, home):
    operator.types("good.token", "5", "attic.example", "http://attic.example:11434/", "bard", ENTER, ENTER)
    assert operator.tried == [("ollama_chat/bard", "a server chosen by the operator")]
    assert dotenv_values(home / ".env")["OLLAMA_API_BASE"] == "http://attic.example:11434"


def test_an_address_that_failed_does_not_redirect_the_next_provider(operator, home):
    operator.types("good.token", "6", ENTER, ENTER, "typo", "2", "sk-good", ENTER, ENTER, ENTER)
    assert [place for _, place in operator.tried] == ["a model on the operator's own machine", "OpenAI", "OpenAI"]
    assert "OPENAI_API_BASE" not in dotenv_values(home / ".env")


def test_only_what_is_missing_is_asked_and_other_lines_stay(operator, home):
    (home / ".env").write_bytes("DISCORD_TOKEN=\r\n# Soirée\r\nSOIREE_MODEL=openai/bard".encode("utf-8-sig"))
    operator.types("good.token")
    lines = (home / ".env").read_text(encoding="utf-8-sig").splitlines()
    assert lines == ["DISCORD_TOKEN='good.token'", "# Soirée", "SOIREE_MODEL=openai/bard"]
    assert not operator.tried


def test_a_model_in_the_profiles_counts_and_a_switch_that_is_off_is_waited_for(operator, home, capsys):
    (home / "profiles.toml").write_text('[default]\nmodel = "openai/bard"')
    operator.switch_is_on = False
    operator.types("good.token", ENTER)
    shown = capsys.readouterr().out
    assert "is OFF" in shown
    assert "applications/42/bot" in shown


def test_stopping_halfway_keeps_what_worked(operator, home):
    with pytest.raises(typer.Abort):
        operator.types("good.token", "1", "bad-key", ENTER)
    assert dotenv_values(home / ".env") == {"DISCORD_TOKEN": "good.token"}


def test_a_saved_value_that_the_shell_would_hide_is_pointed_out(operator, capsys):
    os.environ["DISCORD_TOKEN"] = "stale.token"
    operator.types("good.token", "5", ENTER, ENTER, ENTER, ENTER)
    assert "If DISCORD_TOKEN is also set in your shell" in capsys.readouterr().out


@pytest.mark.parametrize("answers", [("7",), ("None",), ("1", "bad-key", ENTER, "7")])
def test_the_courier_is_a_choice_that_is_remembered(operator, home, capsys, answers):
    assert operator.types("good.token", *answers).model is None
    assert "none: the Courier" in capsys.readouterr().out
    assert dotenv_values(home / ".env") == {"DISCORD_TOKEN": "good.token", "SOIREE_MODEL": "none"}
    del os.environ["SOIREE_MODEL"]
    assert operator.types().model is None


@pytest.mark.parametrize(("typed", "wanted"), [("\n", True), ("n\n", False)])
def test_the_demo_is_offered_at_a_terminal_with_no_token(home, monkeypatch, typed, wanted):
    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    assert wants_demo(load_settings()) is wanted
    os.environ["DISCORD_TOKEN"] = "good.token"
    assert not wants_demo(load_settings())


def test_without_a_terminal_no_model_means_the_courier(home, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    os.environ["DISCORD_TOKEN"] = "good.token"
    assert complete_settings(load_settings()).model is None


def test_without_a_terminal_a_missing_token_is_named_and_so_is_the_demo(home, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    with pytest.raises(SoireeError, match=r"(?s)DISCORD_TOKEN.*soiree demo") as caught:
        complete_settings(load_settings())
    assert str(home / ".env") in str(caught.value)


def test_every_suggested_model_is_listed():
    provider = LiteLLM()
    suggested = [f"{offer.prefix}/{name}" for offer in OFFERS for name in (offer.voice, offer.staff) if name]
    assert [model for model in suggested if not provider.describe(model).context_tokens] == []


@pytest.mark.parametrize(("flags", "reads_messages"), [(0, False), (1 << 18, True), (1 << 19, True)])
async def test_discord_is_asked_about_the_token_and_the_switch(monkeypatch, flags, reads_messages):
    user = {"id": "7", "username": "salon", "discriminator": "0", "avatar": None}
    about = {"id": "42", "name": "Salonnière", "description": "", "icon": None, "owner": user, "flags": flags}
    about |= {"bot_public": False, "bot_require_code_grant": False, "verify_key": ""}

    async def answer(request):
        if request.headers["Authorization"] != "Bot good.token":
            return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)
        response = web.json_response(user if request.path == "/users/@me" else about)
        response.headers["Content-Type"] = "application/json"  # discord.py takes no charset.
        return response

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with Loopback(app, host="127.0.0.1") as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}")
        assert await look_up_application("good.token") == Application(
            id=42, name="Salonnière", reads_messages=reads_messages
        )
        with pytest.raises(SoireeError, match="Reset Token"):
            await look_up_application("wrong.token")
    with pytest.raises(SoireeError, match="could not be reached"):
        await look_up_application("good.token")
