import pytest

from tests.support.scene import KIT
from tests.support.staff import quiet_scene
from tests.support.tools import switch


@pytest.fixture
async def scene(house):
    """Two characters who speak when nudged and may write, and a player who has said hello."""
    scene = await quiet_scene(house, "Mira", "Bram")
    await switch(scene, write_document=True)
    scene.greeting = await scene.say(KIT, "Good evening.")
    return scene
