"""Benchmark simultaneous answers to one card while Discord is slow."""

import asyncio
import time

from tests.benchmarks import harness
from tests.support.loopback import open_loopback
from tests.support.loopback.exchange import NoResponseError

PLAYER_COUNT = 20
ROUND_TRIP_SECONDS = 0.5


async def report_merged_edits(postgres_url, _seed):
    with harness.create_database(postgres_url) as url:
        async with open_loopback(strict=False) as discord:
            players = harness.add_players(discord, 1, PLAYER_COUNT)
            gm = discord.servers[0].add_member("GM", can_manage=True)
            await discord.start_bot(url)
            await asyncio.gather(*map(harness.create_eightfold_character, players))
            card = await gm.run_command("/gm call", name="Agility", difficulty=10)
            await discord.wait_until_idle()

            discord.inject_delay("*", "*", ROUND_TRIP_SECONDS, times=None)
            start = time.perf_counter()
            responses = await asyncio.gather(
                *(player.click_button(card, "Roll") for player in players), return_exceptions=True
            )
            await discord.wait_until(lambda: f"{PLAYER_COUNT} of {PLAYER_COUNT} rolled" in card)
            round_trip_count = (time.perf_counter() - start) / ROUND_TRIP_SECONDS
    late_count = sum(isinstance(response, NoResponseError) for response in responses)
    harness.print_table(
        ("Answers to one card", "Round trips until all are shown", "Late"),
        (PLAYER_COUNT, f"{round_trip_count:.1f}", late_count),
    )
