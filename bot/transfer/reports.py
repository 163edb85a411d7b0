"""What whoever imported a file is told."""

from collections.abc import Callable

from bot.scenes.host import listed

from .importing import Outcome

NAMES_SHOWN = 15


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def summary(outcome: Outcome, plain: Callable[[str], str] = str) -> list[str]:
    """A sentence to a line. `plain` makes a name safe to show."""

    def named(names: list[str]) -> str:
        rest = [f"{len(names) - NAMES_SHOWN} more"] * (len(names) > NAMES_SHOWN)
        return listed([*map(plain, names[:NAMES_SHOWN]), *rest])

    told = [
        f"{verb} {_counted(len(names), 'character')}: {named(names)}."
        for verb, names in (("Added", outcome.added), ("Overwrote", outcome.overwritten), ("Skipped", outcome.skipped))
        if names
    ]
    if outcome.memories:
        told.append(f"Brought {_counted(outcome.memories, 'memory', 'memories')}.")
    if outcome.salon_ids:
        scenes, lines = _counted(len(outcome.salon_ids), "scene"), _counted(outcome.lines, "line")
        told.append(f"Put {scenes} with {lines} into the campaign “{plain(outcome.campaign)}”.")
    if outcome.jobs:
        told.append(
            "Summaries and memories of older lines are not written until a GM asks. `/memory backlog` shows the price."
        )
    return told + [f"- {remark}" for remark in outcome.remarks[:NAMES_SHOWN]]
