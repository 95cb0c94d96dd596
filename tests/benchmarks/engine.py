"""Benchmark dice parsing, rolling and rendering against the d20 library."""

import random
import time
from itertools import islice

from bot.ui.widgets.dice_text import format_line_results
from rules.dice import parse_line, roll_line
from tests.benchmarks import harness
from tests.support.d20_reference import d20

EXPRESSION_COUNT, ROUND_COUNT, PASS_COUNT = 60, 7, 5


class RandomDice:
    """A dice source that uses the same generator as d20, so that only the engines differ."""

    def draw_face(self, sides):
        return random.randrange(sides) + 1


def generate_large_expressions(seed):
    rng = random.Random(seed)

    def generate_dice(min_count, max_count):
        return f"{rng.randint(min_count, max_count)}d{rng.choice((4, 6, 8, 10, 12, 20))}"

    generators = (
        lambda: generate_dice(50, 200),
        lambda: f"{generate_dice(30, 80)}{rng.choice(('kh', 'kl'))}{rng.randint(5, 25)}",
        lambda: f"{generate_dice(20, 60)}{rng.choice(('rr1', 'ro<3', 'mi2', 'rr1mi3'))}",
        lambda: (
            f"({generate_dice(5, 20)}+{rng.randint(1, 9)})*2"
            f"+{generate_dice(2, 9)}-{generate_dice(2, 9)}"
        ),
        lambda: "+".join(generate_dice(1, 4) for _ in range(rng.randint(8, 20))),
    )
    while True:
        yield rng.choice(generators)()


def roll_with_statwright(expression, use_cache):
    if not use_cache:
        parse_line.cache_clear()
    line = parse_line(expression)
    return format_line_results(line, roll_line(line, RandomDice()), max_length=3500)


def roll_with_d20(expression, use_cache):
    if not use_cache:
        d20.roll.__self__._parse_cache.clear()
    return str(d20.roll(expression))


def measure_microseconds(engine, expressions, use_cache):
    start = time.perf_counter()
    for expression in expressions * PASS_COUNT:
        engine(expression, use_cache)
    return (time.perf_counter() - start) / (PASS_COUNT * len(expressions)) * 1e6


def compare_engines(mix_name, expressions, use_cache):
    rounds = [
        [
            measure_microseconds(engine, expressions, use_cache)
            for engine in (roll_with_statwright, roll_with_d20)
        ]
        for _ in range(ROUND_COUNT)
    ]
    statwright_time, d20_time = map(min, zip(*rounds, strict=True))
    name = f"{mix_name}, {'cached' if use_cache else 'uncached'}"
    return name, f"{statwright_time:,.0f}", f"{d20_time:,.0f}", f"{d20_time / statwright_time:.1f}"


def report_engine(seed):
    mixes = {
        "Everyday": list(islice(harness.generate_expressions(seed), EXPRESSION_COUNT)),
        "Large": list(islice(generate_large_expressions(seed), EXPRESSION_COUNT)),
    }
    harness.print_table(
        ("Expressions", "µs a roll", "d20", "Times as fast"),
        *(
            compare_engines(mix_name, expressions, use_cache)
            for mix_name, expressions in mixes.items()
            for use_cache in (True, False)
        ),
    )
