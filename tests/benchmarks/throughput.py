"""Benchmark commands under constant load, each as a ratio to a reference in the same run."""

import asyncio
import random
import statistics
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import psutil

from tests.benchmarks import harness
from tests.benchmarks.population import get_hero_name, get_server_id, start_populated_bot

ROUND_COUNT, ACTION_COUNT = 3, 1000
WARM_PLAYER_COUNT = 200
"""The bot caches 512 evaluated sheets, so this many fit the cache and 1,000 do not."""
UPLOAD_SERVER_COUNT = 1000


@dataclass(eq=False)
class Workload:
    """One action, which `players` repeat at the bot with `process`."""

    label: str
    discord: object
    process: psutil.Process
    players: list
    action: Callable
    results: list = field(default_factory=list)
    cpu_seconds: list = field(default_factory=list)

    async def run_round(self):
        start = self._get_cpu_seconds()
        self.results.append(await harness.run_load(self.players, ACTION_COUNT, self.action))
        self.cpu_seconds.append((self._get_cpu_seconds() - start) / ACTION_COUNT)
        await asyncio.sleep(0.05)
        self.discord.clear_history()

    def compute_statistics(self):
        """Return the median rate, the median CPU ms per action, and the p99 latency in ms."""
        return (
            statistics.median(result.rate for result in self.results),
            statistics.median(self.cpu_seconds) * 1000,
            harness.compute_p99_ms([time for result in self.results for time in result.latencies]),
        )

    def _get_cpu_seconds(self):
        times = self.process.cpu_times()
        return times.user + times.system


class Deployment:
    """A running bot, from the tuple that `start_populated_bot` yields."""

    def __init__(self, discord, bot, players, _url):
        self.discord, self.players, self._process = discord, players, psutil.Process(bot.pid)

    def create_workload(self, label, action, player_count=None):
        return Workload(label, self.discord, self._process, self.players[:player_count], action)


async def start_deployment(stack, program, postgres_url, **options):
    context = start_populated_bot(program, postgres_url, **options)
    return Deployment(*await stack.enter_async_context(context))


def build_roll_action(seed):
    expressions = harness.generate_expressions(seed)
    return _build_action("/roll", lambda _: {"dice": next(expressions)})


def build_play_actions(players, seed):
    """Return the actions of `fifth` wizards, by label. Each target is another player's wizard."""
    rng = random.Random(seed)
    players_by_server = defaultdict(list)
    for player in players:
        players_by_server[get_server_id(player)].append(player)
    skills = ("Perception", "Arcana", "Strength", "Stealth", "Wisdom save")

    def choose_target(player):
        others = [
            other for other in players_by_server[get_server_id(player)] if other is not player
        ]
        return get_hero_name(rng.choice(others))

    return {
        "`/check`": _build_action(
            "/check",
            lambda _: {"name": rng.choice(skills), "difficulty": rng.randint(5, 20)},
        ),
        "`/track`": _build_action(
            "/track", lambda _: {"resource": "HP", "change": f"={rng.randint(1, 8)}"}
        ),
        "`/use` with a target": _build_action(
            "/use", lambda player: {"action": "Quarterstaff", "target": choose_target(player)}
        ),
    }


def _build_action(command, get_options):
    async def run_action(player):
        card = await player.run_command(command, **get_options(player))
        # Errors are ephemeral, and would be faster than the work.
        assert not card.is_ephemeral, card

    return run_action


async def report_roll(postgres_url, seed):
    async with AsyncExitStack() as stack:
        bot = await start_deployment(stack, "statwright", postgres_url)
        baseline = await start_deployment(stack, "baseline", postgres_url)
        warm_roll, cold_roll = (
            bot.create_workload(f"`/roll`, {count:,} players", build_roll_action(seed), count)
            for count in (WARM_PLAYER_COUNT, len(bot.players))
        )
        bare_reply = baseline.create_workload(
            "A bare reply", lambda player: player.run_command("/ping")
        )
        plain_roll = _create_plain_roll(baseline, seed)
        await _compare_workloads(
            *(
                (roll, reference)
                for reference in (bare_reply, plain_roll)
                for roll in (warm_roll, cold_roll)
            )
        )


async def report_play(postgres_url, seed):
    async with AsyncExitStack() as stack:
        options = {"server_count": WARM_PLAYER_COUNT // 5, "players_per_server": 5}
        bot = await start_deployment(stack, "statwright", postgres_url, game="fifth", **options)
        baseline = await start_deployment(stack, "baseline", postgres_url, **options)
        plain_roll = _create_plain_roll(baseline, seed)
        await _compare_workloads(
            *(
                (bot.create_workload(label, action), plain_roll)
                for label, action in build_play_actions(bot.players, seed).items()
            )
        )


async def report_sheet(postgres_url, _seed):
    async with AsyncExitStack() as stack:
        baseline = await start_deployment(stack, "baseline", postgres_url)
        plain_sheet = baseline.create_workload("The plain bot's `/sheet`", show_sheet)
        pairs = []
        for game in ("runic", "fifth"):
            bot = await start_deployment(stack, "statwright", postgres_url, game=game)
            for state, count in (("warm", WARM_PLAYER_COUNT), ("cold", None)):
                label = f"`/sheet` of `{game}`, {state}"
                pairs.append((bot.create_workload(label, show_sheet, count), plain_sheet))
        await _compare_workloads(*pairs)


async def report_uploads(postgres_url, seed):
    async with AsyncExitStack() as stack:
        workloads = []
        for label, has_uploads in (("an upload in each", True), ("a bundled system", False)):
            bot = await start_deployment(
                stack,
                "statwright",
                postgres_url,
                server_count=UPLOAD_SERVER_COUNT,
                players_per_server=1,
                has_uploads=has_uploads,
            )
            workloads.append(
                bot.create_workload(
                    f"`/roll` in {UPLOAD_SERVER_COUNT:,} servers, {label}", build_roll_action(seed)
                )
            )
        await _compare_workloads(workloads)
        sizes = [workload.process.memory_info().rss / 1e6 for workload in workloads]
    print(f"\nResident MB: {sizes[0]:.0f} with uploads, {sizes[1]:.0f} without")


def show_sheet(player):
    return player.run_command("/sheet")


def _create_plain_roll(baseline, seed):
    return baseline.create_workload("The plain bot's `/roll`", build_roll_action(seed))


async def _compare_workloads(*pairs):
    """Run each workload of the (workload, reference) `pairs`, and print a row for each pair."""
    workloads = list(dict.fromkeys(workload for pair in pairs for workload in pair))
    for workload in workloads:
        await harness.run_load(workload.players, len(workload.players), workload.action)
    # Interleave the workloads, so that background load affects all equally.
    for _ in range(ROUND_COUNT):
        for workload in workloads:
            await workload.run_round()
    columns = (
        heading
        for measure in ("A second", "CPU ms", "p99 ms")
        for heading in (measure, "Reference", "Ratio")
    )
    harness.print_table(
        (f"{harness.CONCURRENCY} in flight", "Reference", *columns),
        *(_build_comparison_row(*pair) for pair in pairs),
    )


def _build_comparison_row(workload, reference):
    cells = [workload.label, reference.label]
    for value, reference_value, format_spec in zip(
        workload.compute_statistics(),
        reference.compute_statistics(),
        (",.0f", ".2f", ",.0f"),
        strict=True,
    ):
        cells += [format(number, format_spec) for number in (value, reference_value)]
        cells.append(f"{value / reference_value:.2f}")
    return cells
