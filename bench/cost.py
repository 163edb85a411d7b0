"""Model calls and billed input tokens for each line of a character, the staff's included, beside the bare bot."""

import argparse
import asyncio

from .model_server import CACHE_BLOCK, CHARACTERS_PER_TOKEN, tokens
from .report import print_machine, print_table, progress
from .stage import CAST, staged

NOTES = f"""Tokens are input tokens, at {CHARACTERS_PER_TOKEN} characters each. A cached one bills a tenth.
The simulated cache matches prefixes in blocks of {CACHE_BLOCK // CHARACTERS_PER_TOKEN} tokens, and has no expiry,
least size or charge for writing. Staff tokens count at the voice's price. The bare bot sends the same sheet and the
last 25 lines.
"""


async def play(cast, rounds):
    """With no cast, the bare bot. Gives its calls, and how many lines it posted."""
    async with staged(bare=not cast) as stage:
        if cast:
            await stage.open_salon(cast)
        for _ in range(rounds):
            await stage.play_round()
        return stage.model.calls, len(stage.discord.posted_at)


def billed(calls, lines):
    return sum(call.billed_tokens for call in calls) / lines


async def main(rounds):
    runs = {}
    for name, cast in {"Bare bot": (), "One character": CAST[:1], "Three characters": CAST}.items():
        with progress(name):
            runs[name] = await play(cast, rounds)
    print_table(
        [
            {
                "For each line": name,
                "Lines posted": f"{lines:,}",
                "Calls": f"{len(calls) / lines:.2f}",
                "Tokens sent": f"{sum(tokens(call.prompt) for call in calls) / lines:,.0f}",
                "Billed": f"{billed(calls, lines):,.0f}",
                "Of which staff": f"{billed([call for call in calls if call.is_staff], lines):,.0f}",
                "Billed, to the bare bot": f"{billed(calls, lines) / billed(*runs['Bare bot']):.2f}",
            }
            for name, (calls, lines) in runs.items()
        ]
    )
    print(NOTES)
    print_machine()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=150, help="lines that the player says")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    asyncio.run(main(arguments.rounds))
