"""`/health` and `/metrics`, on loopback. All is read when it is asked for, so that a turn pays nothing for it."""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC
from pathlib import Path

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_LATEST

from bot.discord_io.client import Soiree
from bot.domain.errors import SoireeError
from bot.llm.budgets import today
from bot.storage import vitals

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
_GAUGES = {
    "connected": "1 while every shard is connected to Discord",
    "gateway_latency_seconds": "How long Discord takes to answer a heartbeat",
    "servers": "Servers that the bot is in",
    "salons": "Salons that are open or paused",
    "turns_under_way": "Salons that are working on a turn",
    "waiting_posts": "Lines that are saved, and not yet shown in Discord",
    "waiting_private_posts": "Private lines that are saved, and not yet sent",
    "waiting_staff_jobs": "Summaries and memories that are yet to be written",
    "today_calls": "Model calls since midnight UTC",
    "today_tokens": "Uncached tokens since midnight UTC",
    "today_usd": "Dollars since midnight UTC, on models with a known price",
    "recall_by_meaning": "1 once the embedding model has loaded",
    "disk_free_bytes": "Room left on the data folder's disk",
}


class _Tally(logging.Handler):
    def __init__(self, registry: CollectorRegistry) -> None:
        super().__init__(logging.WARNING)
        self._records = Counter("soiree_log_records", "Warnings and errors logged", ["level"], registry=registry)
        for level in ("warning", "error"):  # An alert cannot see a series rise from nothing.
            self._records.labels(level)

    def emit(self, record: logging.LogRecord) -> None:
        self._records.labels("warning" if record.levelno < logging.ERROR else "error").inc()


class _Pages:
    def __init__(self, client: Soiree, home: Path) -> None:
        self._client, self._home = client, home
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._gauges = {name: Gauge(f"soiree_{name}", text, registry=self.registry) for name, text in _GAUGES.items()}

    @property
    def _connected(self) -> bool:
        return self._client.is_ready() and not any(shard.is_closed() for shard in self._client.shards.values())

    async def health(self, _: web.Request) -> web.Response:
        if self._connected:
            return web.json_response({"status": "ok"})
        return web.json_response({"status": "disconnected" if self._client.is_ready() else "starting"}, status=503)

    async def metrics(self, _: web.Request) -> web.Response:
        client, house = self._client, self._client.house
        spent = await vitals.spending_since(house.db, today(house.clock(), UTC)[0].timestamp())
        readings = {
            "connected": self._connected,
            "gateway_latency_seconds": client.latency,
            "servers": len(client.guilds),
            "salons": len(house.salon_ids),
            "turns_under_way": house.workers.under_way,
            **{f"waiting_{name}": count for name, count in (await vitals.queues(house.db)).items()},
            **{f"today_{name}": total for name, total in spent.items()},
            "recall_by_meaning": bool(house.embedder and house.embedder.ready),
            "disk_free_bytes": (await asyncio.to_thread(shutil.disk_usage, self._home)).free,
        }
        for name, reading in readings.items():
            self._gauges[name].set(reading)
        page = await asyncio.to_thread(generate_latest, self.registry)
        return web.Response(body=page, headers={"Content-Type": CONTENT_TYPE_LATEST})


@asynccontextmanager
async def serving(client: Soiree, home: Path, port: int) -> AsyncIterator[None]:
    pages, application = _Pages(client, home), web.Application()
    application.add_routes([web.get("/health", pages.health), web.get("/metrics", pages.metrics)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    async with AsyncExitStack() as stack:
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError:
            raise SoireeError(
                f"Port {port} is in use, or closed to Soirée's user. Set SOIREE_HEALTH_PORT to another."
            ) from None
        logging.root.addHandler(tally := _Tally(pages.registry))
        stack.callback(logging.root.removeHandler, tally)
        log.info("Serving /health and /metrics at http://%s:%d", HOST, port)
        yield
