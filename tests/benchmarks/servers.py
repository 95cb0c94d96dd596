"""Compare resident memory at 10,000 servers, after start and after each new gateway session."""

import psutil

from tests.benchmarks import harness
from tests.support.loopback import open_loopback

SERVER_COUNT, RECONNECT_COUNT = 10_000, 3
CHANNELS_PER_SERVER, ROLES_PER_SERVER, EMOJIS_PER_SERVER = 20, 15, 20
ACTIVE_SERVER_COUNT = 200
SHARD_COUNT = 10
"""Discord allows at most 2,500 servers on a shard, and recommends about 1,000."""


async def report_server_memory(postgres_url, _seed):
    async with open_loopback(strict=False) as discord:
        players = harness.add_players(discord, SERVER_COUNT, 1)[:ACTIVE_SERVER_COUNT]
        for server in discord.servers:
            _populate_server(discord, server)
        sizes, baseline_sizes = [
            await _measure_sizes(discord, players, program, postgres_url)
            for program in ("statwright", "baseline")
        ]
    reconnect_labels = (f"Reconnect {index + 1}" for index in range(RECONNECT_COUNT))
    ratios = (size / baseline for size, baseline in zip(sizes, baseline_sizes, strict=True))
    harness.print_table(
        (f"Resident MB, {SERVER_COUNT:,} servers", "Start", *reconnect_labels),
        ("Statwright", *(f"{size:.0f}" for size in sizes)),
        ("Plain bot", *(f"{size:.0f}" for size in baseline_sizes)),
        ("Ratio", *(f"{ratio:.2f}" for ratio in ratios)),
    )


def _populate_server(discord, server):
    for index in range(1, CHANNELS_PER_SERVER):
        server.add_channel(f"channel-{index}")
    for index in range(1, ROLES_PER_SERVER):
        server.add_role(f"Role {index}")
    server.payload["emojis"] = [
        {"id": str(discord.generate_id()), "name": f"emoji_{index}", "roles": []}
        for index in range(EMOJIS_PER_SERVER)
    ]


async def _measure_sizes(discord, players, program, postgres_url):
    sizes = []
    with harness.create_database(postgres_url) as url:
        bot = await discord.start_bot(url, program=program, shard_count=SHARD_COUNT)
        await bot.restart_process()  # The first start also loads the migration tools.
        for session_index in range(RECONNECT_COUNT + 1):
            if session_index:
                await discord.gateway.close_connections(resumable=False)
                await discord.wait_until(
                    lambda: len(discord.gateway.sessions) == SHARD_COUNT, "new sessions", 60
                )
            for player in players[:: len(players) // 50]:
                await _wait_until_responsive(discord, player)
            await harness.run_load(
                players, len(players), lambda player: player.run_command("/roll", dice="d20")
            )
            sizes.append(psutil.Process(bot.pid).memory_info().rss / 1e6)
        await bot.kill_process()
    return sizes


async def _wait_until_responsive(discord, player):
    """Wait until the bot has processed the guild events, which precede this interaction."""
    await harness.measure_latency(lambda member: member.run_command("/roll", dice="d20"), player)
    exchange = player.last_exchange
    await discord.wait_until(
        lambda: exchange.initial_response_seconds or exchange.error_codes, "a response", 120
    )
