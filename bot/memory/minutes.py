"""The Librarian's minutes: of lines, and of several chapters together."""

from collections.abc import Sequence

from bot.domain.safety import Concern
from bot.domain.spending import Bill
from bot.domain.story import MOST_PEOPLE, Detail, Minutes, Scene, fold
from bot.prompting.wording import render

from . import agreements
from .absence import names_absentee
from .assent import words_of
from .clerk import Clerk
from .form import Form, Garbled
from .record import Record

CARRIED_AGREEMENTS = 2
"""How many a rolled-up chapter still quotes. The witnesses' memories keep them all."""


async def of_lines(clerk: Clerk, record: Record, bill: Bill, *, reviewing: bool = False) -> Minutes:
    if not record.lines:
        return Minutes()
    form = await clerk.fill(record.texts, render("chapter", concerns=render("parts/concerns") * reviewing), bill)
    if not form.summary:
        raise Garbled
    return Minutes(
        summary=agreements.without_claims(form.summary, record),
        dealings=tuple(finding.dealing for finding in agreements.findings(form.deals, record)),
        scene=_scene(form, record),
        concerns=_concerns(form, record) if reviewing else (),
    )


def _concerns(form: Form, record: Record) -> tuple[tuple[int, Concern], ...]:
    """Only where the line has the words that were quoted, since a small model misnumbers, and a line may be struck."""
    return tuple(
        (line.id, Concern(worry.kind.lower()))
        for worry in form.concerns
        for line in record.at([worry.line])
        if worry.kind.lower() in set(Concern)
        and (quoted := " ".join(words_of(worry.quote)))
        and quoted in " ".join(words_of(line.text))
    )


async def of_scene(clerk: Clerk, record: Record, bill: Bill) -> Scene:
    return _scene(await clerk.fill(record.texts, render("glance"), bill), record)


def _scene(form: Form, record: Record) -> Scene:
    def detail(text: str) -> Detail:
        return Detail(text=agreements.without_claims(text, record), as_of=record.lines[-1].id)

    people = {
        record.speaker(person.name) or person.name: detail("" if person.left else person.doing or "present")
        for person in form.people[:MOST_PEOPLE]
        if person.name and not names_absentee(person.name, record)
    }
    place, time = (detail(text) if text else Detail() for text in (form.place, form.time))
    return Scene(place=place, time=time, people=people)


async def of_chapters(clerk: Clerk, parts: Sequence[Minutes], bill: Bill) -> Minutes:
    scene = fold(part.scene for part in parts)
    texts = [part.text for part in parts if part.text]
    if not texts:
        return Minutes(scene=scene)
    form = await clerk.fill(texts, render("rollup"), bill)
    if not form.summary:
        raise Garbled
    agreed = [dealing for part in parts for dealing in part.dealings if dealing.agreed]
    # Checked words are carried by code, since a model that retells an agreement may drop its limit.
    summary = agreements.without_new_claims(form.summary, [part.summary for part in parts])
    return Minutes(summary=summary, dealings=tuple(agreed[-CARRIED_AGREEMENTS:]), scene=scene)
