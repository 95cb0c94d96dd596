"""Benchmark Statwright against a baseline bot on the loopback server. See docs/speed.md."""

import argparse
import asyncio
import secrets

from tests.benchmarks import (
    edits,
    engine,
    latency,
    servers,
    stress,
    system_files,
    table_import,
    throughput,
    workers,
)

DATABASE_BENCHMARKS = {
    "roll": throughput.report_roll,
    "play": throughput.report_play,
    "sheet": throughput.report_sheet,
    "uploads": throughput.report_uploads,
    "burst": stress.report_burst,
    "latency": latency.report_latency,
    "memory": stress.report_memory,
    "servers": servers.report_server_memory,
    "edits": edits.report_merged_edits,
    "heavy": workers.report_workers,
    "import": table_import.report_table_import,
}
STANDALONE_BENCHMARKS = {
    "engine": engine.report_engine,
    "files": lambda _seed: system_files.report_validation(),
}


def main():
    names = [*DATABASE_BENCHMARKS, *STANDALONE_BENCHMARKS]
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=names, help="Benchmarks to run (default: all)."
    )
    parser.add_argument("--postgres", metavar="URL", help="A server to use instead of SQLite.")
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**6), help="Seed for the inputs."
    )
    arguments = parser.parse_args()
    print(f"{'PostgreSQL' if arguments.postgres else 'SQLite'}, seed {arguments.seed}")
    for name in arguments.only or (DATABASE_BENCHMARKS if arguments.postgres else names):
        if name in STANDALONE_BENCHMARKS:
            STANDALONE_BENCHMARKS[name](arguments.seed)
        else:
            asyncio.run(DATABASE_BENCHMARKS[name](arguments.postgres, arguments.seed))


if __name__ == "__main__":
    main()
