"""Where the cogs, prompts and starter cast are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "prompts").is_dir()
_ROOT = _PACKAGE if _INSTALLED else _PACKAGE.parent

COGS = "bot.cogs" if _INSTALLED else "cogs"
PROMPTS = _ROOT / "prompts"
STARTER_CAST = _ROOT / "vaults" / "example"
