import logging

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.cli.health import serving
from bot.domain.errors import SoireeError


@pytest.fixture
async def get(party, unused_tcp_port):
    async def get(path):
        async with session.get(f"http://127.0.0.1:{unused_tcp_port}{path}") as response:
            return response.status, await response.text()

    async with serving(party.env.bot, party.home, unused_tcp_port), aiohttp.ClientSession() as session:
        yield get


async def test_metrics_count_the_house_and_name_nothing_in_it(party, get):
    await party.open("Mira")
    await party.say(party.kit, "The key is red.")
    logging.getLogger("bot.anything").error("Oh dear.")

    _, page = await get("/metrics")

    samples = (sample for family in text_string_to_metric_families(page) for sample in family.samples)
    readings = {(each.name, *each.labels.values()): each.value for each in samples}
    assert readings["soiree_salons",] == readings["soiree_today_calls",] == 1
    assert readings["soiree_waiting_posts",] == readings["soiree_recall_by_meaning",] == 0
    assert readings["soiree_log_records_total", "error"] == 1
    assert "Mira" not in page and "Wharf" not in page


async def test_health_follows_the_connection(party, get, monkeypatch):
    assert await get("/health") == (200, '{"status": "ok"}')

    monkeypatch.setattr(type(party.env.bot.shards[0]), "is_closed", lambda shard: True)
    assert await get("/health") == (503, '{"status": "disconnected"}')


async def test_a_port_in_use_is_named(party, get, unused_tcp_port):
    with pytest.raises(SoireeError, match="SOIREE_HEALTH_PORT"):
        async with serving(party.env.bot, party.home, unused_tcp_port):
            pass
