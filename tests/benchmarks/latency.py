"""Benchmark each command, component, modal and autocomplete on small and large inputs."""

import asyncio
import statistics
from collections import defaultdict
from contextlib import AsyncExitStack

from tests.benchmarks import harness, large_database
from tests.benchmarks.large_table_latency import report_large_table
from tests.support.cards import Card
from tests.support.catalogue import CATALOGUE, create_scenario
from tests.support.loopback import open_loopback

CATALOGUE_REPEAT_COUNT, SINGLE_TABLE_REPEAT_COUNT = 2, 50
PARTY_SIZE = 8
_IDLE_SECONDS = 0.005

_SINGLE_TABLE_ACTIONS = {
    "`/roll`": lambda gm: gm.run_command("/roll", dice="d20+3"),
    "`/sheet` by name": lambda gm: gm.run_command("/sheet", character="hero of player 3"),
    "A name's autocomplete": lambda gm: gm.get_suggestions("/sheet", "character", "er"),
    "`/party`": lambda gm: gm.run_command("/party"),
    "`/roll-stats`": lambda gm: gm.run_command("/roll-stats"),
    "`/gm call`": lambda gm: gm.run_command("/gm call", name="Strength"),
    "`/gm rest`": lambda gm: gm.run_command("/gm rest", kind="full"),
    "`/gm history`": lambda gm: gm.run_command("/gm history"),
    "`/dice log`": lambda gm: gm.run_command("/dice log"),
}


async def report_latency(postgres_url, _seed):
    await report_large_table(postgres_url)
    async with AsyncExitStack() as stack:
        deployments = [
            await _start_deployment(stack, postgres_url, is_full=is_full)
            for is_full in (False, True)
        ]
        single_table_times = [defaultdict(list) for _ in deployments]
        for _ in range(SINGLE_TABLE_REPEAT_COUNT):
            for name, action in _SINGLE_TABLE_ACTIONS.items():
                for (discord, gm), times in zip(deployments, single_table_times, strict=True):
                    await _time_action(discord, gm, action, times[name])
        catalogue_times = [defaultdict(list) for _ in deployments]
        for entry in CATALOGUE * CATALOGUE_REPEAT_COUNT:
            for (discord, _), times in zip(deployments, catalogue_times, strict=True):
                await _time_entry(discord, entry, times)
    _print_by_entry_type(*catalogue_times)
    _print_comparison("At one table", *single_table_times)


async def _start_deployment(stack, postgres_url, *, is_full):
    url = stack.enter_context(harness.create_database(postgres_url))
    discord = await stack.enter_async_context(open_loopback(strict=False))
    players = harness.add_players(discord, 1, PARTY_SIZE)
    [server] = discord.servers
    await discord.start_bot(url)
    for player in players:
        await harness.create_runic_character(player)
    await discord.wait_until_idle()
    if is_full:
        await asyncio.to_thread(large_database.populate_database, url, server.id)
    return discord, server.add_member("GM", can_manage=True)


async def _time_entry(discord, entry, times):
    server = discord.add_server()
    await discord.wait_until_idle(_IDLE_SECONDS)
    scenario = await create_scenario(server)
    action = await entry.prepare_action(scenario, await entry.setup(scenario))
    await _time_action(
        discord,
        scenario.members[entry.allowed_roles[0]],
        action,
        times[entry.key, type(entry).__name__],
    )
    await discord.wait_until_idle(_IDLE_SECONDS)
    discord.clear_history()


async def _time_action(discord, member, action, times):
    await discord.wait_until_idle(_IDLE_SECONDS)
    with harness.disable_gc():
        response = await action(member)
    has_upload = "attachments" in member.last_exchange.payload["data"].get("resolved", ())
    if not (has_upload or (isinstance(response, Card) and response.payload["attachments"])):
        times.append(member.last_exchange.final_response_seconds)


def _print_by_entry_type(new_times, full_times):
    labels_by_type = {
        "CommandEntry": "Commands",
        "ComponentEntry": "Clicks",
        "ModalEntry": "Forms",
        "AutocompleteEntry": "Autocomplete",
    }
    grouped_times = [defaultdict(list), defaultdict(list)]
    for times, group in zip((new_times, full_times), grouped_times, strict=True):
        for (_, entry_type), samples in times.items():
            group[labels_by_type[entry_type]] += samples
    _print_comparison("One at a time", *grouped_times)
    timed_keys = [key for key, samples in new_times.items() if samples]
    slowest_keys = sorted(timed_keys, key=lambda key: -statistics.median(new_times[key]))[:5]
    _print_comparison(
        f"Slowest of {len(timed_keys)}",
        *({f"`{key[0]}`": times[key] for key in slowest_keys} for times in (new_times, full_times)),
    )
    key = max(timed_keys, key=lambda key: _compute_slowdown(new_times[key], full_times[key]))
    slowdown = _compute_slowdown(new_times[key], full_times[key])
    print(f"\nSlowed most when full: `{key[0]}`, {slowdown:.2f} times")


def _print_comparison(title, new_times, full_times):
    harness.print_table(
        (title, "Runs", "Median ms", "p99 ms", "Full: median", "Full: p99", "Ratio"),
        *(
            (
                name,
                len(times),
                *_format_statistics(times),
                *_format_statistics(full_times[name]),
                f"{_compute_slowdown(times, full_times[name]):.2f}",
            )
            for name, times in new_times.items()
        ),
    )


def _format_statistics(times):
    return f"{statistics.median(times) * 1000:.1f}", f"{harness.compute_p99_ms(times):.1f}"


def _compute_slowdown(new_times, full_times):
    return statistics.median(full_times) / statistics.median(new_times)
