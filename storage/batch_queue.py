"""Group pending jobs into batches, round-robin across scopes."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from storage.batch import JobScope
from storage.transaction import JobFunction

BATCH_SIZE = 64
_MIN_RETRY_DELAY_SECONDS, _MAX_RETRY_DELAY_SECONDS = 0.002, 0.5


@dataclass(frozen=True, slots=True)
class Job:
    scope: JobScope
    work: JobFunction[Any]
    future: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    submitted_at: float = field(default_factory=time.monotonic)

    @property
    def age_seconds(self) -> float:
        return time.monotonic() - self.submitted_at

    def set_outcome(self, outcome: object) -> None:
        """Resolve `future` with the result or exception `outcome`, unless it is already done."""
        if self.future.done():
            return
        if isinstance(outcome, Exception):
            self.future.set_exception(outcome)
        else:
            self.future.set_result(outcome)


class BatchQueue:
    """Runs one batch at a time. A job submitted to an idle queue starts without delay.

    `run_batch` returns the jobs that a lock blocked. Their scopes are retried after a delay, in
    their original order, while other scopes continue.
    """

    def __init__(self, run_batch: Callable[[list[Job]], Awaitable[list[Job]]]) -> None:
        self._run_batch = run_batch
        self._pending_jobs: dict[int, deque[Job]] = {}
        self._blocked_jobs: dict[int, deque[Job]] = {}
        self._is_draining = False
        self._tasks: set[asyncio.Task[None]] = set()

    def submit_job(self, scope: JobScope, work: JobFunction[Any]) -> asyncio.Future[Any]:
        job = Job(scope, work)
        if scope.scope_id in self._blocked_jobs:
            self._blocked_jobs[scope.scope_id].append(job)
        else:
            self._pending_jobs.setdefault(scope.scope_id, deque()).append(job)
            self._start_drain_task()
        return job.future

    async def wait_until_idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _start_task(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _start_drain_task(self) -> None:
        if not self._is_draining:
            self._is_draining = True
            self._start_task(self._drain_queue())

    async def _drain_queue(self) -> None:
        try:
            while self._pending_jobs:
                for job in reversed(await self._run_batch(self._take_next_batch())):
                    self._postpone_job(job)
        finally:
            self._is_draining = False

    def _take_next_batch(self) -> list[Job]:
        """Dequeue up to `BATCH_SIZE` jobs round-robin, so that no scope starves another."""
        jobs: list[Job] = []
        while self._pending_jobs and len(jobs) < BATCH_SIZE:
            scope_id = next(iter(self._pending_jobs))
            queue = self._pending_jobs.pop(scope_id)
            jobs.append(queue.popleft())
            if queue:
                self._pending_jobs[scope_id] = queue
        return jobs

    def _postpone_job(self, job: Job) -> None:
        """Return `job` to the front of its scope's queue, and suspend that queue."""
        scope_id = job.scope.scope_id
        if scope_id not in self._blocked_jobs:
            self._blocked_jobs[scope_id] = self._pending_jobs.pop(scope_id, deque())
            self._start_task(self._resume_scope_later(scope_id))
        self._blocked_jobs[scope_id].appendleft(job)

    async def _resume_scope_later(self, scope_id: int) -> None:
        backoff_seconds = self._blocked_jobs[scope_id][0].age_seconds / 4
        await asyncio.sleep(
            min(_MIN_RETRY_DELAY_SECONDS + backoff_seconds, _MAX_RETRY_DELAY_SECONDS)
        )
        self._pending_jobs[scope_id] = self._blocked_jobs.pop(scope_id)
        self._start_drain_task()
