"""Benchmark the time and memory of system file validation against file size."""

import time
import tracemalloc
from contextlib import suppress

from rules.common.errors import UserError
from rules.game_system.loader import load_bundled_systems
from rules.validation.validator import parse_system_file
from tests.support.system_files import build_largest_system_source

BASE_SOURCE = load_bundled_systems()["fifth"].source
ROUND_COUNT = 9


def build_large_source(option_template):
    """Return `BASE_SOURCE` extended with `option_template` until it is four times the size."""
    source, option_count = BASE_SOURCE, 0
    while len(source) < 4 * len(BASE_SOURCE):
        source += f"[details.Kind{option_count // 150}.options.N{option_count}]\n"
        source += option_template.format(option_count) + "\n"
        option_count += 1
    return source


RACE_TEMPLATE = 'bonuses = {{ STR = 2, Speed = {} }}\ntrained = ["Perception", "Stealth"]'
INVALID_CASE = "a mistake in every race"
SOURCES = {
    "fifth.toml": BASE_SOURCE,
    "more races": build_large_source(RACE_TEMPLATE),
    "more formulas": build_large_source('bonuses = {{ HP = "max(1, CON mod) + level * {}" }}'),
    "more picks": build_large_source('picks.Skills = {{ count = 2, among = ["Skills"] }}'),
    INVALID_CASE: build_large_source(RACE_TEMPLATE.replace("STR", "STRN")),
    "every count at its limit": build_largest_system_source(),
}


def validate_file(data):
    with suppress(UserError):
        parse_system_file(data)


def measure_cpu_seconds(data):
    start = time.process_time()
    validate_file(data)
    return time.process_time() - start


def measure_peak_bytes(data):
    tracemalloc.start()
    validate_file(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def report_validation():
    print("\n| File | kB | Size | Processor ms | Time | Peak MB |\n|---|--:|--:|--:|--:|--:|")
    files = {name: source.encode() for name, source in SOURCES.items()}
    for name in files.keys() - {INVALID_CASE}:
        parse_system_file(files[name])  # A file over a limit would time only its refusal.
    rounds = [[measure_cpu_seconds(data) for data in files.values()] for _ in range(ROUND_COUNT)]
    best_times = [min(times) for times in zip(*rounds, strict=True)]
    for (name, data), best_time in zip(files.items(), best_times, strict=True):
        print(
            f"| {name} | {len(data) / 1000:.0f} | ×{len(data) / len(BASE_SOURCE.encode()):.1f}"
            f" | {best_time * 1000:.0f} | ×{best_time / best_times[0]:.1f}"
            f" | {measure_peak_bytes(data) / 1e6:.1f} |"
        )
