"""Run a batch of jobs in one transaction, confining each failure to the job that caused it."""

import asyncio
import logging
from collections.abc import MutableMapping
from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncEngine

from rules.common.errors import UserError
from rules.game_system.system import GameSystem
from storage.batch import Batch
from storage.batch_queue import Job
from storage.connections import open_connection
from storage.connections.base import BatchConnection
from storage.engines import DATABASE_TIMEOUT_SECONDS
from storage.errors import DatabaseUnavailableError
from storage.locks import is_lock_timeout
from storage.transaction import Transaction

logger = logging.getLogger(__name__)

_CONNECT_TIMEOUT_SECONDS = 3 * DATABASE_TIMEOUT_SECONDS
"""Also bounds the ping of a pooled connection, which the driver's own timeout does not."""


class _OutageError(Exception):
    """No job can run, because the database cannot be reached or does not respond."""


class _OperationalError(Exception):
    """The database failed a statement for a reason such as a lock or a full disk."""


class _DisconnectError(_OperationalError):
    """The connection broke during a batch."""


@dataclass(slots=True)
class BatchRunner:
    engine: AsyncEngine
    system_cache: MutableMapping[str, GameSystem]
    is_write: bool = False
    timeout_seconds: float | None = None
    keeps_connection: bool = True
    """Whether consecutive batches share a connection. They must then run one at a time."""
    _idle_connection: BatchConnection | None = field(default=None, init=False)

    async def release_connection(self) -> None:
        connection, self._idle_connection = self._idle_connection, None
        if connection:
            await connection.return_to_pool()

    async def run_batch(self, jobs: list[Job]) -> list[Job]:
        """Resolve the futures of `jobs`, except those that a lock blocked. Return those."""
        try:
            blocked_jobs = await self._run_isolating_failures(jobs)
        except _OutageError as error:
            _fail_jobs(jobs, error.__cause__)
            return []
        if expired_jobs := [job for job in blocked_jobs if _is_expired(job)]:
            _fail_jobs(expired_jobs, "another connection holds a lock")
        return [job for job in blocked_jobs if not job.future.done()]

    async def _run_isolating_failures(self, jobs: list[Job]) -> list[Job]:
        try:
            return await self._execute_with_reconnect(jobs)
        except _OutageError:
            raise
        except Exception as error:  # noqa: BLE001 - raised from the failing job's future
            if len(jobs) == 1:
                return _handle_job_error(jobs[0], error)
        # Nothing was committed. Bisecting finds the failing job in few transactions.
        middle = len(jobs) // 2
        blocked_jobs = await self._run_isolating_failures(jobs[:middle])
        # A scope's later jobs must not overtake its blocked ones.
        blocked_ids = {job.scope.scope_id for job in blocked_jobs}
        blocked_jobs += [job for job in jobs[middle:] if job.scope.scope_id in blocked_ids]
        if other_jobs := [job for job in jobs[middle:] if job.scope.scope_id not in blocked_ids]:
            blocked_jobs += await self._run_isolating_failures(other_jobs)
        return blocked_jobs

    async def _execute_with_reconnect(self, jobs: list[Job]) -> list[Job]:
        """Retry once on a broken connection, which is cheaper than a ping for each batch."""
        try:
            return await self._execute_on_connection(jobs)
        except _DisconnectError:
            # If the first commit succeeded, each job now detects its interaction as a duplicate.
            return await self._execute_on_connection(jobs)

    async def _execute_on_connection(self, jobs: list[Job]) -> list[Job]:
        connection, self._idle_connection = self._idle_connection, None
        try:
            if connection is None:
                async with asyncio.timeout(_CONNECT_TIMEOUT_SECONDS):
                    connection = await open_connection(self.engine)
        except Exception as error:
            raise _OutageError from error
        try:
            blocked_jobs = await self._execute_batch(connection, jobs)
        except Exception as error:
            is_timeout = isinstance(error.__cause__, TimeoutError)
            is_disconnect = connection.is_broken and not is_timeout
            await connection.return_to_pool(discard=is_timeout)
            if is_disconnect:
                raise _DisconnectError from error.__cause__ or error
            if isinstance(getattr(error, "orig", error), connection.OPERATIONAL_ERRORS):
                raise _OperationalError from error
            raise
        if self.keeps_connection:
            self._idle_connection = connection
        else:
            await connection.return_to_pool()
        return blocked_jobs

    async def _execute_batch(self, connection: BatchConnection, jobs: list[Job]) -> list[Job]:
        scope_ids = {job.scope.scope_id for job in jobs}
        if self.is_write:
            try:
                scope_ids = await connection.lock_scopes(scope_ids)
            except Exception as error:
                raise _OutageError from error
        runnable_jobs = [job for job in jobs if job.scope.scope_id in scope_ids]
        try:
            async with asyncio.timeout(self.timeout_seconds):
                outcomes = await self._execute_jobs(connection, runnable_jobs)
        except TimeoutError as error:
            raise _OutageError from error
        for job, outcome in zip(runnable_jobs, outcomes, strict=True):
            job.set_outcome(outcome)
        return [job for job in jobs if job.scope.scope_id not in scope_ids]

    async def _execute_jobs(self, connection: BatchConnection, jobs: list[Job]) -> list[object]:
        """Run `jobs` and commit. Return the result or `UserError` of each."""
        batch = Batch(connection, [job.scope for job in jobs], self.system_cache)
        if jobs:
            await batch.preload_data()
        outcomes: list[object] = []
        for job in jobs:
            transaction = Transaction(batch, job.scope)
            try:
                outcomes.append(await job.work(transaction))
            except UserError as error:
                outcomes.append(error)
                continue
            if self.is_write:
                await batch.apply_changes(transaction.changes, job.scope.scope_id)
        if self.is_write:
            await batch.flush_changes(commit=True)
        return outcomes


def _is_expired(job: Job) -> bool:
    return job.age_seconds > DATABASE_TIMEOUT_SECONDS


def _handle_job_error(job: Job, error: Exception) -> list[Job]:
    """Fail `job` with `error`, or return it if `error` means that a lock blocked it."""
    if not isinstance(error, _OperationalError):
        job.set_outcome(error)
    elif is_lock_timeout(error.__cause__):
        return [job]
    else:
        _fail_jobs([job], error.__cause__)
    return []


def _fail_jobs(jobs: list[Job], cause: object) -> None:
    description = str(getattr(cause, "orig", cause)) or "the query timed out"
    logger.warning("The database is unavailable: %s", description)
    for job in jobs:
        job.set_outcome(DatabaseUnavailableError())
