"""Benchmark the latency of /roll while another table of the same server imports a long campaign."""

import asyncio
import statistics
import time

from tests.benchmarks import harness
from tests.support.loopback import open_loopback
from tests.support.roll_history import insert_rolls
from tests.support.sql import execute_sql

ROLL_COUNT = 100_000
ROLL_INTERVAL_SECONDS = 0.1


async def measure_rolls_during(player, action):
    """Return the result of `action`, its duration, and the median and maximum /roll latency."""
    start, task, latencies = time.perf_counter(), asyncio.ensure_future(action), []
    while not task.done():
        await player.run_command("/roll", dice="d20")
        latencies.append(1000 * player.last_exchange.initial_response_seconds)
        await asyncio.sleep(ROLL_INTERVAL_SECONDS)
    values = (time.perf_counter() - start, statistics.median(latencies), max(latencies))
    return task.result(), [f"{value:.0f}" for value in values]


async def export_parts(discord, gm):
    first_card = await gm.run_command("/table export")
    cards = [first_card]
    await discord.wait_until(
        lambda: any("/table import" in card for card in [*cards, *gm.last_exchange.followups]),
        timeout_seconds=900,
    )
    cards += gm.last_exchange.followups
    return sorted({part for card in cards for part in card.files.items()})


async def upload_parts(gm, parts):
    for part in parts:
        card = await gm.run_command("/table import", file=part)
    return card


async def report_table_import(postgres_url, _seed):
    with harness.create_database(postgres_url) as url:
        async with open_loopback(strict=False) as discord:
            discord.response_timeout_seconds = 900
            server = discord.add_server()
            source_gm, player = server.add_member("GM", can_manage=True), server.add_member("Alice")
            gm = source_gm.copy_for_channel(server.add_channel("side"))
            await discord.start_bot(url)
            await harness.create_eightfold_character(player)
            insert_rolls(url, server.id, ROLL_COUNT)
            parts = await export_parts(discord, source_gm)
            await gm.run_command("/table create", name="Copy")

            _, idle_row = await measure_rolls_during(player, asyncio.sleep(10))
            preview, upload_row = await measure_rolls_during(player, upload_parts(gm, parts))
            _, import_row = await measure_rolls_during(player, gm.click_button(preview, "Import"))
            query = f"SELECT count(*) FROM rolls WHERE table_id <> {server.id}"
            assert execute_sql(url, query) == [(ROLL_COUNT + 1,)]
    harness.print_table(
        ("During", "Seconds", "Median /roll (ms)", "Slowest /roll (ms)"),
        ("Nothing", *idle_row),
        (f"The upload of {len(parts)} parts", *upload_row),
        (f"The import of {ROLL_COUNT:,} rolls", *import_row),
    )
