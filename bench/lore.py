"""What a large lorebook adds to a turn: one bot has it and another has none, and they take turns."""

import argparse
import asyncio
import json
from statistics import median

from .delay import p95
from .model_server import tokens
from .prose import Prose
from .report import milliseconds, print_machine, print_table, progress
from .stage import LEAD, staged

WARM_UP = 13
NOTES = """Times are in ms, from a player's message to the posted reply with an instant model. What is added is the
median difference within a pair of turns. CPU time is for a whole round, with its indexing and staff work. Keys are
words and phrases of the talk itself, and recursion is on, so a turn wakes entries until its budget is full. With every
rule, a tenth of the entries have a pattern, and as many have each of secondary keys, a group, a chance and timers.
"""


def book(count, *, every_rule):
    prose = Prose("lore")
    words = [word for word in dict.fromkeys(prose.words(40 * count).split()) if len(word) > 4]
    entries = {}
    for uid in range(count):
        first, second, third, fourth = prose.chance.sample(words, 4)
        keys = [first, f"{second} {third}", f"{fourth.title()}{uid}"]
        rules = (
            {"key": [*keys, rf"/\b{second}(?:s|ed)? (?:of|in) \w+/i"]},
            {"keysecondary": [second, third], "selectiveLogic": uid // 10 % 4},
            {"group": f"group {uid % 70}"},
            {"probability": 50},
            {"sticky": 3, "cooldown": 5},
        )
        rule = rules[uid % 10] if every_rule and uid % 10 < len(rules) else {}
        entries[uid] = {"key": keys, "content": prose.text(60), "order": prose.chance.randrange(200), **rule}
    return "Bench.json", json.dumps({"entries": entries}).encode()


async def measure(count, turns, *, every_rule):
    async with staged() as lored, staged() as plain:
        stages = lored, plain
        for stage in stages:
            await stage.open_salon([LEAD])
        added = await lored.slash("lore add", file=book(count, every_rule=every_rule))
        assert f"of {count:,} entries" in added.answer["content"], added.answer
        with progress(f"Timing {turns} turns"):
            for stage in stages * WARM_UP:
                await stage.play_round()
            before = [stage.bot.cpu_seconds for stage in stages]
            pairs = [[await stage.play_round() for stage in stages] for _ in range(turns)]
        cpu = [(stage.bot.cpu_seconds - start) / turns for stage, start in zip(stages, before, strict=True)]
        sizes = [
            median([tokens(call.prompt) for call in stage.model.calls if not call.is_staff][-turns:])
            for stage in stages
        ]
        resident = [stage.bot.megabytes[0] for stage in stages]
    ours, theirs = zip(*pairs, strict=True)
    return {
        "Book": f"{count:,} entries, {'every rule' if every_rule else 'plain keys'}",
        "Median": milliseconds(median(ours)),
        "Without": milliseconds(median(theirs)),
        "Added": milliseconds(median(one - other for one, other in pairs)),
        "Added to p95": milliseconds(p95(ours) - p95(theirs)),
        "Added CPU time": milliseconds(cpu[0] - cpu[1]),
        "Added tokens": f"{sizes[0] - sizes[1]:,.0f}",
        "Added MB": f"{resident[0] - resident[1]:,.0f}",
        "Upload": milliseconds(added.full_at - added.sent_at),
    }


async def main(count, turns):
    print_table([await measure(count, turns, every_rule=every_rule) for every_rule in (False, True)])
    print(NOTES)
    print_machine()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=5000)
    parser.add_argument("--turns", type=int, default=120, help="pairs of replies to time")
    arguments = parser.parse_args()
    if arguments.turns < 2 or arguments.entries < 2:
        parser.error("--turns and --entries must be at least 2")
    asyncio.run(main(arguments.entries, arguments.turns))
