"""The options of `soiree transcript`. All that is slow to import waits until it runs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors


class Format(StrEnum):
    HTML = "html"
    MARKDOWN = "markdown"
    SILLYTAVERN = "sillytavern"


def transcript(
    salon: Annotated[int | None, typer.Argument(min=1, max=2**62, help="Its number. Leave it out for a list.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file, or a folder.", show_default="this folder")
    ] = None,
    style: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="What to write.", show_default="by the file's ending, else html"
        ),
    ] = None,
    player: Annotated[
        int | None, typer.Option(min=1, max=2**63 - 1, help="Only the view of the player with this Discord ID.")
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Only what was said in public.")] = False,
) -> None:
    """Write out a Salon or an Enclave, by default with its secrets. The bot may be running."""
    import asyncio

    from . import transcribing
    from .settings import load_settings

    if player and public:
        raise typer.BadParameter("Give --player or --public, not both.")
    with plain_errors():
        home = load_settings().home
        if salon is None:
            asyncio.run(transcribing.list_salons(home))
        else:
            viewer = transcribing.viewer_for(player, public=public)
            typer.echo(asyncio.run(transcribing.transcribe(home, salon, viewer, style, output or Path())))
