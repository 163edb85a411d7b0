"""The `soiree` command. What is slow to import is imported by the command that needs it."""

from importlib.metadata import version
from typing import Annotated

import typer

from .backups import backup, restore
from .doctor import doctor
from .errors import plain_errors
from .evaluate import evaluate
from .transcript import transcript
from .transfer import export, import_file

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
    from .demo import run_demo
    from .first_run import complete_settings, wants_demo
    from .settings import load_settings

    with plain_errors():
        settings = load_settings()
        if wants_demo(settings):
            run_demo(settings)
            return
        settings = complete_settings(settings)

        from .wiring import serve

        serve(settings)


@app.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port.", show_default="any free one")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play a ready scene in your browser, with no Discord token and no API key."""
    from .demo import run_demo
    from .settings import load_settings

    with plain_errors():
        run_demo(load_settings(), port=port, browser=browser)


app.command()(doctor)
app.command("eval")(evaluate)
app.command("import")(import_file)
app.command()(export)
app.command()(transcript)
app.command()(backup)
app.command()(restore)
