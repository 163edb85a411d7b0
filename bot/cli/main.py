"""The `soiree` command. What is slow to import is imported by the command that needs it."""

from importlib.metadata import version
from typing import Annotated

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("soiree"))
        raise typer.Exit


@app.callback()
def soiree(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    """A self-hosted Discord bot for moderated community roleplay."""


@app.command()
def run() -> None:
    """Start the bot. At a terminal, the first run asks for the token and a model."""
    from bot.domain.errors import SoireeError

    from .first_run import complete_settings
    from .settings import load_settings
    from .wiring import serve

    try:
        serve(complete_settings(load_settings()))
    except SoireeError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
