import asyncio

import pytest

from tests.support.backups import back_up
from tests.support.scene import KIT, Scene, house_at


@pytest.fixture
def home(tmp_path):
    """A stopped house that has gone on since its one backup."""

    async def play(home):
        async with house_at(home) as house:
            scene = await Scene.open(house, "Mira")
            await scene.say(KIT, "Early words.")
            await back_up(house)
            await scene.say(KIT, "Late words.")
            await scene.character("Pip", description="A late arrival.")

    (tmp_path / "home").mkdir()
    asyncio.run(play(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def backup(home):
    return next((home / "backups").glob("*.zip"))
