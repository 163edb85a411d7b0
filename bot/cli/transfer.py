"""The options of `soiree import` and `soiree export`. All that is slow to import waits until they run."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors

_LARGEST_ID = 2**63 - 1
Server = Annotated[
    int | None, typer.Option(min=1, max=_LARGEST_ID, help="The Discord server's ID.", show_default="the only one")
]


class OnConflict(StrEnum):
    SKIP = "skip"
    OVERWRITE = "overwrite"
    DUPLICATE = "duplicate"


class Container(StrEnum):
    NDJSON = "ndjson"
    JSON = "json"


def import_file(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A .qtap, or a SillyTavern chat log.")],
    server: Server = None,
    campaign: Annotated[
        str, typer.Option(help="A campaign to join, or a name for a new one.", show_default="a new one")
    ] = "",
    gm: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=_LARGEST_ID,
            help="The Discord ID of a new campaign's game master.",
            show_default="the first manager to load a scene",
        ),
    ] = None,
    conflict: Annotated[
        OnConflict | None, typer.Option(case_sensitive=False, help="If the cast has a character of the same name.")
    ] = None,
) -> None:
    """Bring in characters, memories and scenes. The bot must be stopped."""
    import asyncio

    from . import transferring
    from .settings import load_settings

    with plain_errors():
        typer.echo(asyncio.run(transferring.bring_in(load_settings(), file, server, campaign, gm, conflict)))


def export(
    campaign: Annotated[str | None, typer.Option(help="A campaign, with its scenes, cast and secrets.")] = None,
    salon: Annotated[
        int | None, typer.Option(min=1, max=_LARGEST_ID, help="One scene, by its number in `soiree transcript`.")
    ] = None,
    character: Annotated[list[str] | None, typer.Option(help="A character. Give it again for more.")] = None,
    cast: Annotated[bool, typer.Option("--cast", help="Every character of the server.")] = False,
    server: Server = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new file, or a folder.", show_default="this folder")
    ] = Path(),
    layout: Annotated[
        Container | None,
        typer.Option(
            case_sensitive=False,
            help="Quilltap takes scenes together with their cast only from json.",
            show_default="ndjson with scenes, else json",
        ),
    ] = None,
) -> None:
    """Write a campaign, a scene or characters as a .qtap. The bot may be running."""
    import asyncio

    from . import transferring
    from .settings import load_settings

    if campaign and salon:
        raise typer.BadParameter("Give --campaign or --salon, not both.")
    wanted = transferring.Wanted(server, campaign, salon, character or [], cast)
    with plain_errors():
        typer.echo(asyncio.run(transferring.write_out(load_settings().home, wanted, output, layout)))
