"""The steps of the AI Wizard and of Summon From Lore: digest a long source, then one call for each aspect."""

import asyncio
from functools import partial

from bot.characters.writings import checked_properties, clean_name, one_line
from bot.domain.draft import Draft, Generator, Part, Work
from bot.domain.errors import SoireeError
from bot.domain.request import Usage, estimate_tokens
from bot.llm.tagged import sections
from bot.prompting.wording import render

from . import aspects, clothes, screens, sources
from .aspects import ASPECTS, Aspect
from .quill import Quill, Step, Unusable

_NOT_FOUND = "not_found"
_TOKENS_AROUND = 2500
"""In each call: the rules, the task and the card so far."""


def steps(draft: Draft) -> list[Step]:
    pieces, work = draft.commission.source, draft.work
    digests = [
        Step(f"Reading piece {place + 1} of {len(pieces)}", place in work.digests, partial(_digest, place), vital=True)
        for place in range(len(pieces) if len(pieces) > 1 else 0)
    ]
    return digests + [
        Step(aspect.label, not _wanted(aspect, work), partial(_write, aspect), vital=aspect is ASPECTS[0])
        for aspect in _ticked(work)
    ]


def price(quill: Quill) -> tuple[int, Usage]:
    """The calls, and an estimate that has every answer run to its full length."""
    pieces, profile = quill.draft.commission.source, quill.profiles[0]
    sizes, room = [estimate_tokens(piece) for piece in pieces], sources.room_for_source(profile)
    calls = [(size, _digest_tokens(quill)) for size in sizes if len(sizes) > 1]
    ticked = _ticked(quill.draft.work)
    calls += [(min(sum(sizes), room), aspect.tokens) for aspect in ticked]
    calls.append((sum(aspect.tokens for aspect in ticked), 100))
    calls = [(read + _TOKENS_AROUND, written + profile.reasoning_tokens) for read, written in calls]
    each = [profile.worst_usd(*call) for call in calls]
    read, written = map(sum, zip(*calls, strict=True))
    usd = None if None in each else sum(filter(None, each))
    return len(calls), Usage(prompt_tokens=read, completion_tokens=written, usd=usd)


def _ticked(work: Work) -> list[Aspect]:
    return [aspect for aspect in ASPECTS if set(aspect.fields) & set(work.fields)]


def _wanted(aspect: Aspect, work: Work) -> list[str]:
    ticked = (field for field in aspect.fields if field in work.fields)
    return [field for field in ticked if field not in work.parts or work.parts[field].again is not None]


def _digest_tokens(quill: Quill) -> int:
    return min(sources.room_for_source(quill.profiles[0]) // len(quill.draft.commission.source), 1500)


async def _digest(place: int, quill: Quill) -> None:
    tokens = _digest_tokens(quill)
    # Asked for less than it may write, since models overshoot a count of words.
    answer = await quill.ask("digest", quill.draft.commission.source[place], 2 * tokens, words=tokens // 2)
    found = dict(sections(answer, ["notes"]))
    if "notes" not in found:
        raise Unusable(answer)
    async with quill.changing() as work:
        work.digests[place] = found["notes"]


async def _write(aspect: Aspect, quill: Quill) -> None:
    commission, so_far = quill.draft.commission, quill.draft.work
    wanted = _wanted(aspect, so_far)
    card = await aspects.card_of(quill.house, await quill.character()) if commission.character_id else {}
    drafted = {field: part.text for field, part in so_far.parts.items() if part.kept or field in wanted}
    digests = [so_far.digests[place] for place in sorted(so_far.digests)]
    material = render(
        "generators/character",
        card=aspects.as_material(card | drafted),
        source="\n\n".join(filter(None, digests or commission.source)),
    )
    seeks = commission.generator == Generator.SUMMON and so_far.parts.keys() <= {"name"}
    answer = await quill.ask(
        "write",
        material,
        aspect.tokens,
        picture=commission.picture if aspect in ASPECTS[:2] else None,
        fields=wanted,
        again={field: so_far.parts[field].again for field in wanted if field in so_far.parts},
        faithful=commission.generator == Generator.SUMMON,
        seeks=seeks,
    )
    found = dict(await asyncio.to_thread(sections, answer, [*aspect.fields, _NOT_FOUND]))
    if seeks and _NOT_FOUND in found and not found.get("identity"):
        raise SoireeError("The model finds no such character in the lore. Discard this, and check the `name`.")
    # Where there is nothing to say, models often leave the tag out.
    omitted = {field: "" for field in aspects.MAY_BE_EMPTY if found and not answer.cut_off}
    replaced = card | {aspects.WARDROBE: ""}  # Clothes are only ever added to.
    texts = {field: tidied(field, text) for field, text in (omitted | found).items() if field in wanted}
    parts = [
        screens.screened(Part(field=field, text=texts[field], old=replaced.get(field, "")))
        for field in wanted
        if field in texts and (texts[field] or field in aspects.MAY_BE_EMPTY)
    ]
    async with quill.changing() as work:
        work.parts |= {part.field: part for part in parts}
    if len(parts) < len(wanted):
        raise Unusable(answer)


def tidied(field: str, text: str) -> str:
    """As the vault would keep it, so that the review shows what is saved."""
    if field == "name":
        return clean_name(one_line(text).strip('*"“” '))
    if field == aspects.WARDROBE:
        return clothes.written(clothes.read(text))
    if field == "aliases":
        return ", ".join(checked_properties({"aliases": text})["aliases"])
    return one_line(text) if field in aspects.NAMES else text.strip()
