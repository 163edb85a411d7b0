"""`soiree doctor`. It changes nothing, so it may run beside the bot. What is slow to import waits until it runs."""

from typing import Annotated

import typer


def doctor(
    calls: Annotated[bool, typer.Option(help="Try each profile with one short paid call.")] = True,
) -> None:
    """Check the token, the Salons, the models, the disk and the database, and say how to mend each fault."""
    import asyncio

    from .check_up import check_up

    if not asyncio.run(check_up(calls=calls)):
        raise typer.Exit(1)
