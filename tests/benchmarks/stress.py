"""Benchmark a burst of 2,000 concurrent interactions, and memory use over 100,000."""

import asyncio
import random
from itertools import cycle, islice

import psutil

from tests.benchmarks import harness
from tests.benchmarks.population import start_populated_bot
from tests.support.loopback import NoResponseError
from tests.support.sql import execute_sql

BURST_SIZE = 2000
SAMPLE_COUNT, INTERACTIONS_PER_SAMPLE = 10, 10_000


class MixedWorkload:
    """A typical session's traffic. The baseline bot gets `/roll` for each write that it lacks."""

    def __init__(self, program, seed):
        self.roll_count = 0
        self._is_statwright = program == "statwright"
        self._rng = random.Random(seed)
        self._expressions = harness.generate_expressions(seed)

    def run_action(self, player):
        action_name = self._rng.choices(
            ("roll", "check", "track", "sheet", "party", "suggest"), (40, 15, 10, 15, 5, 15)
        )[0]
        if not self._is_statwright:
            action_name = "roll" if action_name in ("roll", "check", "track") else "sheet"
        self.roll_count += action_name in ("roll", "check")
        match action_name:
            case "roll":
                return player.run_command("/roll", dice=next(self._expressions))
            case "check":
                name = self._rng.choice(("Perception", "Strength", "React", "Breath Holding"))
                return player.run_command("/check", name=name, difficulty=self._rng.randint(5, 20))
            case "track":
                change = self._rng.choice(("-1", "+1", "-3", "=2"))
                return player.run_command("/track", resource="Vitality", change=change)
            case "suggest":
                return player.get_suggestions("/check", "name", self._rng.choice("aeiprst"))
        return player.run_command(f"/{action_name}")


async def report_burst(postgres_url, seed):
    rows = [
        await _measure_burst(program, postgres_url, seed) for program in ("statwright", "baseline")
    ]
    heading = (
        f"{BURST_SIZE:,} at once",
        "Late",
        "Deferred",
        "Slowest first response ms",
        "Rolls lost",
    )
    harness.print_table(heading, *rows)


async def _measure_burst(program, postgres_url, seed):
    async with start_populated_bot(program, postgres_url) as (discord, _, players, url):
        count_query = (
            f"SELECT count(*) FROM {'rolls' if program == 'statwright' else 'baseline_rolls'}"
        )
        await harness.run_load(players, 400, MixedWorkload(program, seed).run_action)
        await discord.wait_until_idle()
        discord.clear_history()
        [(count_before,)], workload = (
            execute_sql(url, count_query),
            MixedWorkload(program, seed + 1),
        )
        actions = map(workload.run_action, islice(cycle(players), BURST_SIZE))
        with harness.disable_gc():
            responses = await asyncio.gather(*actions, return_exceptions=True)
        await discord.wait_until_idle(3)
        [(count_after,)] = execute_sql(url, count_query)
        acknowledged_exchanges = [
            exchange
            for exchange in discord.exchanges.values()
            if exchange.initial_response_seconds is not None
        ]
    max_seconds = max(exchange.initial_response_seconds for exchange in acknowledged_exchanges)
    return (
        "Statwright" if program == "statwright" else "Plain bot",
        sum(isinstance(response, NoResponseError) for response in responses),
        sum(
            (exchange.final_response_seconds or 0) - exchange.initial_response_seconds > 0.01
            for exchange in acknowledged_exchanges
        ),
        f"{max_seconds * 1000:,.0f}",
        workload.roll_count - (count_after - count_before),
    )


async def report_memory(postgres_url, seed):
    async with start_populated_bot("statwright", postgres_url) as (discord, bot, players, _):
        process, workload, sizes = psutil.Process(bot.pid), MixedWorkload("statwright", seed), []
        for _ in range(SAMPLE_COUNT):
            await harness.run_load(players, INTERACTIONS_PER_SAMPLE, workload.run_action)
            await discord.wait_until_idle()
            discord.clear_history()
            sizes.append(f"{process.memory_info().rss / 1e6:.0f}")
    column_labels = (
        f"{INTERACTIONS_PER_SAMPLE * (index + 1) // 1000}k" for index in range(SAMPLE_COUNT)
    )
    harness.print_table(("After interactions", *column_labels), ("Resident MB", *sizes))
