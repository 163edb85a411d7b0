"""Many Salons at once, with a model that takes a second."""

import argparse
import asyncio
import time
from collections import defaultdict
from functools import partial
from statistics import median

from . import cards
from .delay import p95
from .discord_server import DiscordServer
from .guild import Guild
from .model_server import ModelServer
from .prose import Prose
from .report import print_machine, print_table, progress
from .stage import LEAD, staged

THINKING = 1
NOTES = """Waits are in seconds, from a message to its reply, with the model's own second. Each player writes again a
fixed time after the reply. The figures are of each Salon's last four rounds. Memory is the peak, in MB.
"""


class SlowModel(ModelServer):
    async def _complete(self, request):
        await asyncio.sleep(THINKING)
        return await super()._complete(request)


class Crowd(Guild):
    def __init__(self, salons):
        super().__init__()
        self.salons = [self.add_room() for _ in range(salons)]
        self.replies = defaultdict(asyncio.Queue)

    def post_by_webhook(self, hook_id, body):
        message = super().post_by_webhook(hook_id, body)
        self.replies[message["channel_id"]].put_nowait(time.perf_counter())
        return message


async def open_salons(stage):
    await stage.slash("character import", file=cards.json_card(LEAD))
    rooms = stage.guild.salons
    for start in range(0, len(rooms), 50):
        for command in (partial(stage.slash, "salon open"), partial(stage.slash, "salon seat", character=LEAD)):
            await asyncio.gather(*(command(room=room) for room in rooms[start : start + 50]))


async def play(salons, rounds, every, *, bare):
    discord, prose = DiscordServer(), Prose("crowd")
    guild = discord.guild = Crowd(salons)

    async def wait_in(room):
        said_at = time.perf_counter()
        discord.dispatch("MESSAGE_CREATE", guild.post_as_player(prose.player_line(), room))
        return await asyncio.wait_for(guild.replies[room["id"]].get(), 300) - said_at

    async def scene(number, room):
        await asyncio.sleep(every * number / salons)
        waits = [await wait_in(room)]
        while len(waits) < rounds:
            await asyncio.sleep(every - THINKING)
            waits.append(await wait_in(room))
        return waits[-4:]

    async with staged(bare=bare, discord=discord, model=SlowModel()) as stage:
        if not bare:
            await open_salons(stage)
        await wait_in(guild.salons[0])
        with progress(f"{salons} Salons, {'bare' if bare else 'Soirée'}"):
            scenes = await asyncio.gather(*map(scene, range(salons), guild.salons))
        stage.bot.check(all(replies.empty() for replies in guild.replies.values()), "A line was answered twice")
        return [wait for waits in scenes for wait in waits], stage.bot.megabytes[1]


async def main(counts, rounds, every):
    rows = []
    for salons in counts:
        (theirs, bare_peak), (ours, peak) = [await play(salons, rounds, every, bare=bare) for bare in (True, False)]
        rows.append(
            {
                "Salons": f"{salons:,}",
                "Messages a second": f"{salons / every:.0f}",
                "Median": f"{median(ours):.2f}",
                "p95": f"{p95(ours):.2f}",
                "Bare p95": f"{p95(theirs):.2f}",
                "p95 ratio": f"{p95(ours) / p95(theirs):.2f}",
                "Memory": f"{peak:.0f}",
                "Memory ratio": f"{peak / bare_peak:.2f}",
            }
        )
    print_table(rows)
    print(NOTES)
    print_machine()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--salons", type=int, nargs="+", default=[300, 400, 500, 600])
    parser.add_argument("--rounds", type=int, default=4, help="past 24, recall and the staff are at work too")
    parser.add_argument("--every", type=float, default=10, help="seconds between a Salon's messages")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.salons, arguments.rounds, arguments.every))
