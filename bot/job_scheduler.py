"""Resume the table jobs that a crash or a database outage interrupted."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

import discord
from discord.ext import commands, tasks

from bot.client import Statwright
from bot.features.privacy.handlers import publish_resumed_erasure
from bot.features.privacy.service import erasure
from bot.features.tables.service import deletion, table_import
from storage import sqlite_files
from storage.batch import GLOBAL_SCOPE
from storage.codecs import to_unix_seconds
from storage.engines import get_sqlite_path
from storage.errors import DatabaseUnavailableError
from storage.queries import jobs
from storage.queries.jobs import TableJob
from storage.schema import JobKind
from storage.store import Store

log = logging.getLogger(__name__)

_STALE_JOB_AGE = timedelta(minutes=3)


class JobScheduler(commands.Cog):
    def __init__(self, bot: Statwright) -> None:
        self._bot = bot
        self._store = bot.app.store
        self._resume_functions: dict[JobKind, Callable[[Store, int, TableJob], Awaitable[None]]] = {
            JobKind.DELETION: deletion.finish_deletion,
            JobKind.IMPORT: table_import.roll_back_import,
            JobKind.ERASURE: self._finish_erasure,
        }

    async def cog_load(self) -> None:
        self.run_maintenance.start()

    async def cog_unload(self) -> None:
        self.run_maintenance.cancel()

    @tasks.loop(minutes=1)
    async def run_maintenance(self) -> None:
        with suppress(DatabaseUnavailableError):
            await self._resume_jobs(discord.utils.utcnow())
        if path := get_sqlite_path(self._store.url):
            await asyncio.to_thread(sqlite_files.delete_expired_migration_backups, path)

    async def _resume_jobs(self, now: datetime) -> None:
        """Resume every stale job and, at startup, every job on this process's shards."""
        is_startup = self.run_maintenance.current_loop == 0
        cutoff = to_unix_seconds(now - _STALE_JOB_AGE)
        for scope_id, job in await self._store.read_unbatched(GLOBAL_SCOPE, jobs.list_all_jobs):
            if job.updated_at < cutoff or (is_startup and self._bot.is_on_local_shard(scope_id)):
                try:
                    await self._resume_functions[job.kind](self._store, scope_id, job)
                except DatabaseUnavailableError:
                    raise
                except Exception:
                    log.exception("The %s job of table %d failed", job.kind, job.table_id)

    async def _finish_erasure(self, store: Store, scope_id: int, job: TableJob) -> None:
        if notice := await erasure.resume_records_erasure(store, scope_id, job):
            await publish_resumed_erasure(self._bot, self._bot.app, notice)
        await erasure.erase_table_logs(store, scope_id, job)
