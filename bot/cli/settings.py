"""The operator's settings, from the environment and from .env files."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.domain.errors import BrokenFile, SoireeError
from bot.llm.budgets import Caps
from bot.llm.listings import Describe
from bot.llm.profiles import Profiles, load_profiles

NO_MODEL = "none"

_ADVICE = {
    "home": "must be a folder's path, such as ~/soiree",
    "daily_tokens": "must be a whole number without separators, such as 2000000, or 0 for no cap",
    "daily_usd": "must be a number of dollars without a currency sign, such as 10 or 2.50, or 0 for no cap",
    "rounds_per_minute": "must be a whole number, such as 6, or 0 for no cap",
    "servers": "must be server IDs with commas or spaces between them (right-click a server, then Copy Server ID)",
    "proxy_bots": "must be application IDs with commas or spaces between them",
    "keep_days": "must be a whole number of days, such as 365, or 0 to keep lines for good",
    "health_port": "must be a port's number, such as 9464, or 0 for none",
    "log_format": "must be text or json",
    "backup_daily": "must be true or false",
    "backup_days": "must be a whole number of days from 1 to 3650, such as 7 (SOIREE_BACKUP_DAILY=false makes none)",
    "log_level": "must be DEBUG, INFO, WARNING, ERROR or CRITICAL",
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SOIREE_",
        env_ignore_empty=True,
        validate_by_name=True,
        frozen=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    home: Path = Field(default_factory=lambda: user_data_path("soiree", appauthor=False))
    model: str | None = None
    """None means the Courier."""
    utility_model: str | None = None
    concierge_model: str | None = None
    """The classifier; None leaves the review to each chapter's staff call."""
    image_model: str | None = None
    """None: no pictures are made."""
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    """For recall by meaning; `none` does without."""
    daily_tokens: int = Field(default=2_000_000, ge=0)
    """Uncached tokens per server per day; 0 is no cap."""
    daily_usd: float = Field(default=10, ge=0)
    """For the whole house; 0 is no cap."""
    rounds_per_minute: int = Field(default=6, ge=0)
    """Per player; 0 is no cap."""
    servers: Annotated[frozenset[Annotated[int, Field(gt=0)]], NoDecode] = frozenset()
    """When there are any, the bot serves these in place of its owner's servers."""
    proxy_bots: Annotated[frozenset[Annotated[int, Field(gt=0)]], NoDecode] = frozenset()
    """The application IDs of self-hosted proxy bots."""
    keep_days: int = Field(default=0, ge=0)
    """The longest that any server's lines are kept; 0 is for good."""
    backup_daily: bool = True
    backup_days: int = Field(default=7, ge=1, le=3650)
    backup_folder: Path | None = None
    backup_passphrase: SecretStr | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    log_format: Annotated[Literal["text", "json"], BeforeValidator(lambda word: word.strip().lower())] = "text"
    health_port: int = Field(default=0, ge=0, le=65535)
    """On loopback; 0 is none."""

    @property
    def env_file(self) -> Path:
        return self.home / ".env"

    @property
    def profiles_file(self) -> Path:
        return self.home / "profiles.toml"

    @property
    def backups(self) -> Path:
        return self.backup_folder or self.home / "backups"

    @property
    def chose_voice(self) -> bool:
        """SOIREE_MODEL is set, if only to `none`."""
        return "model" in self.model_fields_set

    @property
    def caps(self) -> Caps:
        return Caps(
            daily_tokens=self.daily_tokens,
            daily_usd=self.daily_usd,
            rounds_per_minute=self.rounds_per_minute,
            keep_days=self.keep_days,
            backup_days=self.backup_days,
        )

    def profiles(self, describe: Describe) -> Profiles:
        return load_profiles(
            self.profiles_file,
            self.model,
            self.utility_model,
            describe,
            concierge_model=self.concierge_model,
            image_model=self.image_model,
        )

    @field_validator("model")
    @classmethod
    def _unless_courier(cls, model: str | None) -> str | None:
        return None if model and model.lower() in (NO_MODEL, "courier") else model

    @field_validator("home", "backup_folder")
    @classmethod
    def _whole_path(cls, path: Path | None) -> Path | None:
        return path and Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's raises on an unknown user)

    @field_validator("daily_tokens", mode="before")
    @classmethod
    def _no_point(cls, value: Any) -> Any:
        # In much of the world 500.000 is half a million; pydantic would read it as 500.
        if isinstance(value, str) and "." in value:
            raise ValueError("ambiguous")
        return value

    @field_validator("servers", "proxy_bots", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return re.findall(r"[^,\s]+", value) if isinstance(value, str) else value

    @field_validator("log_level", mode="before")
    @classmethod
    def _capitals(cls, value: Any) -> Any:
        return value.strip().upper() if isinstance(value, str) else value


def load_settings() -> Settings:
    """Also puts the .env files into the environment, which is where litellm looks for keys."""
    _load_env_file(Path(".env"))
    home = _settings().home
    _load_env_file(home / ".env")
    # The data folder cannot be moved from inside itself.
    return _settings().model_copy(update={"home": home})


def prepare_home(settings: Settings) -> None:
    """Makes the data folder, readable by its owner only."""
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if settings.home.stat().st_mode & 0o077:
            settings.home.chmod(0o700)
    except OSError as error:
        raise SoireeError(
            f"The data folder {settings.home} cannot be made private to Soirée's user ({error.strerror}). "
            "Set SOIREE_HOME to a folder that this user owns."
        ) from None


def _settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fields = dict.fromkeys(str(each["loc"][0]) for each in error.errors())
        problems = (f"SOIREE_{field.upper()} {_ADVICE.get(field, 'must be plain text')}." for field in fields)
        raise SoireeError(" ".join(problems) + " Correct it in .env or in the environment.") from None


def _load_env_file(path: Path) -> None:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        # A virtual environment is often a folder called .env.
        return
    except UnicodeDecodeError:
        raise BrokenFile(str(path), "it is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise BrokenFile(str(path), f"it cannot be read ({error.strerror}). Let Soirée's user read it.") from None

    # python-dotenv skips what it cannot parse, which would silently lift a limit or drop a key.
    for binding in parse_stream(io.StringIO(text)):
        source = binding.original.string
        if binding.error or "\0" in source or (binding.key and binding.value is None):
            line = binding.original.line + source[: len(source) - len(source.lstrip())].count("\n")
            raise BrokenFile(str(path), f"line {line} is not a setting. Write NAME=value, and close any quotes.")
    for name, value in dotenv_values(stream=io.StringIO(text)).items():
        if value and value.strip() and not os.environ.get(name, "").strip():
            os.environ[name] = value
