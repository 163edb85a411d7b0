"""How long commands, autocomplete and start-up take, on a small server and on a large one."""

import argparse
import asyncio
import subprocess
import time
from statistics import median

from bot.domain.salon import MAX_SEATS

from .backlog import long_campaign
from .process import ENVIRONMENT, SOIREE
from .report import milliseconds, print_machine, print_table, progress
from .stage import CAST, staged
from .tour import Tour

LARGE_CAST = (*CAST, *(f"Guest {number}" for number in range(len(CAST), 500)))
NOTES = """Times are in ms: the medians to the first answer, which may be a deferral, and to the full one; then the
slowest full one. Discord allows 3,000 for the first. Each server also has the starter cast. One character has heard
all the lines, and the others were seated after them. A turn that a command sets off is no part of its answer.
"""


async def visit(cast, count, repeats):
    """Gives the tour, the seconds from start-up to connected, and the commands that the tour leaves out."""
    async with staged() as stage:
        await long_campaign(stage, count, cast[1:])
        start_up = stage.discord.identified_at - stage.bot.started_at
        for name in cast[1:MAX_SEATS]:
            await stage.slash("salon seat", character=name)
        tour = Tour(stage)
        with progress("Timing commands"):
            for _ in range(repeats):
                await tour.go()
        return tour.timed, start_up, stage.commands.keys() - tour.used


def columns(size, interactions):
    full = [each.full_at - each.sent_at for each in interactions]
    return {
        f"{size}: first": milliseconds(median(each.first_at - each.sent_at for each in interactions)),
        f"{size}: full": milliseconds(median(full)),
        f"{size}: slowest": milliseconds(max(full)),
    }


def seconds_for_help():
    began = time.perf_counter()
    subprocess.run([SOIREE, "--help"], env=ENVIRONMENT, check=True, capture_output=True)
    return time.perf_counter() - began


def main(few, many, repeats):
    small, small_start, _ = asyncio.run(visit(CAST, few, repeats))
    large, large_start, left_out = asyncio.run(visit(LARGE_CAST, many, repeats))
    for size, cast, count in (("Small", CAST, few), ("Large", LARGE_CAST, many)):
        print(f"- {size}: {len(cast)} characters, {len(cast[:MAX_SEATS])} seats, {count:,} lines.")
    print()
    print_table([{"Command": key} | columns("Small", small[key]) | columns("Large", large[key]) for key in small])
    print(f"{NOTES}Not timed: {', '.join(f'`/{command}`' for command in sorted(left_out))}.\n")
    seconds_for_help()  # It may have modules to compile.
    starts = {
        "`soiree --help`": median(seconds_for_help() for _ in range(repeats)),
        "`soiree run` to connected, small": small_start,
        "`soiree run` to connected, large": large_start,
    }
    print_table([{"Start-up": name, "Seconds": f"{seconds:.2f}"} for name, seconds in starts.items()])
    print_machine()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs=2, default=[100, 100_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--repeats", type=int, default=5, help="times that each command is used")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or min(arguments.lines) < 50:
        parser.error("--repeats must be at least 1, and --lines at least 50, so that a chapter has closed")
    main(*arguments.lines, arguments.repeats)
