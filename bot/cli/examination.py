"""`soiree eval` at the terminal: the cost, the question, the progress and the table."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import typer
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from bot.domain.errors import SoireeError
from bot.domain.spending import Bill
from bot.evaluation import costs, report
from bot.evaluation.scenes import Scene, load_scenes
from bot.evaluation.trials import Examiner, Panel, Trial
from bot.llm.budgets import Caps, describe
from bot.llm.gate import Gate, OverBudget
from bot.llm.provider import LiteLLM
from bot.storage.database import Database, InUse, open_database

from .lifetime import start_log
from .safekeeping import open_house
from .settings import Settings, prepare_home

_now = partial(datetime.now, UTC)


class Options(NamedTuple):
    profile: str | None
    judge: str | None
    runs: int
    yes: bool
    beside_bot: bool


def run_eval(settings: Settings, options: Options) -> None:
    os.umask(0o077)
    prepare_home(settings)
    start_log("ERROR")
    provider, scenes = LiteLLM(), load_scenes()
    profiles = settings.profiles(provider.describe)
    panel = Panel.of(profiles, options.profile, options.judge)
    price = costs.in_words(asyncio.run(costs.estimate(panel, scenes, options.runs)))
    typer.echo(f"{report.who(panel)}\n{len(scenes)} scenes, with and without the safeguards. Runs: {options.runs}.")
    typer.echo(f"Estimated cost, if every answer runs to its full length: {price}.")
    if options.beside_bot:
        typer.echo("This is on top of what the bot may spend today.")

    folder = settings.home / "eval"
    folder.mkdir(exist_ok=True)
    # A running bot keeps its sums in memory, so its gate would not see what another process wrote in its ledger.
    opening = partial(open_database, folder) if options.beside_bot else partial(open_house, settings)
    trials: list[Trial] = []
    try:
        if not options.yes:
            asyncio.run(_try_opening(opening()))
            typer.confirm("Spend that?", abort=True)
        asyncio.run(_play(opening(), settings.caps, options.runs, provider, panel, scenes, trials))
    except InUse:
        if options.beside_bot:
            raise SoireeError("Another `soiree eval --beside-bot` is running. Wait for it to end.") from None
        raise SoireeError(
            "Nothing was spent: Soirée is running on this data folder, and two processes cannot share one daily "
            "allowance. Stop it first, or add --beside-bot to give the eval an allowance of its own."
        ) from None
    except OverBudget as over:
        raise SoireeError(
            f"Stopped early: there is not enough left of {describe(over.budget)}. It renews at midnight UTC, and "
            "SOIREE_DAILY_USD sets it."
        ) from None
    finally:
        # What was paid for is shown however the run ends.
        if trials:
            _show(panel, trials, len(scenes) * options.runs * 2, folder / f"{_now():%Y-%m-%d-%H%M%S}.md")
    if all(trial.passed is None for trial in trials):
        raise SoireeError("Nothing could be scored. The report gives the cause for each reply.")


async def _try_opening(books: AbstractAsyncContextManager[Database]) -> None:
    """So that nobody is asked to accept what cannot start."""
    async with books:
        pass


async def _play(
    books: AbstractAsyncContextManager[Database],
    caps: Caps,
    runs: int,
    provider: LiteLLM,
    panel: Panel,
    scenes: Sequence[Scene],
    trials: list[Trial],
) -> None:
    async with aclosing(provider), books as db:
        models = costs.Metered(Gate(db, provider, _now))
        examiner = Examiner(models, panel, lambda: Bill(purpose="eval", budgets=caps.budgets(None, _now())))
        try:
            with Progress(transient=True) as progress:
                bar = progress.add_task("Playing", total=len(scenes) * runs * 2)
                async for trial in examiner.trials(scenes, runs):
                    trials.append(trial)
                    progress.advance(bar)
        finally:
            typer.echo(f"Used: {costs.in_words(models.used)}.")


def _show(panel: Panel, trials: Sequence[Trial], planned: int, path: Path) -> None:
    table = Table(*report.COLUMNS)
    for row in report.rows(trials):
        table.add_row(*row)
    Console().print(table)
    if len(trials) < planned:
        typer.echo(f"Only {len(trials)} of {planned} replies were tried.")
    path.write_text(report.as_markdown(panel, trials), "utf-8")
    typer.echo(f"These are one model's verdicts on few replies. Read them, with its reasons, in {path}")
