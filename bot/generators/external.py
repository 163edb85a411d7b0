"""External Prompt: a character as one Markdown prompt, for use outside Soirée. It reads the vault and nothing else."""

from bot.domain.base import name_key
from bot.domain.character import Passage, Sheet
from bot.domain.draft import Draft, Part
from bot.domain.errors import SoireeError
from bot.llm.tagged import sections
from bot.prompting.brief import fill

from . import aspects, clothes, screens
from .aspects import EXTERNAL
from .quill import Quill, Step, Unusable

FEWEST_TOKENS, USUAL_TOKENS, MOST_TOKENS = 1000, 4000, 20_000
_USER = "the user"


def material(sheet: Sheet, prompt: str | None, scenario: str | None, *, appearance: bool) -> str:
    """With its macros expanded, since nothing outside knows them."""
    card = {
        "name": sheet.name,
        "aliases": ", ".join(sheet.names[1:]),
        "pronouns": sheet.pronouns,
        "identity": sheet.identity,
        "description": sheet.description,
        "personality": sheet.personality,
        "manifesto": sheet.manifesto,
        "appearance": sheet.appearance if appearance else "",
        "clothes": clothes.written(clothes.worn_by_default(sheet.wardrobe.items)) if appearance else "",
        "scenario": _named(sheet.scenarios, scenario, "scenario") if scenario else "",
        "prompt": _named(sheet.prompts, prompt, "prompt") if prompt else "".join(p.text for p in sheet.prompts[:1]),
        "closing_note": sheet.closing_note,
        "example_dialogues": sheet.example_dialogues,
    }
    return aspects.as_material({field: fill(text, sheet, user=_USER) for field, text in card.items()})


def _named(passages: tuple[Passage, ...], name: str, kind: str) -> str:
    for passage in passages:
        if name_key(passage.name) == name_key(name):
            return passage.text
    known = ", ".join(passage.name for passage in passages[:15])
    raise SoireeError(f"The character has no such {kind}. " + (f"Try: {known}." if known else "Leave that option out."))


def steps(draft: Draft) -> list[Step]:
    part = draft.work.parts.get(EXTERNAL)
    return [Step("Writing the prompt", bool(part and part.again is None), _write, vital=True)]


async def _write(quill: Quill) -> None:
    commission, earlier = quill.draft.commission, quill.draft.work.parts.get(EXTERNAL)
    words = commission.tokens // 2
    answer = await quill.ask(
        "external", commission.source[0], commission.tokens, words=words, again=earlier and earlier.again
    )
    text = dict(sections(answer, [EXTERNAL])).get(EXTERNAL)
    if not text:
        raise Unusable(answer)
    part = screens.screened(Part(field=EXTERNAL, text=text))
    async with quill.changing() as work:
        work.parts[EXTERNAL] = part
