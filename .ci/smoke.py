"""Plays one exchange with the installed wheel, and starts its demo. `.ci/run` copies it out, beside `support`."""

import asyncio
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from support.demo import demo_process
from support.party import party_at

import bot


async def play(home: Path) -> None:
    async with party_at(home) as party:
        await party.run(party.gm, "salon open")
        await party.run(party.gm, "salon seat", character="Odile")
        party.model.says("We have several.")
        await party.say(party.kit, "Have you found an umbrella?")
        assert party.lines() == [("Odile", "We have several.")], party.notices()


assert "site-packages" in Path(bot.__file__).parts, f"not the installed wheel: {bot.__file__}"
with tempfile.TemporaryDirectory() as folder:
    asyncio.run(play(Path(folder)))
with (
    tempfile.TemporaryDirectory() as folder,
    demo_process(Path(folder)) as (_, address),
    build_opener(ProxyHandler({})).open(address) as page,
):
    assert b"Viewing as" in page.read()
print("The installed wheel plays a scene, and serves the demo.")
