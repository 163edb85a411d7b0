"""The demo from start to stop."""

import re
import tempfile
import threading
import webbrowser
from contextlib import aclosing
from pathlib import Path
from random import Random

import discord
import typer

from bot.llm.profiles import Profiles
from bot.scenes.house import House
from bot.storage.database import open_database

from ..lifetime import run_until_stopped, start_log
from ..settings import Settings
from .models import OnDemand
from .page import open_page
from .scene import set_scene, things_to_try
from .server import demo_server


def serve_demo(settings: Settings, port: int, browser: bool) -> None:
    start_log("WARNING")
    with tempfile.TemporaryDirectory(prefix="soiree-demo-") as folder:
        run_until_stopped(_serve(settings, Path(folder), port, browser))
    typer.echo("\nThe demo is over, and its story is deleted. `soiree run` sets Soirée up for a real server.")


async def _serve(settings: Settings, home: Path, port: int, browser: bool) -> None:
    async with open_database(home) as db, aclosing(OnDemand()) as provider:
        profiles = settings.profiles(provider.describe)
        hints = things_to_try(by_courier=profiles.default.by_courier)
        # With no embedding model, which would be fetched again for every demo.
        house = House(db, home, profiles, provider, settings.caps, discord.utils.utcnow, Random())
        async with demo_server(house) as server:
            await set_scene(server, hints)
            async with open_page(server.env, server.salon, (server.gm, server.player), port) as page:
                _welcome(page.url, profiles, hints)
                if browser:
                    # Some browsers do not return until they are closed.
                    threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
                await page.keep_fresh()


def _welcome(url: str, profiles: Profiles, hints: list[str]) -> None:
    typer.echo(f"The Soirée demo is ready, on this machine only:\n\n  {url}\n")
    for number, hint in enumerate(hints, 1):
        typer.echo(f"{number}. {re.sub(r'[*`]', '', hint)}")
    in_use = (each for each in (profiles.default, profiles.utility) if each and not each.by_courier)
    for model, destination in {each.model: each.destination for each in in_use}.items():
        typer.echo(f"\nIt uses {model}: words go to {destination}, at the usual cost.")
    typer.echo("\nCtrl+C ends the demo. Nothing is kept.")
