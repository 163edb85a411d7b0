"""The system message: who the character is, and how the table works."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.domain.asides import defuse
from bot.domain.base import name_key
from bot.domain.request import Tool, ToolCall, clip, estimate_tokens
from bot.domain.salon import HOUSE_PROMPT
from bot.domain.template import Template
from bot.llm import written_calls

from . import limits, narration, safeguards, samples
from .brief import GUEST, Brief, fill
from .wording import render

INTRODUCTION_TOKENS = 200
_BETWEEN_EXAMPLES = re.compile(r"\n?<start>\n?", re.IGNORECASE)
# Fixed, so that a card is cut in the same places although the room varies a little from turn to turn.
_LENGTHS = [int(1.25**step) for step in range(65, 5, -1)]


class _Other(NamedTuple):
    name: str
    text: str
    plays: bool
    runs: bool = False
    """A player who is also a game master."""


def system_message(brief: Brief, room: int, *, native_tools: bool = False) -> str:
    """Within `room` tokens: the examples go first, then the longest texts are cut short."""
    sheet, prompt = brief.sheet, _prompt(brief)
    texts = {
        "prompt": prompt,
        "safeguards": safeguards.BLOCK if brief.salon.safeguards and not safeguards.carried_by(prompt) else "",
        "subprompts": "\n\n".join(filter(None, (brief.fill(each.text) for each in brief.seat.ticked(sheet)))),
        "template": brief.fill(_template(brief.salon.template)),
        "instructions": brief.fill(brief.salon.campaign.instructions),
        "scenario": brief.fill(_scenario(brief)),
        "What strangers know of you": brief.fill(sheet.identity),
        "What you hold to": brief.fill(sheet.manifesto),
        "Description": brief.fill(sheet.description),
        "Personality": brief.fill(sheet.personality),
        "Appearance": brief.fill(sheet.appearance),
        **narration.sections(brief),
    }
    dialogues = _BETWEEN_EXAMPLES.sub("\n\n", brief.fill(sheet.example_dialogues)).strip()
    examples = {"How you speak (examples only: none of this has happened)": dialogues}
    company = _company(brief)
    message = _render(brief, texts | examples, company, native_tools)
    for longest in (each for each in _LENGTHS if each <= room):
        if estimate_tokens(message) <= room:
            break
        shortened = [other._replace(text=clip(other.text, longest // 4)) for other in company]
        message = _render(brief, {key: clip(text, longest) for key, text in texts.items()}, shortened, native_tools)
    return message


def _render(brief: Brief, texts: dict[str, str], company: list[_Other], native_tools: bool) -> str:
    card = dict(texts)
    return render(
        "steady",
        prompt=card.pop("prompt"),
        safeguards=card.pop("safeguards"),
        subprompts=card.pop("subprompts"),
        template=card.pop("template"),
        instructions=card.pop("instructions"),
        scenario=card.pop("scenario"),
        informs=[inform.text for inform in brief.informs],
        tools=() if native_tools else [(_example(tool), tool.description) for tool in brief.tools],
        has_native_tools=native_tools and bool(brief.tools),
        card=card.items(),
        name=brief.sheet.name,
        aliases=brief.sheet.names[1:],
        pronouns=brief.sheet.pronouns,
        company=company,
        limits=limits.of_table(brief.salon),
        guest=GUEST if brief.user == GUEST and any(GUEST in text for text in texts.values()) else "",
        length=brief.salon.length,
        unattended=brief.salon.unattended,
    )


def _example(tool: Tool) -> str:
    return written_calls.write(
        ToolCall(id="", name=tool.name, arguments=dict.fromkeys(tool.parameters["properties"], "…"))
    )


def _prompt(brief: Brief) -> str:
    house = render("house", name=brief.sheet.name)
    prompts, wanted = brief.sheet.prompts, brief.seat.prompt
    if wanted == HOUSE_PROMPT:
        return house
    own = next((prompt for prompt in prompts if wanted and name_key(prompt.name) == name_key(wanted)), None)
    chosen = own or samples.chosen_as(wanted) or next(iter(prompts), None)
    return brief.fill(chosen.text, original=house) if chosen else house


@lru_cache(maxsize=256)
def _template(template: Template) -> str:
    return render("template", template=template)


def _scenario(brief: Brief) -> str:
    """The GM's; else the character's own, unless another at the table has come with a different one."""
    own = brief.sheet.scenarios[0].text if brief.sheet.scenarios else ""
    agreed = all(other.scenarios[0].text == own for other in brief.others if other.scenarios)
    return brief.salon.scenario or (own if agreed else "")


def _company(brief: Brief) -> list[_Other]:
    company = [_Other(sheet.name, fill(sheet.identity, sheet, user=brief.user), False) for sheet in brief.others]
    for (account_id, name), label in sorted(brief.labels.players.items(), key=lambda item: item[1]):
        persona = brief.personas.get(account_id or 0)
        description = persona.description if persona and persona.name == name else ""
        runs = account_id in brief.salon.campaign.gm_ids
        company.append(_Other(label, fill(description, brief.sheet, user=label), True, runs))
    # Defused last, since macros can put a stage direction together.
    return [other._replace(text=clip(defuse(" ".join(other.text.split())), INTRODUCTION_TOKENS)) for other in company]
