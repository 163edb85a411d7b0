"""How long every command, autocomplete and verb takes, and start-up, in a small house and in a large one."""

import argparse
import asyncio
import sys
from pathlib import Path
from statistics import median

from bot.domain.salon import MAX_SEATS

from . import CACHE, tour
from .guide import Guide
from .houses import Plan, built, staged_in
from .report import milliseconds, print_machine, print_table, progress
from .verbs import Run, Verbs

ACKNOWLEDGED_WITHIN = 0.1
NOTES = """Times are in ms: the slowest to the first answer, which may be a deferral, then the median to the full one.
A turn that a command sets off is no part of its answer. In the open Salon one character has heard all the lines, and
the others were seated after them.
"""


async def visit(plan, options):
    async with staged_in(plan, options.houses) as stage:
        guide, verbs, bot = Guide(stage), Verbs(stage), stage.bot
        connected = stage.discord.identified_at - bot.started_at
        verbs.timed["`soiree run`, to connected"] = Run(connected, bot.cpu_seconds, bot.megabytes[1])
        with progress("Timing replies beside long work"):
            await stage.play_round()
            await guide.talk_during("Nothing else", asyncio.sleep(3))
            if options.only != "verbs":
                await guide.talk_during("`/salon export`", guide.use("salon export", "filename"))
                await guide.talk_during("`/campaign export`", guide.use("campaign export", "filename"))
            if options.only != "commands":
                await guide.talk_during("`soiree backup`", verbs.back_up())
        if options.only != "verbs":
            with progress("Timing commands"):
                for name in plan.cast[1:MAX_SEATS]:
                    await stage.slash("salon seat", character=name)
                for _ in range(options.repeats):
                    await guide.type_in_every_option()
                    for part in tour.PARTS:
                        await part(guide)
                for part in tour.SLOW_PARTS:
                    await part(guide)
        if options.only != "commands":
            with progress("Timing verbs"):
                await verbs.go(plan.short_salon_id)
    return guide, verbs


def side_by_side(heading, by_size, columns):
    rows = {}
    for size, measured in by_size.items():
        for label, figures in measured.items():
            row = rows.setdefault(label, {heading: label})
            row.update({f"{size}: {name}": value for name, value in columns(figures).items()})
    return list(rows.values())


def verb_columns(run):
    return {"s": f"{run.seconds:.2f}", "CPU s": f"{run.cpu:.2f}", "MB": f"{run.megabytes:.0f}"}


def wait_columns(waits):
    return {"median": milliseconds(median(waits)), "slowest": milliseconds(max(waits))}


def report_commands(guides, *, cpu):
    def first(timings):
        return max(each.first_cpu if cpu else each.first for each in timings)

    def columns(timings):
        full = median(each.full_cpu if cpu else each.full for each in timings)
        return {"first": milliseconds(first(timings)), "full": milliseconds(full)}

    print_table(side_by_side("Command", {size: guide.timed for size, guide in guides.items()}, columns))
    print(NOTES + "They are the bot's CPU time.\n" * cpu)
    for size, guide in guides.items():
        late = [label for label, timings in guide.timed.items() if first(timings) > ACKNOWLEDGED_WITHIN]
        print(f"- {size}: of {len(guide.timed)}, acknowledged after 100 ms: {'; '.join(late) or 'none'}.")
    print()


def main(options):
    plans = {"Small": Plan(3, options.lines[0]), "Large": Plan(options.characters, options.lines[1])}
    guides, verbs = {}, {}
    for size, plan in plans.items():
        counts = asyncio.run(built(plan, options.houses))["counts"]
        print(f"- {size}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}.")
        if options.only != "houses":
            guides[size], verbs[size] = asyncio.run(visit(plan, options))
    print()
    if options.only == "houses":
        return 0
    if options.only != "verbs":
        report_commands(guides, cpu=options.cpu)
    print_table(side_by_side("Verb", {size: each.timed for size, each in verbs.items()}, verb_columns))
    print_table(
        side_by_side("A reply's delay in ms, beside", {s: each.waits for s, each in guides.items()}, wait_columns)
    )
    parts = {"commands": guides["Large"], "verbs": verbs["Large"]}
    left_out = [name for kind, part in parts.items() if options.only in (None, kind) for name in part.left_out]
    print(f"Not covered: {', '.join(f'`{name}`' for name in left_out) or 'nothing'}.")
    surprises = {label: what for each in (*guides.values(), *verbs.values()) for label, what in each.surprises.items()}
    for label, what in surprises.items():
        print(f"Not timed: {label} {what}")
    print_machine()
    return int(bool(left_out or surprises))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--houses", type=Path, default=CACHE / "houses", help="where they are built once, and kept")
    parser.add_argument("--only", choices=["houses", "commands", "verbs"], help="`houses` only builds them")
    parser.add_argument("--lines", type=int, nargs=2, default=[100, 1_000_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--characters", type=int, default=500, help="in the large house")
    parser.add_argument("--repeats", type=int, default=1, help="times that each command is used")
    parser.add_argument("--cpu", action="store_true", help="give commands' CPU time, for a machine that is busy")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or min(arguments.lines) < 50 or arguments.characters < 3:
        parser.error("--repeats must be at least 1, --characters 3, and --lines 50, so that a chapter has closed")
    sys.exit(main(arguments))
