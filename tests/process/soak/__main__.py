"""Send random actions while repeatedly killing the bot, and audit the database."""

import argparse
import asyncio

from tests.benchmarks.harness import create_database
from tests.process.soak.runner import run_soak
from tests.support.loopback import open_loopback


async def report_soak(database_url, kill_count, seed):
    async with open_loopback(strict=False) as loopback:
        checked_counts = await run_soak(loopback, database_url, kill_count=kill_count, seed=seed)
    print(f"After {kill_count} kills, nothing is lost, duplicated or partly applied among:")
    for category, checked_count in checked_counts.items():
        print(f"{checked_count:8,} {category.replace('_', ' ')}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.process.soak", description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--postgres", metavar="SERVER_URL", help="the PostgreSQL server to use")
    options = parser.parse_args()
    with create_database(options.postgres) as url:
        asyncio.run(report_soak(url, options.kills, options.seed))


if __name__ == "__main__":
    main()
