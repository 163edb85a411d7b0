"""Choosing a roleplay template, or making one from the marks that a GM types."""

import re
from collections.abc import Mapping
from itertools import combinations

from bot.characters.parsing import tidy
from bot.characters.writings import one_line
from bot.domain.errors import SoireeError
from bot.domain.request import PASS
from bot.domain.salon import Salon
from bot.domain.template import FREE, Marks, Template
from bot.storage import campaigns, salons

from .. import conductor, host, ooc
from ..house import House

KINDS = {"action": "Action", "speech": "Speech", "thought": "Thought", "ooc": "Out of character"}
WORD = "text"
"""What a GM types between the marks."""
LONGEST_MARK = 8

_WORD = re.compile(rf"{WORD}|…|\.\.\.", re.IGNORECASE)


def from_form(form: Mapping[str, str]) -> Template:
    marks = {kind: each for kind in KINDS if (each := _marks(kind, form.get(kind, "")))}
    aside = marks.get("ooc")
    if aside and not re.search(r"[^\w\s]", aside.opening):
        raise SoireeError(f"Out of character needs a sign in its opening mark, such as `<<{WORD}>>` or `% {WORD}`.")
    for (one, first), (other, second) in combinations(marks.items(), 2):
        if first == second and first.opening:
            raise SoireeError(f"{KINDS[one]} and {KINDS[other].lower()} have the same marks. Change one of them.")
    for kind, each in marks.items():
        line = each.around(WORD)
        if kind != "ooc" and ooc.in_character(line, from_gm=False, marks=aside).text != line:
            raise SoireeError(f"{KINDS[kind]} in those marks would be taken as out of character. Choose others.")
    if ooc.unmarked(PASS, aside) != PASS:
        raise SoireeError(f"The cast needs single square brackets to pass and whisper. Try `[[{WORD}]]`.")
    style = tidy(form.get("style", ""))
    return Template(name="Custom", style=style, **marks) if marks or style else FREE


def _marks(kind: str, typed: str) -> Marks | None:
    if not (typed := one_line(typed)):
        return None
    parts = [part.strip() for part in _WORD.split(typed)]
    if len(parts) != 2 or max(map(len, parts)) > LONGEST_MARK or (parts[1] and not parts[0]):
        raise SoireeError(
            f"{KINDS[kind]}: put the marks around the word `{WORD}`, as in `*{WORD}*`, or only before it. "
            f"A mark has up to {LONGEST_MARK} characters."
        )
    return Marks(*parts)


def typed(template: Template) -> dict[str, str]:
    """Each kind's marks, as a GM types them."""
    return {kind: marks.around(WORD) for kind in KINDS if (marks := getattr(template, kind))}


def described(template: Template) -> str:
    shown = [f"{KINDS[kind].lower()} {host.plain(marks)}" for kind, marks in typed(template).items()]
    return f"Marks: {'; '.join(shown) or 'any that you like'}."


async def choose(house: House, salon: Salon, template: Template | None, *, for_campaign: bool) -> None:
    """With None, the Salon goes by its campaign's. Each table whose marks change is told, since it writes by them."""
    async with house.db.transaction() as tx:
        before = {each.id: described(each.template) for each in await salons.of_campaign(tx, salon.campaign.id)}
        if template and for_campaign:
            await campaigns.set_template(tx, salon.campaign.id, template)
        own = template.model_dump_json() if template and not for_campaign else None
        await salons.change(tx, salon.id, template=own)
        for each in await salons.of_campaign(tx, salon.campaign.id):
            if (now := described(each.template)) != before[each.id]:
                await host.notice(house, tx, each.id, f"The table has a new way of writing. {now}")
    await conductor.proceed(house, *before)
