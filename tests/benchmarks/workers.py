"""Benchmark odds, sheet rendering and long roll logs through the bot process.

Times are in milliseconds, from an interaction's delivery to its final response.
"""

import asyncio
import statistics
import sys
import time
from contextlib import asynccontextmanager
from itertools import count

import psutil

from tests.benchmarks import harness
from tests.support.characters import name_eightfold
from tests.support.loopback import open_loopback
from tests.support.roll_history import insert_rolls

EXPRESSIONS = ("3d6", "4d6kh3", "20d6", "100d6")
LOG_SIZES = (10_000, 100_000)
ROUND_COUNT = 10
_ROLL_INTERVAL_SECONDS = 0.02


async def time_command(member, command, **options):
    card = await member.run_command(command, **options)
    assert card.files, card
    return member.last_exchange.final_response_seconds * 1000


@asynccontextmanager
async def time_background_rolls(player):
    """Run `/roll` repeatedly as `player` until exit, and yield the list that collects the times."""
    times, stop_event = [], asyncio.Event()

    async def repeat_rolls():
        while not stop_event.is_set():
            await player.run_command("/roll", dice="1d20+5")
            times.append(player.last_exchange.final_response_seconds * 1000)
            await asyncio.sleep(_ROLL_INTERVAL_SECONDS)

    task = asyncio.create_task(repeat_rolls())
    try:
        yield times
    finally:
        stop_event.set()
        await task


async def measure_odds(requester):
    times = {"/odds 3d6, starting a worker": [await time_command(requester, "/odds", dice="3d6")]}
    bonuses = count(1)
    for expression in EXPRESSIONS:
        repeated_expressions = [expression] * ROUND_COUNT
        unique_expressions = [f"{expression}+{next(bonuses)}" for _ in range(ROUND_COUNT)]
        for name, texts in (
            (expression, repeated_expressions),
            (f"{expression}+n, never asked before", unique_expressions),
        ):
            times[f"/odds {name}"] = [
                await time_command(requester, "/odds", dice=text) for text in texts
            ]
    return times


async def measure_first_pdf(requester):
    draft = await requester.run_command("/roll-stats", system="eightfold", method="roll")
    await requester.click_button(await name_eightfold(requester, draft), "Post to table")
    milliseconds = await time_command(requester, "/character export", format="pdf")
    return {"/character export, PDF, starting a worker": [milliseconds]}


async def measure_sheet_exports(requester):
    return {
        f"/character export, {file_format.upper()}": [
            await time_command(requester, "/character export", format=file_format)
            for _ in range(ROUND_COUNT)
        ]
        for file_format in ("pdf", "png")
    }


async def measure_long_log(discord, database_url, server, other_player, roll_count):
    gm = server.add_member("GM", can_manage=True)
    await gm.run_command("/roll", dice="1d20")
    await asyncio.to_thread(insert_rolls, database_url, server.id, roll_count - 1)
    await gm.run_command("/dice reveal")
    log_card = await gm.run_command("/dice log")
    times = {f"/dice log of {roll_count:,} rolls": [gm.last_exchange.final_response_seconds * 1000]}
    times[f"/dice luck of {roll_count:,} rolls"] = [await time_command(gm, "/dice luck")]

    async with time_background_rolls(other_player) as roll_times:
        first_card = await gm.click_button(log_card, "Export")
        export_exchange = gm.last_exchange
        await discord.wait_until(
            lambda: any("To check" in card for card in (first_card, *export_exchange.followups)),
            "the log",
            120,
        )
        times[f"Export {roll_count:,} rolls"] = [export_exchange.elapsed_seconds * 1000]
    times[f"/roll during the export of {roll_count:,}"] = roll_times

    files = {
        discord.directory / name: data
        for card in (first_card, *export_exchange.followups)
        for name, data in card.files.items()
    }
    for path, data in files.items():
        path.write_bytes(data)
    return times | {
        f"statwright verify, {roll_count:,} rolls": [await time_verification(files, roll_count)]
    }


async def time_verification(paths, roll_count):
    start = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from bot.cli import main; main()", "verify", *paths),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    assert f"{roll_count:,} of {roll_count:,}".encode() in output, output
    return (time.perf_counter() - start) * 1000


async def measure_all_workloads(database_url):
    """Return each case's times, and the bot process's resident MB before and after all cases."""
    async with open_loopback(strict=False) as discord:
        server, *log_servers = (discord.add_server() for _ in range(1 + len(LOG_SIZES)))
        requester, other_player = server.add_member("Asker"), server.add_member("Bystander")
        bot_process = await discord.start_bot(database_url)
        times = await measure_first_pdf(requester)
        await bot_process.restart_process()
        bot = psutil.Process(bot_process.pid)
        async with time_background_rolls(other_player) as roll_times:
            await asyncio.sleep(2)
        times["/roll with nothing else running"], rss_before = roll_times, bot.memory_info().rss
        async with time_background_rolls(other_player) as roll_times:
            times |= await measure_odds(requester) | await measure_sheet_exports(requester)
        times["/roll during all of those"] = roll_times
        for log_server, roll_count in zip(log_servers, LOG_SIZES, strict=True):
            times |= await measure_long_log(
                discord, database_url, log_server, other_player, roll_count
            )
        return times, rss_before / 1e6, bot.memory_info().rss / 1e6


async def report_workers(postgres_url, _seed):
    with harness.create_database(postgres_url) as url:
        times, megabytes_before, megabytes_after = await measure_all_workloads(url)
    harness.print_table(
        ("Work", "Runs", "Median ms", "Worst ms"),
        *(
            (
                case,
                len(case_times),
                f"{statistics.median(case_times):,.0f}",
                f"{max(case_times):,.0f}",
            )
            for case, case_times in times.items()
        ),
    )
    print(
        f"\nThe bot's own memory: {megabytes_before:.0f} MB before, {megabytes_after:.0f} MB after"
    )
