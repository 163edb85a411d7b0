"""The options of `soiree eval`. All that is slow to import waits until it runs."""

from typing import Annotated

import typer

from .errors import plain_errors


def evaluate(
    profile: Annotated[str | None, typer.Option(help="The voice to test.", show_default="the default voice")] = None,
    judge: Annotated[str | None, typer.Option(help="The profile that scores.", show_default="the staff's")] = None,
    runs: Annotated[int, typer.Option(min=1, max=100, help="How often to play each scene, each way.")] = 3,
    yes: Annotated[bool, typer.Option("--yes", help="Accept the cost without being asked.")] = False,
    beside_bot: Annotated[
        bool, typer.Option("--beside-bot", help="Run while the bot does, on a daily allowance of its own.")
    ] = False,
) -> None:
    """Measure what the safeguards do for your model. It shows the cost first."""
    from .examination import Options, run_eval
    from .settings import load_settings

    with plain_errors():
        run_eval(load_settings(), Options(profile, judge, runs, yes, beside_bot))
