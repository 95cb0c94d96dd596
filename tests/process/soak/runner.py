"""Kill and restart the bot while the tables are active."""

import asyncio
import random
from collections import Counter
from contextlib import suppress

from rules.fairness.verification import verify_log
from tests.process.soak.archive_table import ArchiveTable
from tests.process.soak.creation_table import CreationTable
from tests.process.soak.fight_table import FightTable
from tests.support.loopback import NoResponseError
from tests.support.roll_history import read_exported_lines
from tests.support.sql import execute_sql

_TIMEOUT_SECONDS = 60


async def run_soak(loopback, database_url, *, kill_count, seed):
    """Return the number of audited results in each category."""
    rng = random.Random(seed)
    tables = [
        table_class(loopback.add_server(), rng)
        for table_class in (CreationTable, FightTable, ArchiveTable)
    ]
    bot = await loopback.start_bot(database_url)
    for table in tables:
        await table.set_up_table(database_url)
    for _ in range(kill_count):
        await _run_until_killed(loopback, bot, tables, rng.randrange(20, 600))
        await bot.start_process()
        await loopback.wait_until(
            lambda: not execute_sql(database_url, "SELECT kind FROM jobs"),
            "the interrupted jobs to finish",
            _TIMEOUT_SECONDS,
        )
        assert "ERROR" not in bot.output, bot.output
        for table in tables:
            table.audit_state(database_url)

    for table in tables:
        table.audit_history(database_url)
    for table in tables[:2]:
        log_card = await table.gm.send_component(f"dice.export:{table.server.id}:0")
        verify_log(read_exported_lines(log_card))
    return sum((table.checked_counts for table in tables), Counter())


async def _run_until_killed(loopback, bot, tables, interaction_count):
    for table in tables:
        with suppress(NoResponseError):
            await table.prepare_run()
    exchange_threshold = len(loopback.exchanges) + interaction_count
    actors_future = asyncio.gather(
        *(_repeat_actor(actor) for table in tables for actor in table.list_actors())
    )
    await loopback.wait_until(
        lambda: len(loopback.exchanges) > exchange_threshold or actors_future.done(),
        "interactions",
        _TIMEOUT_SECONDS,
    )
    await bot.kill_process()
    await actors_future


async def _repeat_actor(actor):
    with suppress(NoResponseError):
        while True:
            await actor()
