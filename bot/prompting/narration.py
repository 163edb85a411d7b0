"""What a narrator's seat is told beyond any other."""

from bot.domain.request import clip, estimate_tokens

from .brief import Brief, fill
from .transcript import Labels
from .wording import render

FIELD_TOKENS = 1000
"""Of each part of another's sheet. Its secrets tend to come last, so this is generous."""
SECRET_TOKENS = 120
ALL_SECRETS_TOKENS = 800


def sections(brief: Brief) -> dict[str, str]:
    """For the system message, by heading."""
    if not brief.seat.narrates:
        return {}
    told = {render("narrator", part="heading"): render("narrator", part="role")}
    for sheet in brief.others:
        fields = [text for text in (sheet.manifesto, sheet.description, sheet.personality, sheet.appearance) if text]
        texts = (clip(fill(text, sheet, user=brief.user), FIELD_TOKENS) for text in fields)
        told[render("narrator", part="sheet", name=sheet.name)] = "\n".join(texts)
    return told


def secrets(brief: Brief, room: int) -> str:
    """Others' informs, and the newest of the private lines that have left its word-for-word window."""
    if not (brief.overheard or brief.others_informs):
        return ""
    room, start = min(room, ALL_SECRETS_TOKENS), brief.lines[0].id if brief.lines else 0
    lines = [line for line in brief.overheard if line.id < start]
    labels = Labels(lines, brief.cast_names)
    informs = [
        each.model_copy(update={"text": clip(each.text, room // 2 // len(brief.others_informs))})
        for each in brief.others_informs
    ]
    room -= sum(estimate_tokens(each.text) for each in informs)
    earlier: list[str] = []
    for line in reversed(lines):
        text = clip(labels.labelled(line), SECRET_TOKENS)
        if (room := room - estimate_tokens(text)) < 0:
            break
        earlier.insert(0, text)
    return render("narrator", part="secrets", earlier=earlier, informs=informs) if earlier or informs else ""
