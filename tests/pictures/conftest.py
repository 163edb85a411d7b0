import pytest

from tests.support.lantern import studio_at
from tests.support.scene import Scene


@pytest.fixture
async def scene(tmp_path):
    async with studio_at(tmp_path) as house:
        yield await Scene.open(house, "Mira")
