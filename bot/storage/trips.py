"""Trips to the writer's thread. Each waits on the event loop twice, so in a busy house several writes share one."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

Rows = list[sqlite3.Row]
Job = Callable[[sqlite3.Connection], Rows]


class SharedTrips:
    def __init__(
        self, writing: asyncio.Lock, work: Callable[[Callable[[sqlite3.Connection], Any]], Awaitable[Any]]
    ) -> None:
        self._writing, self._work = writing, work
        self._waiting: list[tuple[Job, asyncio.Future[Rows]]] = []
        self._trips: set[asyncio.Task[None]] = set()

    async def commit(self, job: Job) -> Rows:
        """It takes effect whole or not at all, whatever becomes of the others."""
        if not self._waiting:
            # A task of its own, so that one caller's cancellation is not everyone's.
            self._trips.add(trip := asyncio.create_task(self._set_out()))
            trip.add_done_callback(self._trips.discard)
        done: asyncio.Future[Rows] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, done))
        return await done

    async def _set_out(self) -> None:
        async with self._writing:
            going, self._waiting = [each for each in self._waiting if not each[1].cancelled()], []
            try:
                outcomes = await self._work(partial(_commit, [job for job, _ in going])) if going else []
            except Exception as error:
                outcomes = [error] * len(going)
            for (_, done), outcome in zip(going, outcomes, strict=True):
                if done.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    done.set_exception(outcome)
                else:
                    done.set_result(outcome)


def _commit(jobs: Sequence[Job], connection: sqlite3.Connection) -> list[Rows | Exception]:
    try:
        with connection:
            return [job(connection) for job in jobs]
    except Exception as error:
        return [error] if len(jobs) == 1 else [_commit([job], connection)[0] for job in jobs]
