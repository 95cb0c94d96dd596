"""Benchmark each interaction of `large_table`, from a new process's first use onward."""

import asyncio
import statistics
from collections import defaultdict
from functools import partial

import psutil

from bot.ui.components import AccentColor
from tests.benchmarks import harness, large_table
from tests.support.cards import Card
from tests.support.loopback import open_loopback

ROUND_COUNT = 11
_POLL_SECONDS, _IDLE_POLL_COUNT = 0.002, 3


class TimedDriver:
    """Forwards one call to `member`, and appends (response seconds, CPU seconds) to `samples`."""

    def __init__(self, process, member, samples):
        self._process, self._member, self._samples = process, member, samples

    def __getattr__(self, method_name):
        return partial(self._time_call, getattr(self._member, method_name))

    async def _time_call(self, method, *arguments, **options):
        initial_cpu_seconds = await self._read_cpu_seconds_when_idle()
        with harness.disable_gc():
            response = await method(*arguments, **options)
        assert not _is_refusal(response), response
        cpu_seconds = await self._read_cpu_seconds_when_idle() - initial_cpu_seconds
        self._samples.append((self._member.last_exchange.final_response_seconds, cpu_seconds))
        return response

    async def _read_cpu_seconds_when_idle(self):
        """Wait for the card refreshes that follow a response, which delay the next interaction."""
        idle_count = 0
        while idle_count < _IDLE_POLL_COUNT:
            await asyncio.sleep(_POLL_SECONDS)
            idle_count = 0 if self._process.status() == psutil.STATUS_RUNNING else idle_count + 1
        return sum(self._process.cpu_times()[:2])


def _is_refusal(response):
    return (
        isinstance(response, Card)
        and response.is_ephemeral
        and not response.button_labels
        and response.payload["components"][0].get("accent_color") == AccentColor.DANGER
    )


async def measure_large_table(postgres_url, round_count=ROUND_COUNT):
    """Return the samples of each case. The first is from a process that has just started."""
    samples_by_case = defaultdict(list)
    with harness.create_database(postgres_url) as url:
        async with open_loopback(strict=False) as discord:
            server = discord.add_server()
            bot = await discord.start_bot(url)
            table = await large_table.create_large_table(server, url)
            await discord.wait_until_idle()
            await bot.restart_process()
            process = psutil.Process(bot.pid)

            def create_driver(member, case_name):
                return TimedDriver(process, member, samples_by_case[case_name])

            for _ in range(round_count):
                await large_table.play_round(table, create_driver, server)
            assert "ERROR" not in bot.output, bot.output
    return samples_by_case


async def report_large_table(postgres_url):
    rows, all_times = [], []
    for name, (first_sample, *samples) in (await measure_large_table(postgres_url)).items():
        times, cpu_times = zip(*samples, strict=True)
        all_times += times
        seconds = statistics.median(times), max(times), first_sample[0], statistics.mean(cpu_times)
        rows.append((name, *(round(value * 1000) for value in seconds)))
    harness.print_table(
        ("At the limits", "Median ms", "Slowest ms", "First use ms", "CPU ms"),
        *sorted(rows, key=lambda row: -row[1]),
    )
    print(f"\np99 of {len(all_times)} responses: {harness.compute_p99_ms(all_times):.1f} ms")
