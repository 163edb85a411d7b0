"""How a command fails."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def plain_errors() -> Iterator[None]:
    from bot.domain.errors import SoireeError

    try:
        yield
    except SoireeError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
