"""Lore, as a game master is told of it."""

from collections.abc import Mapping, Sequence

from bot.characters.lore.books import Book
from bot.characters.lore.pages import Leaf
from bot.characters.lore.waking import Cause, Stirred
from bot.domain.errors import BrokenFile
from bot.domain.request import estimate_tokens
from bot.scenes.host import plain
from bot.scenes.lore.keeping import Holding, Trial
from bot.scenes.lore.library import Contents

from ..answers import shortened

MOST_WARNINGS = 5
MOST_ASLEEP = 15


def described(holding: Holding, contents: Contents) -> str:
    if isinstance(contents, BrokenFile):
        return f"⚠️ {plain(holding.holder)}: {contents}"
    warnings: list[str] = []
    if isinstance(contents, Book):
        what, warnings = f"a lorebook of {_counted(len(contents.entries), 'entry', 'entries')}", contents.warnings
    elif not (contents.text if isinstance(contents, Leaf) else contents.passages):
        what = "empty, or kept from characters"
    elif isinstance(contents, Leaf):
        what = "a core note"
    else:
        what = f"knowledge in {_counted(len(contents.passages), 'passage', 'passages')}"
    notes = _some([f"  - {plain(warning)}" for warning in warnings], MOST_WARNINGS)
    return "\n".join([f"**{plain(holding.source.name)}**, for {plain(holding.holder)}: {what}.", *notes])


def listing(contents: Mapping[Holding, Contents]) -> str:
    lines = [f"- {described(*each)}" for each in contents.items()]
    return "\n".join(lines) or "There is no lore here yet. `/lore add` attaches a lorebook or a page."


def verdict(trial: Trial) -> str:
    if not trial.contents:
        return "There is no lore to try. Name a `character` to try theirs, or attach some with `/lore add`."
    choice, waking = trial.choice, trial.choice.waking
    names = {contents: plain(holding.source.name) for holding, contents in trial.contents.items()}

    def named(each: Stirred) -> str:
        return f"- **{plain(each.entry.label)}** in {names[each.book]}"

    told = [f"{named(each)}: {_why(each)}" for each in waking.told]
    told += [
        f"- **{names[found.page]}**: {plain(shortened(' '.join(found.text.split()), 80))}" for found in choice.passages
    ]
    tokens = sum(map(estimate_tokens, choice.texts))
    lines = [f"That wakes about {tokens:,} tokens of lore:", *told] if told else ["That wakes nothing."]
    if waking.barred:
        asleep = [f"{named(each)}: {bar}" for each, bar in waking.barred.values()]
        lines += ["Held back:", *_some(asleep, MOST_ASLEEP)]
    lines += [f"⚠️ The pattern {plain(shortened(key.text, 80))} was too slow. Simplify it." for key in waking.too_slow]
    if waking.ran_out_of_time:
        lines.append("⚠️ The time for patterns ran out before all were tried.")
    faults = (described(*each) for each in trial.contents.items() if isinstance(each[1], BrokenFile))
    return "\n".join([*lines, *faults])


def _why(each: Stirred) -> str:
    why = str(each.cause)
    if each.key:
        why = f"the key “{plain(shortened(each.key.text, 60))}”" + " in another entry" * (each.cause == Cause.RECURSION)
    entry = each.entry
    odds = f", {entry.probability:g}% of the time" * (entry.probability < 100)
    return why + odds + f", once the scene has {entry.delay:,} lines" * bool(entry.delay)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _some(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], f"  … and {len(lines) - most:,} more."] if len(lines) > most else list(lines)
