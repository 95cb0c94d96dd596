"""Minimal jobs for tests of the store."""

from copy import replace

from bot.application.table_factory import build_table
from rules.table.model import Settings
from storage.batch import JobScope


def increment_event_count(store, scope_id, after_save=lambda _: None):
    async def increment_count(tx):
        [table] = tx.tables or [build_table(scope_id, scope_id, Settings())]
        tx.save_table(replace(table, event_count=table.event_count + 1))
        after_save(tx)
        return table.event_count + 1

    return store.run_write_job(JobScope(scope_id), increment_count)


async def count_tables(tx):
    return len(tx.tables)
