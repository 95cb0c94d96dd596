"""The services' interface to the database: run a job and return its result after commit."""

import asyncio
from collections.abc import Awaitable
from copy import replace
from weakref import WeakValueDictionary

import sqlalchemy as sa
from cachetools import LRUCache

from rules.common.errors import UserError
from rules.game_system.system import GameSystem
from storage.batch import JobScope
from storage.batch_queue import BatchQueue
from storage.batch_runner import BatchRunner
from storage.engines import (
    DATABASE_TIMEOUT_SECONDS,
    create_engine,
    format_driver_error,
    parse_database_url,
)
from storage.migrate import migrate_database
from storage.transaction import JobFunction

_SYSTEM_CACHE_CHARACTERS = 8_000_000
"""The total source length of the cached systems. Each takes about 13 bytes a character."""
_MAX_UNBATCHED_READS = 14
"""One fewer than SQLAlchemy's default pool allows, which reserves a connection for other reads."""
_MAX_UNBATCHED_READS_PER_SCOPE = 2
_UNBATCHED_READ_TIMEOUT_SECONDS = 120


class Store:
    """Commits all pending writes in one transaction. Reads use a separate queue."""

    def __init__(self, url: str) -> None:
        self.url = parse_database_url(url)
        self._write_engine = create_engine(self.url)
        self._read_engine = create_engine(
            self.url, isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True
        )
        system_cache: LRUCache[str, GameSystem] = LRUCache(
            _SYSTEM_CACHE_CHARACTERS, getsizeof=lambda system: len(system.source)
        )
        self._writer = BatchRunner(self._write_engine, system_cache, is_write=True)
        self._reader = BatchRunner(
            self._read_engine, system_cache, timeout_seconds=DATABASE_TIMEOUT_SECONDS
        )
        self._write_queue = BatchQueue(self._writer.run_batch)
        self._read_queue = BatchQueue(self._reader.run_batch)
        self._unbatched_reader = replace(
            self._reader, timeout_seconds=_UNBATCHED_READ_TIMEOUT_SECONDS, keeps_connection=False
        )
        self._unbatched_read_slots = asyncio.Semaphore(_MAX_UNBATCHED_READS)
        self._scope_read_slots: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    async def open_database(self) -> None:
        try:
            await migrate_database(self._write_engine)
        except (sa.exc.DBAPIError, OSError) as error:
            cause = format_driver_error(error)
            raise UserError(
                f"The database can't be opened: {cause}. Check DATABASE_URL."
            ) from error

    async def close_database(self) -> None:
        await self._write_queue.wait_until_idle()
        await self._read_queue.wait_until_idle()
        for runner in (self._reader, self._writer):
            await runner.release_connection()
            await runner.engine.dispose()

    def run_write_job[T](self, scope: JobScope, work: JobFunction[T]) -> Awaitable[T]:
        """Run `work` under the scope's cross-process write lock. `work` may run more than once."""
        return self._write_queue.submit_job(scope, work)

    async def write_until_done(self, scope: JobScope, step: JobFunction[bool]) -> None:
        """Run `step` in separate writes until it returns True, so that other jobs interleave."""
        while not await self.run_write_job(scope, step):
            pass

    def run_read_job[T](self, scope: JobScope, work: JobFunction[T]) -> Awaitable[T]:
        return self._read_queue.submit_job(scope, work)

    async def read_unbatched[T](self, scope: JobScope, work: JobFunction[T]) -> T:
        """Run the slow read `work` on its own connection, so that it blocks no other job."""
        scope_slots = self._scope_read_slots.setdefault(
            scope.scope_id, asyncio.Semaphore(_MAX_UNBATCHED_READS_PER_SCOPE)
        )
        async with scope_slots, self._unbatched_read_slots:
            result: T = await BatchQueue(self._unbatched_reader.run_batch).submit_job(scope, work)
        return result
