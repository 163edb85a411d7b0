import pytest

from tests.support.scene import KIT, LOU
from tests.support.staff import quiet_scene


@pytest.fixture
async def scene(house):
    """Three characters who speak when nudged, and two players who have said hello."""
    scene = await quiet_scene(house, "Mira", "Bram", "Noor")
    for person in (KIT, LOU):
        await scene.say(person, "Good evening.")
    return scene
