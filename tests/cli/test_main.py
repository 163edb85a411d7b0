import os
import subprocess
import sys
from importlib.metadata import version

import pytest

PROGRAM = """
import atexit, sys
atexit.register(lambda: print("Loaded:", *sorted({"litellm", "discord"} & sys.modules.keys())))
from bot.cli.main import app
app()
"""


@pytest.fixture
def soiree(tmp_path):
    def run(*arguments, **variables):
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "SYSTEMROOT") if name in os.environ}
        return subprocess.run(
            [sys.executable, "-c", PROGRAM, *arguments],
            env=kept | {"SOIREE_HOME": str(tmp_path / "home"), "PYTHONUTF8": "1"} | variables,
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    return run


@pytest.mark.parametrize(("option", "shown"), [("--help", "Start the bot"), ("--version", version("soiree"))])
def test_help_and_version_load_neither_litellm_nor_discord(soiree, option, shown):
    done = soiree(option)

    assert done.returncode == 0
    assert shown in done.stdout
    assert done.stdout.endswith("Loaded:\n")


def test_run_without_a_terminal_names_what_is_missing(soiree):
    done = soiree("run")

    assert done.returncode == 1
    assert "DISCORD_TOKEN" in done.stderr and "soiree demo" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_bad_setting_is_named(soiree):
    done = soiree("run", SOIREE_DAILY_TOKENS="lots")

    assert done.returncode == 1
    assert "SOIREE_DAILY_TOKENS" in done.stderr and "Traceback" not in done.stderr
