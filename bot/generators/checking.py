"""The last step of every generator: a second reading, which strikes what no card may say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.domain.draft import Draft, Part
from bot.domain.request import estimate_tokens
from bot.llm.tagged import sections

from . import aspects, screens, sources
from .quill import Quill, Step, Unusable

_NUMBERS = re.compile(r"(\d{1,5})(?: ?[-–] ?(\d{1,5}))?")


class _Sentence(NamedTuple):
    key: str
    field: str
    text: str


def step(draft: Draft, *, all_written: bool) -> Step:
    return Step("Checking that nothing binds a player", all_written and not unchecked(draft), _check)


def unchecked(draft: Draft) -> dict[str, Part]:
    parts = draft.work.parts.items()
    return {key: part for key, part in parts if part.text and not part.checked and part.field not in aspects.NOT_PROSE}


async def _check(quill: Quill) -> None:
    parts, struck = unchecked(quill.draft), set()
    for batch in _batches(parts, sources.room_for_source(quill.profiles[0])):
        numbered = (f"[{number}] ({each.field}) {each.text}" for number, each in enumerate(batch, 1))
        answer = await quill.ask("check", "\n".join(numbered), 300, public=sorted(aspects.PUBLIC))
        found = dict(sections(answer, ["strike"]))
        if "strike" not in found:
            raise Unusable(answer)
        spans = [range(int(first), int(last or first) + 1) for first, last in _NUMBERS.findall(found["strike"])]
        struck |= {each for number, each in enumerate(batch, 1) if any(number in span for span in spans)}
    async with quill.changing() as work:
        for key, part in parts.items():
            # Unless the GM has rewritten it meanwhile.
            if work.parts[key].text == part.text:
                work.parts[key] = screens.without(work.parts[key], {each.text for each in struck if each.key == key})
                work.parts[key].checked = True


def _batches(parts: dict[str, Part], room: int) -> Iterator[list[_Sentence]]:
    batch: list[_Sentence] = []
    size = 0
    for key, part in parts.items():
        for text in filter(None, map(str.strip, screens.sentences(part.text))):
            cost = estimate_tokens(text) + 6
            if batch and size + cost > room:
                yield batch
                batch, size = [], 0
            batch.append(_Sentence(key, part.field, text))
            size += cost
    if batch:
        yield batch
