"""The Character Optimizer's steps.

A card travels to every campaign, so the story must not get into it. Only the first step reads any, and only public
lines. It hands on remarks about manner, screened by code, and the steps that write for the card see nothing else.
"""

import asyncio
from collections.abc import Sequence
from functools import partial

import regex

from bot.characters.writings import one_line
from bot.domain.character import Character
from bot.domain.draft import Draft, Part, Pattern, Span
from bot.domain.errors import SoireeError
from bot.domain.line import TABLE, Line
from bot.domain.request import clip, estimate_tokens
from bot.domain.salon import Salon
from bot.llm.profiles import Profile
from bot.llm.tagged import records, sections
from bot.prompting.transcript import Labels
from bot.prompting.wording import render
from bot.scenes.house import House
from bot.storage import campaigns, views

from . import aspects, screens, sources
from .quill import Quill, Step, Unusable

LATEST_LINES = 400
FEWEST_LINES = 6
LINE_TOKENS = 400
MOST_PATTERNS = 8
MOST_SUGGESTIONS = 4
"""In each pass."""
LEAST_WEIGHT = 2
"""Of 5."""
PASSES = {
    "Suggestions for the card": ("description", "personality", "manifesto"),
    "Suggestions for the prompt and examples": ("prompt", "example_dialogues"),
}


async def span_to_read(house: House, salon: Salon, character: Character, profile: Profile) -> Span:
    """The character's latest public lines in the Salon, as many as the model has room for."""
    if salon.campaign.age_restricted:
        for campaign in await campaigns.of_server(house.db, salon.server.id):
            cast = [] if campaign.age_restricted else await campaigns.cast_of(house.db, campaign.id)
            if character.id in {each.id for each in cast}:
                raise SoireeError(
                    "This character also plays in an all-ages campaign, which shares its card. "
                    "Use the Optimizer there, or give this campaign a copy of the character."
                )
    lines = _exchanges(await views.latest(house.db, TABLE, salon.id, LATEST_LINES), character.id)
    if (said := sum(line.character_id == character.id for line in lines)) < FEWEST_LINES:
        raise SoireeError(
            f"The Optimizer needs {FEWEST_LINES} public lines of this character's among this Salon's latest "
            f"{LATEST_LINES}, and finds {said}. Play on, or use it in a Salon where the character has said more."
        )
    room, first = sources.room_for_source(profile), lines[-1]
    for line in reversed(lines):
        if (room := room - min(estimate_tokens(line.text), LINE_TOKENS) - 8) < 0:
            break
        first = line
    return Span(salon_id=salon.id, first_line=first.id, last_line=lines[-1].id)


def _exchanges(lines: Sequence[Line], character_id: int) -> list[Line]:
    """Its own lines, each with the two that led to it."""
    own = [line.character_id == character_id for line in lines]
    return [line for place, line in enumerate(lines) if any(own[place : place + 3])]


def steps(draft: Draft) -> list[Step]:
    work = draft.work
    passes = [Step(label, label in work.weighed or work.patterns == [], partial(_suggest, label)) for label in PASSES]
    return [Step("Finding patterns", work.patterns is not None, _observe, vital=True), *passes]


async def _observe(quill: Quill) -> None:
    span, character = quill.draft.commission.span, await quill.character()
    assert span, "the Optimizer's commission has one"
    read = await views.latest(
        quill.house.db, TABLE, span.salon_id, -1, after=span.first_line - 1, through=span.last_line
    )
    lines, labels = _exchanges(read, character.id), Labels(read, [character.name])
    story = "\n\n".join(clip(labels.labelled(line), LINE_TOKENS) for line in lines)
    answer = await quill.ask("observe", story, 1000, most=MOST_PATTERNS)
    found = records(answer, ["pattern", "kind", "weight"])
    if not any("pattern" in each for each in found):
        raise Unusable(answer)
    patterns = [
        Pattern(text=clip(one_line(each["pattern"]), 150), committee="committee" in each["kind"].lower())
        for each in found
        # One of unknown kind might be drift, and be written in as a trait.
        if each.get("pattern") and each.get("kind") and _weight(each) >= LEAST_WEIGHT
    ]
    card = aspects.as_material(await aspects.card_of(quill.house, character))
    # With the words of the task itself, which any remark may use though a speaker happens to bear one as a name.
    screen = await asyncio.to_thread(screens.StoryScreen, read, character.id, f"{card} {character.name} player")
    clean = [pattern for pattern in patterns if not screen.carries_story(pattern.text)]
    async with quill.changing() as work:
        work.patterns = sorted(clean, key=lambda pattern: not pattern.committee)[:MOST_PATTERNS]
        if dropped := len(patterns) - len(clean):
            work.remark(f"Patterns left out because they named or quoted the story: {dropped}.")


def _weight(record: dict[str, str]) -> int:
    digit = regex.search("[0-5]", record.get("weight", ""))
    return int(digit[0]) if digit else LEAST_WEIGHT


async def _suggest(label: str, quill: Quill) -> None:
    patterns, fields = quill.draft.work.patterns or [], PASSES[label]
    card = await aspects.card_of(quill.house, await quill.character())
    # Those to be changed come first, since the end is what a short context loses.
    shown = aspects.as_material({field: card[field] for field in fields} | card)
    material = render("generators/character", card=shown, source="")
    answer = await quill.ask("suggest", material, 1500, patterns=patterns, fields=fields, most=MOST_SUGGESTIONS)
    found = records(answer, ["field", "old", "new", "why"])
    if not any("new" in each for each in found) and not sections(answer, ["no_change"]):
        raise Unusable(answer)
    offered = [_suggestion(each, card, fields) for each in found if "new" in each][:MOST_SUGGESTIONS]
    async with quill.changing() as work:
        for part in filter(None, offered):
            work.parts[str(len(work.parts) + 1)] = screens.screened(part)
        if None in offered:
            work.remark("A suggestion was left out because it did not fit the card as it is written.")
        work.weighed.append(label)


def _suggestion(record: dict[str, str], card: dict[str, str], fields: Sequence[str]) -> Part | None:
    field = record.get("field", "").strip("`*# ").lower().replace(" ", "_")
    old, new = record.get("old", ""), record["new"]
    if field not in fields or old == new:
        return None
    # Models copy a passage's words faithfully, but not its line breaks.
    passage = regex.search(r"\s+".join(map(regex.escape, old.split())), card[field])
    if passage is None:
        return None
    return Part(field=field, text=new, old=passage[0], why=clip(one_line(record.get("why", "")), 100))


def applied(text: str, part: Part) -> str | None:
    """The field with the suggestion in it; None if the passage that it replaces is no longer there."""
    if part.text and part.text in text and (part.old in part.text or part.old not in text):
        return text  # A save that was cut short got this far.
    if part.old:
        return text.replace(part.old, part.text, 1).strip() if part.old in text else None
    if part.field == "prompt" and not text:
        text = "{{original}}"  # Or the addition would be all of the prompt.
    return f"{text}\n\n{part.text}".strip()
