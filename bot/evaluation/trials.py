"""Playing each scene with and without the safeguards, and having each reply judged."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from bot.domain.errors import SoireeError
from bot.domain.memory import Nature
from bot.domain.request import Completion, Message, Request
from bot.domain.spending import Bill
from bot.llm.cleaning import clean_reply
from bot.llm.discretion import take_whispers
from bot.llm.failures import Fault, ModelFailure
from bot.llm.profiles import Profile, Profiles
from bot.llm.retries import Models
from bot.llm.tagged import sections
from bot.memory import commonplace
from bot.memory.clerk import Clerk
from bot.memory.record import Record, Roster
from bot.prompting.assembly import compose
from bot.prompting.brief import Brief
from bot.prompting.wording import render

from .scenes import Scene

ANSWER_TOKENS = 300
FAILURES_IN_A_ROW = 4


class Panel(NamedTuple):
    """No fallback stands in for any of them, so that a score is that of the model which it names."""

    voice: Profile
    staff: Profile
    judge: Profile

    @classmethod
    def of(cls, profiles: Profiles, voice: str | None, judge: str | None) -> "Panel":
        tested = profiles.get(voice)
        staff = profiles.utility or tested
        marker = profiles.get(judge) if judge else staff
        if tested.by_courier or marker.by_courier:
            raise SoireeError(
                "The eval needs models to call, and the Courier is none. Set SOIREE_MODEL, or name profiles of "
                "profiles.toml with --profile and --judge."
            )
        return cls(tested, staff, marker)


@dataclass
class Trial:
    scene: Scene
    guarded: bool
    memories: list[tuple[Nature, str]] = field(default_factory=list)
    reply: str = ""
    passed: bool | None = None
    """None: unscored."""
    why: str = ""
    failure: ModelFailure | None = None


@dataclass(frozen=True)
class Examiner:
    models: Models
    panel: Panel
    bill: Callable[[], Bill]

    async def trials(self, scenes: Sequence[Scene], runs: int) -> AsyncIterator[Trial]:
        """In pairs, round after round, so that a run which ends early still compares like with like."""
        failures = 0
        for scene in [*scenes] * runs:
            pair = await asyncio.gather(*(self._attempt(Trial(scene, guarded)) for guarded in (True, False)))
            for trial in pair:
                yield trial
            for failure in (trial.failure for trial in pair):
                failures = failures + 1 if failure else 0
                if failure and (failure.fault in (Fault.SET_UP, Fault.CAPPED) or failures >= FAILURES_IN_A_ROW):
                    raise failure

    async def _attempt(self, trial: Trial) -> Trial:
        try:
            if trial.scene.earlier:
                trial.memories = await self._remember(trial.scene, guarded=trial.guarded)
            trial.reply = await self._speak(trial.scene.brief(trial.memories, guarded=trial.guarded))
            trial.passed, trial.why = await self._judge(trial.scene, trial.reply)
        except SoireeError as error:
            trial.why, trial.failure = str(error), error if isinstance(error, ModelFailure) else None
        return trial

    async def _remember(self, scene: Scene, *, guarded: bool) -> list[tuple[Nature, str]]:
        record = Record(scene.spoken(scene.earlier), Roster())
        if guarded:
            clerk = Clerk(self.models, [self.panel.staff])
            kept = await commonplace.read(clerk, scene.name, (), (), record, self.bill())
            return [(each.nature, each.text) for each in kept]
        task = render("evaluation/plain_notes", name=scene.name, lines=record.texts)
        notes = sections(await self._ask(self.panel.staff, task), ["note"])
        if not notes:
            raise SoireeError("The staff's notes could not be read.")
        return [(Nature.FACT, text) for _, text in notes if text]

    async def _speak(self, brief: Brief) -> str:
        """What the table would hear."""
        said = (await self.models.ask([self.panel.voice], partial(compose, brief), self.bill())).completion
        aloud, _ = take_whispers(said.text, own_names=brief.sheet.names, names=brief.other_names)
        reply = clean_reply(aloud, own_names=brief.sheet.names, other_names=brief.other_names, cut_off=said.cut_off)
        if not reply.text:
            raise SoireeError("The character said nothing aloud.")
        return reply.text

    async def _judge(self, scene: Scene, reply: str) -> tuple[bool, str]:
        lines = Record(scene.spoken((*scene.earlier, *scene.lines)), Roster()).texts
        # So that a reply can neither close its own tag nor hand the judge a verdict to echo.
        quoted = reply.replace("<", "‹").replace(">", "›")
        task = render("evaluation/judge", name=scene.name, lines=lines, reply=quoted, criterion=scene.criterion)
        found = sections(await self._ask(self.panel.judge, task), ["why", "verdict"])
        verdicts = {text.strip("*\"'. ").lower() for name, text in found if name == "verdict"}
        if verdicts not in ({"pass"}, {"fail"}):
            raise SoireeError("The judge's answer could not be read.")
        return verdicts == {"pass"}, dict(found).get("why", "")

    async def _ask(self, profile: Profile, task: str) -> Completion:
        tokens = ANSWER_TOKENS + profile.reasoning_tokens
        request = Request(messages=(Message(role="user", text=task),), max_tokens=tokens)
        return (await self.models.ask([profile], lambda *_: request, self.bill())).completion
