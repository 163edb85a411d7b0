import logging

import pytest
import stamina
from hypothesis import settings

from tests.support.party import party_at
from tests.support.scene import house_at

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def house(tmp_path):
    async with house_at(tmp_path) as house:
        yield house


@pytest.fixture
async def party(tmp_path):
    async with party_at(tmp_path) as party:
        yield party


@pytest.fixture
def no_waiting():
    """Retries follow each other at once."""
    with stamina.set_testing(True, attempts=10, cap=True):
        yield


@pytest.fixture(autouse=True)
def incidents():
    """The bot survives its own faults, so a test would not notice them. One that expects some clears this list."""
    reported = []
    handler = logging.Handler()
    handler.emit = lambda record: reported.append(record.getMessage())
    logger = logging.getLogger("bot.scenes.incidents")
    logger.addHandler(handler)
    yield reported
    logger.removeHandler(handler)
    assert not reported, reported[0]
