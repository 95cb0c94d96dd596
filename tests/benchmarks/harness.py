"""Shared benchmark utilities: databases, players with characters, and load generation."""

import asyncio
import gc
import random
import statistics
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, cycle
from pathlib import Path

from tests.support.databases import create_postgres_database
from tests.support.loopback.exchange import INITIAL_RESPONSE_TIMEOUT_SECONDS, NoResponseError

CONCURRENCY = 20


@contextmanager
def create_database(postgres_url):
    if postgres_url:
        with create_postgres_database(postgres_url) as url:
            yield url
    else:
        with tempfile.TemporaryDirectory() as directory:
            yield f"sqlite:///{Path(directory, 'benchmark.db')}"


@contextmanager
def disable_gc():
    """Disable garbage collection in this process, whose pauses would count as bot latency."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def add_players(discord, server_count, players_per_server):
    servers = [discord.add_server(f"Server {server_index}") for server_index in range(server_count)]
    return [
        server.add_member(f"Player {player_index}")
        for server in servers
        for player_index in range(players_per_server)
    ]


async def create_eightfold_character(player):
    draft = await player.run_command("/roll-stats", system="eightfold", method="roll")
    modal = await player.click_button(draft, "Keep these scores")
    await player.submit_modal(modal, {"Name": f"Hero of {player.name}", "Magic": "Arcane"})
    await player.click_button(draft, "Post to table")


async def create_runic_character(player):
    """Create a Runic character, whose sheet has many traits and no compendium entries."""
    draft = await player.run_command("/roll-stats", system="runic")
    for select, choice in (("Element", "Fire"), ("Race", "Dracokin"), ("Profession", "Monk")):
        await player.select_options(draft, select, choice)
    modal = await player.click_button(draft, "Name and details")
    await player.submit_modal(modal, {"Name": f"Hero of {player.name}"})
    await player.click_button(draft, "Roll the dice")
    await player.click_button(await player.click_button(draft, "Keep these dice"), "Move on")
    pool = draft.text.split(" points** left")[0].rpartition("**")[2]
    await player.submit_modal(
        await player.click_button(draft, "Type them"), {"Scores": f"Fortitude {pool}"}
    )
    await player.click_button(
        await player.click_button(draft, "Keep these scores"), "Post to table"
    )


def generate_expressions(seed):
    """Yield typical dice expressions indefinitely, in notation that d20 also parses."""
    rng = random.Random(seed)

    def generate_damage():
        return f"{rng.randint(1, 10)}d{rng.choice((4, 6, 8, 10, 12))}"

    generators = (
        lambda: f"1d20+{rng.randint(0, 14)}",
        lambda: f"2d20{rng.choice(('kh1', 'kl1'))}+{rng.randint(0, 14)}",
        lambda: f"{generate_damage()}+{rng.randint(0, 9)}",
        lambda: f"{generate_damage()}+{generate_damage()}+{rng.randint(0, 9)}",
        lambda: rng.choice(("1d20", "1d100", "4d6kh3", "3d6", "2d6ro<3+5", "8d6")),
    )
    while True:
        yield rng.choice(generators)()


@dataclass
class LoadResult:
    duration_seconds: float
    latencies: list[float]

    @property
    def rate(self):
        return len(self.latencies) / self.duration_seconds


async def measure_latency(action, player):
    """Return the seconds until `action` gets a response, or Discord's timeout if it gets none."""
    start = time.perf_counter()
    try:
        await action(player)
    except NoResponseError:
        return INITIAL_RESPONSE_TIMEOUT_SECONDS
    return time.perf_counter() - start


async def run_load(players, action_count, action):
    """Run `action` `action_count` times, `CONCURRENCY` at a time, distributed over `players`."""
    remaining_actions = iter(range(action_count))

    async def run_group(group):
        return [
            await measure_latency(action, player)
            for player, _ in zip(cycle(group), remaining_actions, strict=False)
        ]

    start = time.perf_counter()
    groups = (players[offset::CONCURRENCY] for offset in range(CONCURRENCY))
    with disable_gc():
        latencies = await asyncio.gather(*map(run_group, groups))
        return LoadResult(time.perf_counter() - start, list(chain(*latencies)))


def compute_p99_ms(latencies):
    return statistics.quantiles(latencies, n=100, method="inclusive")[-1] * 1000


def print_table(*rows):
    """Print `rows` as a Markdown table whose first row is the header."""
    heading, *body = (f"| {' | '.join(map(str, row))} |" for row in rows)
    print("", heading, "|---" * len(rows[0]) + "|", *body, sep="\n", flush=True)
