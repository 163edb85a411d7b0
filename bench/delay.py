"""From a player's message to the posted reply, with an instant model, as a campaign grows."""

import argparse
import asyncio
from statistics import median, quantiles

from bot.domain.story import Scene
from bot.prompting.wording import render

from .backlog import long_campaign
from .model_server import tokens
from .report import milliseconds, print_machine, print_table, progress
from .stage import staged

NOTES = """Times are in ms, and sizes in MB. The two bots take turns, and each comes to rest before the next message.
The first reply is the one after a restart, and is left out of the other columns. CPU time is for a whole round,
with its indexing and staff work. The earlier lines have random vectors; the timed ones use the real embedding model.
"""


def story_tokens(prompt):
    opening, *_, closing = render("story", chapters=(), scene=Scene()).splitlines()
    return tokens(prompt.partition(opening)[2].partition(closing)[0])


def p95(times):
    return quantiles(times, n=20, method="inclusive")[-1]


async def measure(bare, count, turns):
    """Gives a row of each table."""
    async with staged() as stage:
        filled = await long_campaign(stage, count)
        first = await stage.play_round()
        cpu_before = stage.bot.cpu_seconds
        with progress(f"Timing {turns} turns"):
            pairs = [(await stage.play_round(), await bare.play_round()) for _ in range(turns)]
        ours, theirs = zip(*pairs, strict=True)
        cpu, (resident, peak) = stage.bot.cpu_seconds - cpu_before, stage.bot.megabytes
        prompts = [call.prompt for call in stage.model.calls if not call.is_staff][-turns:]
    return {
        "Lines": f"{count:,}",
        "Median": milliseconds(median(ours)),
        "Bare median": milliseconds(median(theirs)),
        "Ratio": f"{median(ours) / median(theirs):.2f}",
        "p95": milliseconds(p95(ours)),
        "Bare p95": milliseconds(p95(theirs)),
        "p95 ratio": f"{p95(ours) / p95(theirs):.2f}",
        "First reply": milliseconds(first),
        "CPU time": milliseconds(cpu / turns),
    }, {
        "Lines": f"{count:,}",
        "Resident": f"{resident:,.0f}",
        "Peak": f"{peak:,.0f}",
        "Bare resident": f"{bare.bot.megabytes[0]:,.0f}",
        "Database": f"{filled.megabytes:,.1f}",
        "Memories": f"{filled.memories:,}",
        "Story so far (tokens)": f"{median(map(story_tokens, prompts)):,.0f}",
        "Whole prompt (tokens)": f"{median(map(tokens, prompts)):,.0f}",
    }


async def main(counts, turns):
    async with staged(bare=True) as bare:
        for _ in range(13):  # Until it sends its whole 25 lines.
            await bare.play_round()
        rows = [await measure(bare, count, turns) for count in counts]
    for table in zip(*rows, strict=True):
        print_table(table)
    print(NOTES)
    print_machine()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="+", default=[100, 2000, 10_000, 100_000], help="earlier lines")
    parser.add_argument("--turns", type=int, default=120, help="replies to time at each size; a chapter has 12")
    arguments = parser.parse_args()
    if arguments.turns < 2:
        parser.error("--turns must be at least 2")
    asyncio.run(main(arguments.lines, arguments.turns))
