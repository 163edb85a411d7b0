"""What the eval will cost, from a rehearsal that sends nothing, and what it did cost."""

from collections.abc import Sequence

from bot.domain.request import Completion, Usage
from bot.domain.spending import Bill
from bot.llm.gate import Gate
from bot.llm.profiles import Profile
from bot.llm.retries import Answer, Compose, Models

from .scenes import Scene
from .trials import Examiner, Panel


class Metered(Models):
    """Keeps the usage of each answer; None where a provider reported none."""

    def __init__(self, gate: Gate) -> None:
        super().__init__(gate)
        self.used: list[Usage | None] = []

    async def ask(self, profiles: Sequence[Profile], compose: Compose, bill: Bill) -> Answer:
        answer = await super().ask(profiles, compose, bill)
        self.used.append(answer.completion.usage)
        return answer


class _Rehearsal(Models):
    def __init__(self) -> None:
        self.used: list[Usage] = []

    async def ask(self, profiles: Sequence[Profile], compose: Compose, bill: Bill) -> Answer:
        profile = profiles[0]
        request = compose(profile, profile.context_tokens)
        read, written = request.estimated_tokens - request.max_tokens, request.max_tokens
        self.used.append(Usage(prompt_tokens=read, completion_tokens=written, usd=profile.worst_usd(read, written)))
        # Readable to each step, so that the next is reached, and as long as what that step will be handed.
        filler = "so " * (written - profile.reasoning_tokens)
        text = f'{{"summary": "{filler}"}}' if request.json_schema else f"<note>{filler}</note>"
        return Answer(profile=profile, request=request, completion=Completion(text=text))


async def estimate(panel: Panel, scenes: Sequence[Scene], runs: int) -> list[Usage]:
    """Of each call, if its answer runs to its full length."""
    models = _Rehearsal()
    async for _ in Examiner(models, panel, lambda: Bill(purpose="rehearsal", budgets=())).trials(scenes, 1):
        pass
    return models.used * runs


def in_words(calls: Sequence[Usage | None]) -> str:
    known = [usage for usage in calls if usage]
    prices = [usage.usd for usage in known if usage.usd is not None]
    words = [f"{len(calls):,} calls", f"{sum(usage.uncached_tokens for usage in known):,} tokens"]
    if prices:
        words.append(f"${sum(prices):,.2f}" if not 0 < sum(prices) < 0.01 else "under $0.01")
    if len(known) > len(prices):
        words.append(f"{len(known) - len(prices):,} of the calls at an unknown price")
    if len(calls) > len(known):
        words.append(f"not counting {len(calls) - len(known):,} calls whose usage was not reported")
    return ", ".join(words)
