"""Background tasks that exist only while they have work."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from . import incidents
from .cancelling import cancel_all

T = TypeVar("T")
Job = Callable[[], Awaitable[None]]


class Interrupted(Exception):
    """What a piece of work was based on has changed."""


class Workers:
    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Task[None]] = {}
        self._again: set[Hashable] = set()
        self._timers: dict[Hashable, asyncio.TimerHandle] = {}
        self._interruptible: dict[Hashable, asyncio.Task[Any]] = {}
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._stopped = False

    @property
    def under_way(self) -> int:
        return len(self._interruptible)

    def lock(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def wake(self, key: Hashable, job: Job) -> None:
        """Run a job. If it is running, it runs once more when it ends."""
        if key in self._running:
            self._again.add(key)
        elif not self._stopped:
            self._running[key] = asyncio.create_task(self._work(key, job))

    def wake_in(self, seconds: float, key: Hashable, job: Job) -> None:
        """Replaces any earlier appointment under this key."""

        def ring() -> None:
            del self._timers[key]
            self.wake(key, job)

        if timer := self._timers.get(key):
            timer.cancel()
        self._timers[key] = asyncio.get_running_loop().call_later(seconds, ring)

    async def interruptibly(self, key: Hashable, work: Coroutine[Any, Any, T]) -> T:
        self._interruptible[key] = task = asyncio.create_task(work)
        try:
            return await task
        except asyncio.CancelledError:
            if (own := asyncio.current_task()) and own.cancelling():
                raise
            raise Interrupted from None
        finally:
            del self._interruptible[key]

    def interrupt(self, key: Hashable) -> None:
        if task := self._interruptible.get(key):
            task.cancel()

    async def finished(self, key: Hashable) -> None:
        if task := self._running.get(key):
            await asyncio.wait([task])

    async def idle(self) -> None:
        while self._running:
            await asyncio.wait(self._running.values())

    async def stop(self) -> None:
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()
        await cancel_all(self._running.values())
        # A task that is cancelled before it has begun cannot strike itself off.
        self._running.clear()

    async def _work(self, key: Hashable, job: Job) -> None:
        try:
            while True:
                self._again.discard(key)
                try:
                    await job()
                except Exception as error:
                    incidents.report(error)
                if key not in self._again:
                    return
        finally:
            del self._running[key]
