import pytest

from tests.support.scene import Scene


@pytest.fixture
async def trio(house):
    return await Scene.open(house, "Mira", "Bram", "Cato")


@pytest.fixture
async def solo(house):
    return await Scene.open(house, "Mira")
