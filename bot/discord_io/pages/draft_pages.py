"""A generator's draft as its GM reads it."""

from bot.domain.draft import Draft, Generator, Part
from bot.generators import aspects, checking, reviewing, running
from bot.generators.quill import Step
from bot.scenes.host import plain
from bot.scenes.parts import MESSAGE_LIMIT

from ..answers import shortened


def label(key: str, part: Part) -> str:
    return aspects.LABELS[part.field] if key == part.field else f"{key}. {aspects.LABELS[part.field]}"


def shown(draft: Draft) -> dict[str, Part]:
    """Not those that had nothing to say."""
    suggests = draft.commission.generator == Generator.OPTIMIZER
    return {key: part for key, part in draft.work.parts.items() if part.text or part.struck or suggests}


def heading(draft: Draft) -> str:
    return f"**{plain(draft.title)}**"


def progress(draft: Draft, current: str | None) -> str:
    steps = running.steps(draft)

    def mark(step: Step) -> str:
        return (
            "⏳" if step.label == current else "✅" if step.done else "❌" if step.label in draft.work.faults else "▫️"
        )

    count = f"{sum(step.done for step in steps)} of {len(steps)} steps are done."
    return "\n".join([heading(draft), count, *(f"{mark(step)} {step.label}" for step in steps)])


def review(draft: Draft) -> str:
    work, parts, steps = draft.work, shown(draft), running.steps(draft)
    rows = [heading(draft), *(f"❌ {step}: {shortened(fault, 250)}" for step, fault in list(work.faults.items())[:3])]
    if left := sum(not step.done for step in steps):
        rows.append(f"{len(steps) - left} of {len(steps)} steps are done and kept. **Go on** does only the rest.")
        if checking.unchecked(draft):
            rows.append("What is written has not had its second check yet, so read it with care.")
    elif not parts:
        rows.append("There is nothing to suggest.")
    rows += work.remarks
    if struck := sum(len(part.struck) for part in parts.values()):
        rows.append(f"Sentences struck for binding a player or telling a secret: {struck}.")
    if parts and draft.commission.generator == Generator.EXTERNAL:
        rows.append("The prompt is attached. It holds the character's private fields, so mind whom you give it to.")
        rows += [f"> {shortened(plain(each), 150)}" for part in parts.values() for each in part.struck[:6]]
    elif parts:
        rows.append("Nothing is saved yet. The file has it all in full.")
        if draft.commission.span:
            rows.append("The card serves every campaign: keep nothing that gives this story away.")
        each = (MESSAGE_LIMIT - sum(map(len, rows)) - 100) // len(parts)
        rows += [shortened(_preview(draft, key, part), min(each, 300)) for key, part in parts.items() if each > 50]
    return "\n".join(rows)


def _preview(draft: Draft, key: str, part: Part) -> str:
    words = " ".join((part.text or f"(without) {part.old or ' '.join(part.struck)}")[:300].split())
    return f"{'☑' if part in reviewing.to_save(draft) else '☐'} **{label(key, part)}:** {plain(words)}"


def document(draft: Draft) -> tuple[str, str]:
    """A file's name and text."""
    if prompt := draft.work.parts.get(aspects.EXTERNAL):
        return "prompt.md", f"{prompt.text}\n"
    rows = [f"# {draft.title}"]
    if patterns := draft.work.patterns:
        listed = (f"- {'Drift to correct: ' * each.committee}{each.text}" for each in patterns)
        rows += ["## Patterns", "\n".join(listed)]
    for key, part in shown(draft).items():
        rows += [f"## {label(key, part)}{'' if part.kept else ' (not kept)'}", part.text or "(nothing)"]
        notes = {"Why": part.why, "In place of": part.old, "Struck": "\n".join(part.struck)}
        rows += [f"### {title}\n\n{text}" for title, text in notes.items() if text]
    return "draft.md", "\n\n".join(rows) + "\n"
