"""A pool of reusable subprocesses, so that expensive jobs cannot block the event loop."""

import asyncio
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from bot.workers.fair_queue import FairQueue
from bot.workers.process import WorkerProcess
from rules.common.errors import UserError

_SHUTDOWN_MESSAGE = "The bot is restarting. Try again in a moment."

current_scope_id = ContextVar("current_scope_id", default=0)
"""The scope whose interaction is being handled. Each scope has its own queue of jobs."""


class WorkerPool:
    """Runs top-level functions whose arguments and results can be pickled.

    A running job has its own process, so killing it affects no other job. A thread waits on each
    process, because asyncio subprocesses do not work with the Windows selector event loop.
    """

    def __init__(
        self,
        *,
        process_count: int = 2,
        max_queued_jobs: int = 16,
        timeout_seconds: float = 10,
        memory_limit_bytes: int = 512 * 2**20,
        idle_timeout_seconds: float = 300,
    ) -> None:
        """`max_queued_jobs` applies to each scope."""
        self._capacity = process_count + max_queued_jobs
        self._timeout_seconds = timeout_seconds
        self._memory_limit_bytes = memory_limit_bytes
        self._executor = ThreadPoolExecutor(process_count, thread_name_prefix="worker")
        self._queue = FairQueue(process_count)
        self._idle_timeout_seconds = idle_timeout_seconds
        self._idle_timer: asyncio.TimerHandle | None = None
        self._lock = threading.Lock()
        self._idle_processes: list[WorkerProcess] = []
        self._busy_processes: set[WorkerProcess] = set()
        self._is_closed = False
        self._active_user_ids: set[int] = set()

    @contextmanager
    def reserve_user_slot(self, user_id: int) -> Iterator[None]:
        """Allow `user_id` one request at a time, so that one user cannot occupy every process."""
        if user_id in self._active_user_ids:
            raise UserError(
                "I'm still working on your last request. Try again when it has arrived."
            )
        self._active_user_ids.add(user_id)
        try:
            yield
        finally:
            self._active_user_ids.remove(user_id)

    async def run_job[**P, T](self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run_job_with_timeout(self._timeout_seconds, job, *args, **kwargs)

    async def run_job_with_timeout[**P, T](
        self, timeout_seconds: float, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `job` with a limit of `timeout_seconds`, which excludes time spent in the queue."""
        scope_id, loop = current_scope_id.get(), asyncio.get_running_loop()
        if self._queue.count_requests(scope_id) >= self._capacity:
            raise UserError("The bot is busy with other requests like this. Try again in a moment.")
        async with self._queue.acquire_slot(scope_id):
            if self._is_closed:
                raise UserError(_SHUTDOWN_MESSAGE)
            try:
                result: T = await loop.run_in_executor(
                    self._executor,
                    self._execute_job,
                    partial(job, *args, **kwargs),
                    timeout_seconds,
                )
            finally:
                self._restart_idle_timer()
        return result

    async def close_pool(self) -> None:
        """Terminate every process. Running and queued jobs raise `UserError`."""
        self._is_closed = True
        self._restart_idle_timer()
        await asyncio.to_thread(self._stop_processes)

    def _restart_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if not self._is_closed:
            self._idle_timer = asyncio.get_running_loop().call_later(
                self._idle_timeout_seconds, self._executor.submit, self._close_idle_processes
            )

    def _close_idle_processes(self) -> None:
        with self._lock:
            idle_processes, self._idle_processes = self._idle_processes, []
        for process in idle_processes:
            process.reap_child()

    def _execute_job(self, job: Callable[[], object], timeout_seconds: float) -> Any:  # noqa: ANN401
        request = pickle.dumps(job)
        process = self._acquire_process()
        try:
            return process.run_job(request, timeout_seconds)
        except UserError:
            if self._is_closed:
                raise UserError(_SHUTDOWN_MESSAGE) from None
            raise
        finally:
            with self._lock:
                self._busy_processes.remove(process)
                self._idle_processes.append(process)

    def _acquire_process(self) -> WorkerProcess:
        """Return the most recently used idle process (its caches are warmest), or a new one."""
        with self._lock:
            if self._is_closed:
                raise UserError(_SHUTDOWN_MESSAGE)
            while self._idle_processes and not self._idle_processes[-1].is_alive:
                self._idle_processes.pop().reap_child()
            process = (
                self._idle_processes.pop()
                if self._idle_processes
                else WorkerProcess(self._memory_limit_bytes)
            )
            self._busy_processes.add(process)
            return process

    def _stop_processes(self) -> None:
        with self._lock:
            for process in self._busy_processes:
                process.kill_child()
        self._executor.shutdown()
        self._close_idle_processes()
