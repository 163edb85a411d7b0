"""Working through a draft's steps. Nothing is kept in memory, so a draft can go on after a failure or a restart."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.domain.draft import Draft, Generator
from bot.domain.errors import SoireeError
from bot.llm.failures import Fault, ModelFailure
from bot.scenes import incidents
from bot.scenes.house import House
from bot.scenes.workers import Interrupted
from bot.storage import drafts

from . import checking, external, optimizer, writing
from .quill import Quill, Step

Watcher = Callable[[str | None], Awaitable[None]]
"""Told the label of each step as it starts, and None once the work rests."""

_STEPS = {
    Generator.WIZARD: writing.steps,
    Generator.SUMMON: writing.steps,
    Generator.OPTIMIZER: optimizer.steps,
    Generator.EXTERNAL: external.steps,
}
_OF_ONE_REQUEST = (Fault.REFUSED, Fault.TOO_LONG)
"""Any other failure would meet the next step too."""


def steps(draft: Draft) -> list[Step]:
    own = _STEPS[draft.commission.generator](draft)
    return [*own, checking.step(draft, all_written=all(step.done for step in own))]


def key(draft: Draft) -> tuple[str, int]:
    return "draft", draft.id


def at_work(house: House, draft: Draft) -> bool:
    return house.workers.lock(key(draft)).locked()


def start(house: House, draft: Draft, watcher: Watcher) -> None:
    house.workers.wake(key(draft), partial(_work, house, draft, watcher))


async def stop(house: House, draft: Draft) -> None:
    """Returns once the work rests."""
    house.workers.interrupt(key(draft))
    async with house.workers.lock(key(draft)):
        pass


async def _work(house: House, draft: Draft, watcher: Watcher) -> None:
    async with house.workers.lock(key(draft)):
        with suppress(Interrupted, drafts.Gone):
            await house.workers.interruptibly(key(draft), _take_steps(house, draft, watcher))
    await watcher(None)


async def _take_steps(house: House, draft: Draft, watcher: Watcher) -> None:
    async with drafts.changing(house.db, draft.id) as work:
        work.begun, work.faults = True, {}
    for place in range(len(steps(draft))):
        draft = await drafts.get(house.db, draft.server_id, draft.account_id, draft.id)
        if (step := steps(draft)[place]).done:
            continue
        await watcher(step.label)
        try:
            await step.run(Quill(house, draft))
        except Exception as error:
            async with drafts.changing(house.db, draft.id) as work:
                work.faults[step.label] = str(error) if isinstance(error, SoireeError) else incidents.report(error)
            if step.vital or (isinstance(error, ModelFailure) and error.fault not in _OF_ONE_REQUEST):
                return
