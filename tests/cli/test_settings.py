import os
import re
import stat
from pathlib import Path

import pytest

from bot.cli.settings import Settings, load_settings, prepare_home
from bot.domain.errors import BrokenFile, SoireeError

EXAMPLE = Path(__file__).parents[2] / ".env.example"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"SOIREE_HOME": str(tmp_path / "home")})
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def test_the_defaults(home):
    settings = load_settings()
    assert (settings.token, settings.model, settings.servers, settings.home) == (None, None, frozenset(), home)
    assert (settings.daily_tokens, settings.daily_usd, settings.rounds_per_minute) == (2_000_000, 10, 6)


def test_the_environment_wins_then_the_working_folder_then_the_data_folder(home):
    os.environ["SOIREE_MODEL"] = "from/shell"
    Path(".env").write_text("SOIREE_MODEL=from/here\nSOIREE_DAILY_USD=2.5\n")
    (home / ".env").write_text("SOIREE_DAILY_USD=99\nDISCORD_TOKEN=a.b.c\nOPENAI_API_KEY=sk-secret\n")
    settings = load_settings()
    assert (settings.model, settings.daily_usd, settings.token.get_secret_value()) == ("from/shell", 2.5, "a.b.c")
    assert os.environ["OPENAI_API_KEY"] == "sk-secret"
    assert "a.b.c" not in repr(settings)


def test_the_working_folder_can_name_the_data_folder(home):
    del os.environ["SOIREE_HOME"]
    Path(".env").write_text("SOIREE_HOME=home\n")
    (home / ".env").write_text("SOIREE_MODEL=from/home\n")
    settings = load_settings()
    assert (settings.home, settings.model) == (home, "from/home")


def test_an_empty_value_hides_nothing(home):
    os.environ["SOIREE_MODEL"] = ""
    Path(".env").write_text("DISCORD_TOKEN=\nSOIREE_DAILY_TOKENS=\nOPENAI_API_BASE=\n")
    (home / ".env").write_text("DISCORD_TOKEN=a.b.c\nSOIREE_MODEL=from/home\n")
    settings = load_settings()
    assert (settings.token.get_secret_value(), settings.model) == ("a.b.c", "from/home")
    assert settings.daily_tokens == 2_000_000
    assert "OPENAI_API_BASE" not in os.environ


def test_a_file_saved_on_windows():
    Path(".env").write_bytes('SOIREE_SERVERS="1, 2 3"\r\nSOIREE_LOG_LEVEL = debug  # for now\r\n'.encode("utf-8-sig"))
    settings = load_settings()
    assert (settings.servers, settings.log_level) == ({1, 2, 3}, "DEBUG")


def test_the_example_lists_every_setting_with_its_default():
    defaults, text = load_settings(), EXAMPLE.read_text(encoding="utf-8")
    Path(".env").write_text(re.sub(r"^# (?=[A-Z_]+=)", "", text, flags=re.MULTILINE), encoding="utf-8")
    assert load_settings() == defaults
    assert all(f"_{name.upper()}=" in text for name in Settings.model_fields)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SOIREE_DAILY_TOKENS", "2,000,000"),
        ("SOIREE_DAILY_TOKENS", "500.000"),
        ("SOIREE_DAILY_USD", "$10"),
        ("SOIREE_DAILY_USD", "nan"),
        ("SOIREE_ROUNDS_PER_MINUTE", "-1"),
        ("SOIREE_SERVERS", "My Server"),
        ("SOIREE_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_value_names_its_variable_and_the_fix(name, value):
    os.environ[name] = value
    with pytest.raises(SoireeError, match=f"^{name} must be"):
        load_settings()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"A=1\n\n\nSOIREE_DAILY_USD: 5\n", "line 4"),
        (b'OPENAI_API_KEY="sk-secret\n', "line 1"),
        (b"sk-secret\n", "line 1"),
        ("A=1".encode("utf-16"), "UTF-8"),
        ("A=1".encode("utf-16-le"), "line 1"),
    ],
)
def test_a_line_that_cannot_be_read_is_not_skipped(content, cause):
    Path(".env").write_bytes(content)
    with pytest.raises(BrokenFile, match=cause) as caught:
        load_settings()
    assert "sk-secret" not in str(caught.value)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_the_data_folder_is_private_whether_new_or_old(home):
    home.chmod(0o755)
    for folder in (home, home / "deep" / "new"):
        prepare_home(Settings(home=folder))
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_file_in_place_of_the_data_folder(home):
    (home / "file").touch()
    os.environ["SOIREE_HOME"] = str(home / "file")
    with pytest.raises(SoireeError, match="SOIREE_HOME"):
        prepare_home(load_settings())
