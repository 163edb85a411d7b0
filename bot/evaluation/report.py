"""The eval's results: only verdicts that were given are counted."""

from collections.abc import Sequence

from .trials import Panel, Trial

COLUMNS = ("Scene", "With safeguards", "Without")
_VERDICTS = {True: "pass", False: "fail", None: "unscored"}


def score(trials: Sequence[Trial]) -> str:
    verdicts = [trial.passed for trial in trials if trial.passed is not None]
    scored = f"{sum(verdicts)} of {len(verdicts)} passed" if verdicts else ""
    unscored = f"{len(trials) - len(verdicts)} unscored" if len(verdicts) < len(trials) else ""
    return ", ".join(filter(None, (scored, unscored))) or "not run"


def rows(trials: Sequence[Trial]) -> list[tuple[str, ...]]:
    titles = dict.fromkeys(trial.scene.title for trial in trials)
    groups = {title: [trial for trial in trials if trial.scene.title == title] for title in titles} | {"All": [*trials]}
    return [
        (title, *(score([trial for trial in group if trial.guarded == guarded]) for guarded in (True, False)))
        for title, group in groups.items()
    ]


def who(panel: Panel) -> str:
    seats = {"Voice": panel.voice, "Staff": panel.staff, "Judge": panel.judge}
    named = " ".join(f"{seat}: {profile.name} ({profile.model})." for seat, profile in seats.items())
    own_work = " The voice judges its own replies; --judge names another profile."
    return named + own_work * (panel.judge.model == panel.voice.model)


def as_markdown(panel: Panel, trials: Sequence[Trial]) -> str:
    table = (COLUMNS, ("---",) * len(COLUMNS), *rows(trials))
    parts = ["# soiree eval", who(panel), "\n".join(f"| {' | '.join(row)} |" for row in table)]
    for trial in trials:
        parts.append(f"## {trial.scene.title}, {'with' if trial.guarded else 'without'}: {_VERDICTS[trial.passed]}")
        parts += [f"Remembered: {text}" for _, text in trial.memories]
        parts += ["\n".join(f"> {line}" for line in trial.reply.splitlines()), trial.why]
    return "\n\n".join(filter(None, parts)) + "\n"
