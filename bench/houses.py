"""The small house and the large one. Each is built once, and every run plays on a copy."""

import base64
import hashlib
import json
import shutil
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiohttp import web

from bot.storage.migrate import MIGRATIONS

from . import annals, cards
from .backlog import write_season
from .fuller_discord import FullerDiscord
from .model_server import ModelServer
from .report import progress
from .stage import CAST, LEAD, staged

LONGEST_SEASON = 10_000
_GUILD = ("id", "bot", "owner", "player", "room", "spare_room", "last_room", "rooms", "webhooks")
_HOUSE = ("soiree.db", "vaults")


class _Provider(ModelServer):
    """It paints too, and can be given a voice's next reply."""

    next_reply = None

    async def _complete(self, request):
        response = await super()._complete(request)
        if self.next_reply and not self.calls[-1].is_staff:
            body = json.loads(response.body)
            body["choices"][0]["message"]["content"], self.next_reply = self.next_reply, None
            return web.json_response(body)
        return response

    @property
    def routes(self):
        return [*super().routes, web.post("/v1/images/generations", self._paint)]

    async def _paint(self, request):
        picture = base64.b64encode(cards.png_card("Picture", 200_000)[1]).decode()
        return web.json_response({"created": 0, "data": [{"b64_json": picture}]})


class Plan(NamedTuple):
    characters: int
    lines: int

    @property
    def cast(self):
        return (*CAST, *(f"Guest {number}" for number in range(len(CAST), self.characters)))

    @property
    def short_salon_id(self):
        """Of a Salon that has one season at most."""
        return 2 if self.lines > LONGEST_SEASON * annals.SEASONS_TOGETHER else 1

    def folder(self, shelf):
        return shelf / f"{self.characters}-characters-{self.lines}-lines"


async def built(plan, shelf):
    """Gives what the house holds. It is built anew when the schema has changed."""
    folder, schema = plan.folder(shelf), hashlib.sha256("".join(MIGRATIONS).encode()).hexdigest()
    record = folder / "house.json"
    if not record.exists() or json.loads(record.read_text())["schema"] != schema:
        for name in _HOUSE:
            shutil.rmtree(folder / name, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        record.unlink(missing_ok=True)
        record.write_text(json.dumps(await _build(plan, folder) | {"schema": schema}))
    return json.loads(record.read_text())


async def _build(plan, folder):
    season = min(plan.lines, LONGEST_SEASON)
    async with staged(discord=FullerDiscord()) as stage:
        guild, file = stage.guild, stage.home / "soiree.db"
        await stage.open_salon([LEAD])
        await stage.play_round()  # The bot makes its webhook.
        await stage.bot.stop()
        after = annals.make_room(file, plan.lines)
        await write_season(stage, season, plan.cast[1:])
        with progress(f"Copying them to {plan.lines:,}"):
            counts = annals.repeat(file, after, plan.lines // season, int(guild.owner["id"]))
        for name in _HOUSE:
            shutil.move(stage.home / name, folder / name)
    history = {channel_id: list(messages) for channel_id, messages in guild.history.items()}
    counts["MB"] = (folder / "soiree.db").stat().st_size >> 20
    return {"counts": counts, "guild": {name: getattr(guild, name) for name in _GUILD}, "history": history}


@asynccontextmanager
async def staged_in(plan, shelf):
    record, discord = await built(plan, shelf), FullerDiscord()
    vars(discord.guild).update(record["guild"])
    for channel_id, messages in record["history"].items():
        discord.guild.history[channel_id].extend(messages)

    def furnish(stage):
        shutil.copytree(plan.folder(shelf), stage.home, dirs_exist_ok=True)
        image = f'[image]\nmodel = "openai/gpt-image-1-mini"\napi_base = "http://{discord.address}/v1"\n'
        (stage.home / "profiles.toml").write_text(f'{image}api_key_env = "OPENAI_API_KEY"\n')

    async with staged(discord=discord, model=_Provider(), furnish=furnish) as stage:
        discord.cpu_seconds = lambda: stage.bot.exact_cpu_seconds
        yield stage
